// glTF's layered material, for a path tracer to evaluate and sample. The lobes are those of brdf.hlsli, and a layer
// passes on what its directional albedo leaves, as in physical.hlsli. Multiple scattering scales each GGX lobe (Turquin).

struct Bsdf {
    float3 to_viewer;
    float3 face_normal;
    float3 smooth_normal; // of the vertices, with no map
    float3 normal;

    // What multiplies each lobe.
    float3 diffuse;
    float3 sheen;
    float3 f0;
    float3 f90;
    float coat;
    float3 transmitted; // through a thin wall, or into a volume
    float exits;        // the share of a volume's boundary, seen from inside

    float3 specular_normal;
    float3 coat_normal;
    float roughness;
    float sheen_roughness;
    float coat_roughness;
    float transmitted_roughness;
    float4 probability; // of sampling the diffuse lobe with sheen, the specular one, the coat, and transmission
    float3 volume_tint;
    float2 boundary_fresnel;
    float3 diffuse_transmitted;
    float diffuse_transmitted_share; // of the diffuse lobe's samples
    float3 anisotropy_direction;
    float2 anisotropic_alpha;
};

// A shading normal may reflect the view into the surface. This one reflects it just above.
float3 reflecting_normal(float3 normal, float3 face_normal, float3 to_viewer) {
    float3 reflected = reflect(-to_viewer, normal);
    float lift = min(0.01, dot(to_viewer, face_normal)) - dot(reflected, face_normal);
    return lift > 0 || dot(normal, to_viewer) < 0 ? unit(to_viewer + unit(reflected + max(lift, 0) * face_normal)) : normal;
}

// What a GGX lobe reflects in all, over what it reflects in one bounce.
float3 energy_compensation(float3 f0, float f90, float2 albedo) {
    return 1 / (1 - (f0 + (f90 - f0) / 21) * (1 - albedo.x - albedo.y));
}

// The share of the light that a clear coat reflects, also of what is emitted under it.
float coat_albedo(Surface s) {
#ifdef CLEARCOAT
    float2 albedo = directional_albedo(saturate(abs(dot(s.clearcoat_normal, s.to_viewer))), s.clearcoat_roughness).xy;
    return s.clearcoat * multiple_scattering(0.04, 1, albedo).x;
#else
    return 0;
#endif
}

Bsdf make_bsdf(Surface s, float3 face_normal, bool is_front) {
    Bsdf b = (Bsdf)0;
    b.to_viewer = s.to_viewer;
    b.face_normal = face_normal;
    b.smooth_normal = s.geometric_normal;
    b.normal = s.normal;
    b.specular_normal = reflecting_normal(s.normal, face_normal, s.to_viewer);
    b.roughness = s.roughness;
    float n_dot_v = saturate(dot(b.specular_normal, s.to_viewer));
    float3 f0 = has_flag(IS_SPECULAR_GLOSSINESS) ? s.specular_color : dielectric_f0(s.specular_color, s.specular, material.ior);
    float transmission = has_flag(IS_TRANSMISSIVE) ? s.transmission : 0;

    float3 weight = 1; // what the layers above leave
    b.volume_tint = sqrt(s.color); // paid on the way in and again on the way out
    b.boundary_fresnel = float2(largest(f0), s.specular);
    if (has_flag(IS_VOLUME) && !is_front) {
        b.exits = transmission * (1 - s.metallic);
        weight = 1 - b.exits;
        transmission = 0;
    }
#ifdef CLEARCOAT
    s.clearcoat_normal = b.coat_normal = reflecting_normal(s.clearcoat_normal, face_normal, s.to_viewer);
    b.coat_roughness = s.clearcoat_roughness;
    float2 coat_table = directional_albedo(saturate(dot(b.coat_normal, s.to_viewer)), b.coat_roughness).xy;
    b.coat = weight.x * s.clearcoat * energy_compensation(0.04, 1, coat_table).x;
    b.probability.z = 3 * weight.x * coat_albedo(s);
    weight *= 1 - coat_albedo(s);
#endif
#ifdef SHEEN
    b.sheen = weight * s.sheen_color;
    b.sheen_roughness = s.sheen_roughness;
    float sheen_albedo = directional_albedo(saturate(abs(dot(s.normal, s.to_viewer))), s.sheen_roughness).z;
    b.probability.x = brightness(b.sheen) * sheen_albedo;
    weight *= 1 - largest(s.sheen_color) * sheen_albedo;
#endif

    // Schlick's Fresnel is linear in F0 and F90, so the metal and the dielectric make one lobe.
#ifdef ANISOTROPY
    b.anisotropy_direction = s.anisotropy_direction;
    b.anisotropic_alpha = anisotropic_alpha(s.roughness, s.anisotropy);
    float2 albedo = directional_albedo(n_dot_v, mean_roughness(b.anisotropic_alpha)).xy;
#else
    float2 albedo = directional_albedo(n_dot_v, s.roughness).xy;
#endif
    float3 dielectric = (1 - s.metallic) * energy_compensation(f0, s.specular, albedo);
    float3 metal = s.metallic * energy_compensation(s.color, 1, albedo);
    b.f0 = dielectric * f0 + metal * s.color;
    b.f90 = dielectric * s.specular + metal;
    float3 reflectance = multiple_scattering(f0, s.specular, albedo);
#ifdef IRIDESCENCE
    float iridescence = s.film_thickness > 0 ? s.iridescence : 0;
    float3 dielectric_film = thin_film_fresnel(f0, n_dot_v, material.iridescence_ior, s.film_thickness);
    float3 metal_film = thin_film_fresnel(s.color, n_dot_v, material.iridescence_ior, s.film_thickness);
    float3 film = lerp(dielectric_film, metal_film, s.metallic) / (albedo.x + albedo.y);
    b.f0 = lerp(b.f0, film, iridescence);
    b.f90 = lerp(b.f90, film, iridescence);
    reflectance = lerp(reflectance, dielectric_film, iridescence);
#endif
    b.f0 *= weight;
    b.f90 *= weight;
    weight *= (1 - s.metallic) * saturate(1 - largest(reflectance));
    b.diffuse = weight * (1 - transmission) * s.color;
#ifdef DIFFUSE_TRANSMISSION
    b.diffuse *= 1 - s.diffuse_transmission;
    b.diffuse_transmitted = weight * (1 - transmission) * s.diffuse_transmission * s.diffuse_transmission_color;
    b.probability.x += brightness(b.diffuse_transmitted);
    b.diffuse_transmitted_share = brightness(b.diffuse_transmitted) / max(b.probability.x + brightness(b.diffuse), 1e-20);
#endif
    b.transmitted = weight * transmission * (has_flag(IS_VOLUME) ? b.volume_tint : s.color);
    b.probability.xyw += float3(brightness(b.diffuse), brightness(b.f0 * albedo.x + b.f90 * albedo.y),
                                brightness(b.transmitted) + 3 * b.exits);
    b.probability /= max(dot(b.probability, 1), 1e-20);

    b.transmitted_roughness = s.roughness;
    if (has_flag(IS_TRANSMISSIVE) && !has_flag(IS_VOLUME)) {
        b.transmitted_roughness *= sqrt(saturate(2 * material.ior - 2));
        b.transmitted /= dot(directional_albedo(n_dot_v, b.transmitted_roughness).xy, 1);
    }
    return b;
}

