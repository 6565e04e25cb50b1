// The lobes of the glTF specification's appendix B, and of its material extensions.

float3 schlick(float3 f0, float f90, float cosine) {
    float grazing = 1 - cosine;
    float squared = grazing * grazing;
    return f0 + (f90 - f0) * (squared * squared * grazing);
}

float reflectance_between(float outer_ior, float inner_ior) {
    float amplitude = (inner_ior - outer_ior) / (inner_ior + outer_ior);
    return amplitude * amplitude;
}

// GGX with Smith's height-correlated visibility, times the cosine of the light, without Fresnel.
float ggx_lobe(float3 normal, float3 to_viewer, float3 to_light, float roughness) {
    float alpha = max(roughness * roughness, 0.002); // a perfect mirror would never show a point light
    float a2 = alpha * alpha;
    float n_dot_l = saturate(dot(normal, to_light));
    float n_dot_v = max(abs(dot(normal, to_viewer)), 1e-4);
    float3 halfway = unit(to_viewer + to_light);
    float3 sine = cross(normal, halfway); // more precise near the peak than 1 - cosine squared
    float base = lerp(a2, 1, dot(sine, sine));
    float visibility = 0.5 / (n_dot_l * sqrt(lerp(n_dot_v * n_dot_v, 1, a2)) + n_dot_v * sqrt(lerp(n_dot_l * n_dot_l, 1, a2)));
    return a2 / (pi * base * base) * visibility * n_dot_l;
}

Texture2D albedo_table;

// See albedo_table.h.
float4 lobe_albedo(float cosine, float roughness) {
    return albedo_table.SampleLevel(clamp_sampler, (float2(cosine, roughness) * 31 + 0.5) / 32, 0);
}

// The Charlie distribution with its own visibility, times the cosine of the light.
float sheen_lobe(float3 normal, float3 to_viewer, float3 to_light, float roughness) {
    float inverse_alpha = 1 / max(roughness * roughness, 0.002);
    float n_dot_l = dot(normal, to_light);
    float n_dot_v = max(abs(dot(normal, to_viewer)), 0.01);
    float n_dot_h = dot(normal, unit(to_viewer + to_light));
    float density = (2 + inverse_alpha) * pow(max(1 - n_dot_h * n_dot_h, 1e-7), 0.5 * inverse_alpha) / (2 * pi);
    float masking = 1 / lobe_albedo(n_dot_v, roughness).a + 1 / lobe_albedo(saturate(n_dot_l), roughness).a - 1;
    // The limit on visibility fades the lobe out where the light grazes, so that no edge shows there.
    return density * min(1 / (4 * n_dot_v * masking), saturate(n_dot_l));
}

// What a GGX lobe reflects of uniform light, with the light that bounces between its facets (Fdez-Aguera).
float3 multiple_scattering(float3 f0, float f90, float2 albedo) {
    float3 mean_fresnel = f0 + (f90 - f0) / 21;
    return (f0 * albedo.x + f90 * albedo.y) / (1 - mean_fresnel * (1 - albedo.x - albedo.y));
}

// A rough lobe leans from the mirror direction towards the normal (Lagarde and de Rousiers).
float3 reflected_radiance(float3 normal, float3 to_viewer, float roughness) {
    float alpha = roughness * roughness;
    float3 direction = lerp(normal, reflect(-to_viewer, normal), (1 - alpha) * (sqrt(saturate(1 - alpha)) + alpha));
    return environment_radiance(unit(direction), roughness);
}
