// The lobes of the glTF specification's appendix B, and of its material extensions.

float3 F_Schlick(float3 f0, float f90, float cosine) {
    float grazing = 1 - cosine;
    float squared = grazing * grazing;
    return f0 + (f90 - f0) * (squared * squared * grazing);
}

float ior_to_f0(float outer_ior, float inner_ior) {
    float amplitude = (inner_ior - outer_ior) / (inner_ior + outer_ior);
    return amplitude * amplitude;
}

// KHR_materials_ior and KHR_materials_specular.
float3 dielectric_f0(float3 specular_color, float specular, float ior) {
    return min(ior_to_f0(1, ior) * specular_color, 1) * specular;
}

float roughness_to_alpha(float roughness) {
    return max(roughness * roughness, 0.002); // a perfect mirror would never show a point light
}

// a2 is alpha squared.
float D_GGX(float3 normal, float3 halfway, float a2) {
    float3 sine = cross(normal, halfway); // more precise near the peak than 1 - cosine squared
    float base = lerp(a2, 1, dot(sine, sine));
    return a2 / (pi * base * base);
}

float V_SmithGGXCorrelated(float n_dot_v, float n_dot_l, float a2) {
    return 0.5 / (n_dot_l * sqrt(lerp(n_dot_v * n_dot_v, 1, a2)) + n_dot_v * sqrt(lerp(n_dot_l * n_dot_l, 1, a2)));
}

// D * V * N.L, without Fresnel.
float ggx_lobe(float3 normal, float3 to_viewer, float3 to_light, float roughness) {
    float alpha = roughness_to_alpha(roughness);
    float a2 = alpha * alpha;
    float n_dot_l = saturate(dot(normal, to_light));
    float n_dot_v = max(abs(dot(normal, to_viewer)), 1e-4);
    return D_GGX(normal, unit(to_viewer + to_light), a2) * V_SmithGGXCorrelated(n_dot_v, n_dot_l, a2) * n_dot_l;
}

#ifdef ANISOTROPY
// Its rows are the direction of greater roughness, that of the material's own, and the normal.
float3x3 anisotropic_basis(float3 normal, float3 direction) {
    float3 across = unit(cross(normal, direction + float3(6e-5, 4.8e-5, 6.4e-5))); // a mesh may give no direction
    return float3x3(cross(across, normal), across, normal);
}

float2 anisotropic_alpha(float roughness, float anisotropy) {
    float alpha = roughness_to_alpha(roughness);
    return float2(lerp(alpha, 1, anisotropy * anisotropy), alpha);
}

// The isotropic lobe of the same mean squared slope, whose directional albedo stands in for the anisotropic one's.
float mean_roughness(float2 alpha) {
    return sqrt(sqrt(0.5 * dot(alpha, alpha)));
}

// In these, directions are in the anisotropic basis.
float D_GGX_Anisotropic(float3 halfway, float2 alpha) {
    float3 stretched = halfway / float3(alpha, 1);
    float base = dot(stretched, stretched);
    return 1 / (pi * alpha.x * alpha.y * base * base);
}

// D * V * N.L, without Fresnel.
float anisotropic_ggx_lobe(float3 to_viewer, float3 to_light, float2 alpha) {
    float n_dot_l = saturate(to_light.z);
    float n_dot_v = max(abs(to_viewer.z), 1e-4);
    float masking = n_dot_l * length(to_viewer * float3(alpha, 1)) + n_dot_v * length(to_light * float3(alpha, 1));
    return D_GGX_Anisotropic(unit(to_viewer + to_light + float3(0, 0, 1e-7)), alpha) * 0.5 / masking * n_dot_l;
}
#endif

// KHR_materials_dispersion: red's index of refraction is this much below green's, and blue's this much above.
float ior_spread(float ior, float dispersion) {
    return (ior - 1) * 0.025 * dispersion;
}

Texture2D albedo_table;

// See image_based.h.
float4 directional_albedo(float cosine, float roughness) {
    return albedo_table.SampleLevel(clamp_sampler, (float2(cosine, roughness) * 31 + 0.5) / 32, 0);
}

float D_Charlie(float n_dot_h, float alpha) {
    float inverse_alpha = 1 / alpha;
    return (2 + inverse_alpha) * pow(max(1 - n_dot_h * n_dot_h, 1e-7), 0.5 * inverse_alpha) / (2 * pi);
}

// D * V * N.L of sheen.
float sheen_lobe(float3 normal, float3 to_viewer, float3 to_light, float roughness) {
    float n_dot_l = dot(normal, to_light);
    float n_dot_v = max(abs(dot(normal, to_viewer)), 0.01);
    float density = D_Charlie(dot(normal, unit(to_viewer + to_light)), roughness_to_alpha(roughness));
    float masking = 1 / directional_albedo(n_dot_v, roughness).a + 1 / directional_albedo(saturate(n_dot_l), roughness).a - 1;
    // The limit on visibility fades the lobe out where the light grazes, so that no edge shows there.
    return density * min(1 / (4 * n_dot_v * masking), saturate(n_dot_l));
}

// The directional albedo of a GGX lobe with multiple scattering (Fdez-Aguera).
float3 multiple_scattering(float3 f0, float f90, float2 albedo) {
    float3 mean_fresnel = f0 + (f90 - f0) / 21;
    return (f0 * albedo.x + f90 * albedo.y) / (1 - mean_fresnel * (1 - albedo.x - albedo.y));
}