// The density of the directions that sample_visible_normal reflects the view into.
float ggx_pdf(float3 normal, float3 to_viewer, float3 to_light, float roughness) {
    float alpha = roughness_to_alpha(roughness);
    float a2 = alpha * alpha;
    float n_dot_v = max(dot(normal, to_viewer), 1e-4);
    float3 halfway = unit(to_viewer + to_light);
    return dot(normal, halfway) > 0 ? D_GGX(normal, halfway, a2) / (2 * (n_dot_v + sqrt(lerp(n_dot_v * n_dot_v, 1, a2)))) : 0;
}

// A GGX facet, in proportion to how much of it the viewer sees (Dupuy and Benyoub).
float3 sample_visible_normal(float3x3 basis, float3 to_viewer, float2 alpha, float2 u) {
    float3 stretch = float3(alpha, 1);
    float3 viewer = unit(mul(basis, to_viewer) * stretch);
    return mul(unit((viewer + on_sphere((1 - u.x) * (1 + viewer.z) - viewer.z, u.y)) * stretch), basis);
}

// The specular lobe without Fresnel, and the density of its samples.
float2 specular_lobe(Bsdf b, float3 to_light) {
#ifdef ANISOTROPY
    float3x3 basis = anisotropic_basis(b.specular_normal, b.anisotropy_direction);
    float3 viewer = mul(basis, b.to_viewer);
    float3 light = mul(basis, to_light);
    float3 halfway = unit(viewer + light);
    float density = D_GGX_Anisotropic(halfway, b.anisotropic_alpha) / (2 * (max(viewer.z, 1e-4) + length(viewer * float3(b.anisotropic_alpha, 1))));
    return float2(anisotropic_ggx_lobe(viewer, light, b.anisotropic_alpha), halfway.z > 0 ? density : 0);
#else
    return float2(ggx_lobe(b.specular_normal, b.to_viewer, to_light, b.roughness), ggx_pdf(b.specular_normal, b.to_viewer, to_light, b.roughness));
#endif
}

// Whether a direction is on the viewer's side: of the face, or of the curved surface that the face stands for.
bool is_reflection(Bsdf b, float3 direction) {
    return max(dot(b.face_normal, direction), dot(b.smooth_normal, direction)) > 0;
}

// The BSDF times the cosine, and in w the density with which sample_bsdf draws that direction. Refraction at a volume
// is in neither: it is only sampled.
float4 evaluate_bsdf(Bsdf b, float3 to_light) {
    float cosine = saturate(dot(b.normal, to_light)) / pi;
    float v_dot_h = saturate(dot(b.to_viewer, unit(b.to_viewer + to_light)));
    float4 result = float4(b.diffuse, b.probability.x) * cosine;
    float4 behind = 0;
#ifdef DIFFUSE_TRANSMISSION
    result.w *= 1 - b.diffuse_transmitted_share;
    behind = float4(b.diffuse_transmitted, b.probability.x * b.diffuse_transmitted_share) * saturate(-dot(b.normal, to_light)) / pi;
#endif
    result += float4(lerp(b.f0, b.f90, F_Schlick(0, 1, v_dot_h)), b.probability.y) * specular_lobe(b, to_light).xxxy;
#ifdef SHEEN
    result.rgb += b.sheen * sheen_lobe(b.normal, b.to_viewer, to_light, b.sheen_roughness);
#endif
#ifdef CLEARCOAT
    result.rgb += b.coat * F_Schlick(0.04, 1, v_dot_h) * ggx_lobe(b.coat_normal, b.to_viewer, to_light, b.coat_roughness);
    result.w += b.probability.z * ggx_pdf(b.coat_normal, b.to_viewer, to_light, b.coat_roughness);
#endif
    if (is_reflection(b, to_light)) return result;
    if (!has_flag(IS_TRANSMISSIVE) || has_flag(IS_VOLUME)) return behind;
    float3 mirrored = reflect(to_light, b.specular_normal);
    return behind + float4(b.transmitted * ggx_lobe(b.specular_normal, b.to_viewer, mirrored, b.transmitted_roughness),
                           b.probability.w * ggx_pdf(b.specular_normal, b.to_viewer, mirrored, b.transmitted_roughness));
}

struct BsdfSample {
    float3 direction;
    float3 weight; // the BSDF times the cosine, over the density
    float pdf;     // far_away where evaluate_bsdf has no part
    bool is_transmitted;
};

// The facet refracts, or from inside also reflects. What a rough boundary would send to its wrong side is mirrored
// back, which stands in for multiple scattering and loses no energy.
BsdfSample cross_volume_boundary(Bsdf b, float3 facet, float u) {
    bool inside = b.exits > 0;
    float eta = inside ? max(material.ior, 1) : 1 / max(material.ior, 1);
    float cosine = saturate(dot(facet, b.to_viewer));
    float refracted_cosine = sqrt(saturate(1 - eta * eta * (1 - cosine * cosine)));
    float reflectance = refracted_cosine > 0 ? F_Schlick(b.boundary_fresnel.x, b.boundary_fresnel.y, refracted_cosine).x : 1;

    BsdfSample next;
    next.is_transmitted = !inside || u >= reflectance;
    next.direction = unit(next.is_transmitted ? (eta * cosine - refracted_cosine) * facet - eta * b.to_viewer
                                              : reflect(-b.to_viewer, facet));
    if ((dot(next.direction, b.face_normal) < 0) != next.is_transmitted) next.direction = reflect(next.direction, b.face_normal);
    next.weight = (inside ? b.exits * (next.is_transmitted ? b.volume_tint : 1) : b.transmitted) / b.probability.w;
    next.pdf = far_away;
    return next;
}

BsdfSample sample_bsdf(Bsdf b, float2 u, float u_lobe) {
    bool transmits = has_flag(IS_TRANSMISSIVE) && choose(u_lobe, b.probability.w);
    float lobe = u_lobe * (1 - b.probability.w);
    bool is_diffuse = !transmits && lobe < b.probability.x;
    // A normal that is bent for reflection would refract past the critical angle, and trap the ray in the volume.
    bool refracts = transmits && has_flag(IS_VOLUME) && dot(b.normal, b.to_viewer) > 0;
    float3 normal = is_diffuse || refracts ? b.normal : b.specular_normal;
    float roughness = transmits ? b.transmitted_roughness : b.roughness;
#ifdef CLEARCOAT
    if (!transmits && b.probability.z > 0 && lobe >= b.probability.x + b.probability.y) {
        normal = b.coat_normal;
        roughness = b.coat_roughness;
    }
#endif
    float3x3 basis = basis_around(normal);
    float2 alpha = roughness_to_alpha(roughness);
#ifdef ANISOTROPY
    if (!transmits && !is_diffuse && (b.probability.z == 0 || lobe < b.probability.x + b.probability.y)) {
        basis = anisotropic_basis(normal, b.anisotropy_direction);
        alpha = b.anisotropic_alpha;
    }
#endif
    float3 facet = sample_visible_normal(basis, b.to_viewer, alpha, u);
    if (transmits && has_flag(IS_VOLUME)) return cross_volume_boundary(b, facet, u_lobe);

    BsdfSample next;
    next.direction = is_diffuse ? mul(on_sphere(sqrt(1 - u.x), u.y), basis) : reflect(-b.to_viewer, facet);
    bool crosses = transmits;
#ifdef DIFFUSE_TRANSMISSION
    crosses = crosses || lobe < b.probability.x * b.diffuse_transmitted_share;
#endif
    next.direction = unit(crosses ? reflect(next.direction, normal) : next.direction);
    next.is_transmitted = transmits;
    float4 value = evaluate_bsdf(b, next.direction);
    next.pdf = value.w;
    next.weight = is_reflection(b, next.direction) != crosses && value.w > 0 ? value.rgb / value.w : 0;
    return next;
}
