// glTF's layered material. A macro named after each material extension turns it on.

#include "brdf.hlsli"
#ifdef IRIDESCENCE
#include "thin_film.hlsli"
#endif

// A rough lobe leans from the mirror direction towards the normal (Lagarde and de Rousiers).
float3 reflected_radiance(float3 normal, float3 to_viewer, float roughness) {
    float alpha = roughness * roughness;
    float3 direction = lerp(normal, reflect(-to_viewer, normal), (1 - alpha) * (sqrt(saturate(1 - alpha)) + alpha));
    return environment_radiance(unit(direction), roughness);
}

#ifdef ANISOTROPY
// The lobe is a fan of reflections from facets that lean along the direction of anisotropy. Each of nine, at even
// quantiles of GGX's slopes, is as rough as the lobe is across, or as it takes to meet its neighbours.
float3 anisotropic_radiance(Surface s, float3x3 basis, float2 alpha) {
    float stretch = sqrt(saturate(alpha.x * alpha.x - alpha.y * alpha.y));
    float roughness = sqrt(max(alpha.y, 0.13 * stretch));
    float4 light = 0;
    [loop] for (int index = -4; index <= 4; ++index) {
        float quantile = index * (2.0 / 9);
        float3 facet = unit(s.normal + basis[0] * (stretch * quantile * rsqrt(1 - quantile * quantile)));
        float3 onward = reflect(-s.to_viewer, facet);
        light += float4(reflected_radiance(facet, s.to_viewer, roughness), 1) * (saturate(2 * dot(onward, s.normal)) + 1e-3);
    }
    return light.rgb / light.a;
}
#endif

#ifdef TRANSMISSION
Texture2D backdrop; // everything else in the scene, in linear light, premultiplied
#ifdef CUSTOM_BACKDROP
Texture2D custom_backdrop; // the colour of custom materials, which are black in the backdrop
static float custom_weight = 0;
#endif

#ifdef TRANSLUCENT_GLASS
static float background_weight = 0;
#endif

float3 refracted_light(Surface s, float ior) {
    float3 inside = refract(-s.to_viewer, s.normal, 1 / max(ior, 1));
    float4 exit_position = mul(view.view_projection, float4(s.position + inside * s.thickness, 1));
    float2 uv = exit_position.xy / exit_position.w * float2(0.5, -0.5) + 0.5;
    float blur = s.roughness * saturate(2 * material.ior - 2);
    float4 behind = backdrop.SampleLevel(clamp_sampler, uv, view.backdrop_mips * blur);
#ifdef CUSTOM_BACKDROP
    behind.rgb += custom_weight * custom_backdrop.SampleLevel(clamp_sampler, uv, view.backdrop_mips * blur).rgb;
#endif
#if defined(TRANSLUCENT_GLASS)
    float3 beyond = background_weight;
#elif defined(SEES_ENVIRONMENT)
    // A solid bends a ray about as much again where it leaves.
    float3 onward = s.thickness > 0 ? reflect(s.to_viewer, inside) : -s.to_viewer;
    float3 beyond = environment_radiance(onward, blur * (s.thickness > 0 ? 0.75 : 1));
#else
    float3 beyond = inverse_tone_map(view.background);
#endif
    return behind.rgb + (1 - behind.a) * beyond;
}

float3 transmitted_light(Surface s) {
    float3 light = refracted_light(s, material.ior);
#ifdef DISPERSION
    float spread = ior_spread(material.ior, material.dispersion);
    light = float3(refracted_light(s, material.ior - spread).r, light.g, refracted_light(s, material.ior + spread).b);
#endif
    return light;
}
#endif

// How much light the metal and the dielectric reflect at their surface.
struct Fresnel {
    float3 metal;
    float3 dielectric;
};

Fresnel with_film(float weight, Fresnel bare, Fresnel film) {
#ifdef IRIDESCENCE
    bare.metal = lerp(bare.metal, film.metal, weight);
    bare.dielectric = lerp(bare.dielectric, film.dielectric, weight);
#endif
    return bare;
}

float3 base_layer(float3 color, float metallic, Fresnel fresnel, float3 reflected, float3 scattered) {
    float3 dielectric = fresnel.dielectric * reflected + (1 - largest(fresnel.dielectric)) * color * scattered;
    return lerp(dielectric, fresnel.metal * reflected, metallic);
}

float3 shade(Surface s) {
    float n_dot_v = saturate(abs(dot(s.normal, s.to_viewer)));
#ifdef SPECULAR_GLOSSINESS
    float3 f0 = s.specular_color;
    s.metallic = 0;
#else
    float3 f0 = dielectric_f0(s.specular_color, s.specular, material.ior);
#endif
    Fresnel film = (Fresnel)0;
#ifdef IRIDESCENCE
    film.metal = thin_film_fresnel(s.color, n_dot_v, material.iridescence_ior, s.film_thickness);
    film.dielectric = thin_film_fresnel(f0, n_dot_v, material.iridescence_ior, s.film_thickness);
    s.iridescence *= s.film_thickness > 0 ? 1 : 0;
#endif

#ifdef ANISOTROPY
    float3x3 basis = anisotropic_basis(s.normal, s.anisotropy_direction);
    float2 alpha = anisotropic_alpha(s.roughness, s.anisotropy);
    float2 albedo = directional_albedo(n_dot_v, mean_roughness(alpha)).xy;
#else
    float2 albedo = directional_albedo(n_dot_v, s.roughness).xy;
#endif
    Fresnel fresnel;
    fresnel.metal = multiple_scattering(s.color, 1, albedo);
    fresnel.dielectric = multiple_scattering(f0, s.specular, albedo);
    float3 irradiance = environment_irradiance(s.normal) * s.occlusion;
    float3 scattered = irradiance;
#ifdef DIFFUSE_TRANSMISSION
    scattered *= 1 - s.diffuse_transmission;
    float3 from_behind = environment_irradiance(-s.normal) * s.occlusion;
    float let_through = s.diffuse_transmission * (1 - s.transmission) * (1 - s.metallic) * (1 - largest(with_film(s.iridescence, fresnel, film).dielectric));
#endif
#ifdef TRANSMISSION
    float3 transmittance = exp(-material.absorption * s.thickness);
    scattered = lerp(scattered, transmitted_light(s) * transmittance, s.transmission);
#endif
#ifdef ANISOTROPY
    float3 reflected = anisotropic_radiance(s, basis, alpha) * s.occlusion;
#else
    float3 reflected = reflected_radiance(s.normal, s.to_viewer, s.roughness) * s.occlusion;
#endif
    float3 color = base_layer(s.color, s.metallic, with_film(s.iridescence, fresnel, film), reflected, scattered);
    // Multiple scattering is diffuse, so it takes the irradiance.
    float3 multiscatter = fresnel.metal - (s.color * albedo.x + albedo.y);
    color += s.metallic * (1 - s.iridescence) * multiscatter * (irradiance - reflected);
#ifdef SHEEN
    float sheen_albedo = directional_albedo(n_dot_v, s.sheen_roughness).z;
    float3 sheen = sheen_albedo * irradiance;
#endif
#ifdef CLEARCOAT
    float3 coat = reflected_radiance(s.clearcoat_normal, s.to_viewer, s.clearcoat_roughness) * s.occlusion;
#endif

#ifdef LIGHT_COUNT
    [LIGHT_LOOP] for (int index = 0; index < LIGHT_COUNT; ++index) {
        float3 lit_side = s.geometric_normal;
#ifdef DIFFUSE_TRANSMISSION
        lit_side *= dot(lit_side, lights[index].position.xyz - s.position * lights[index].position.w) < 0 ? -1 : 1;
#endif
        LightSample light = evaluate_light(lights[index], s.position, lit_side);
        float v_dot_h = saturate(dot(s.to_viewer, unit(s.to_viewer + light.direction)));
        fresnel.metal = F_Schlick(s.color, 1, v_dot_h);
        fresnel.dielectric = F_Schlick(f0, s.specular, v_dot_h);
        float3 diffuse = saturate(dot(s.normal, light.direction)) / pi;
#ifdef DIFFUSE_TRANSMISSION
        diffuse *= 1 - s.diffuse_transmission;
        from_behind += light.irradiance * saturate(-dot(s.normal, light.direction)) / pi;
#endif
#ifdef TRANSMISSION
        float blur = s.roughness * sqrt(saturate(2 * material.ior - 2));
        diffuse = lerp(diffuse, transmittance * ggx_lobe(s.normal, s.to_viewer, reflect(light.direction, s.normal), blur), s.transmission);
#endif
#ifdef ANISOTROPY
        float specular = anisotropic_ggx_lobe(mul(basis, s.to_viewer), mul(basis, light.direction), alpha);
#else
        float specular = ggx_lobe(s.normal, s.to_viewer, light.direction, s.roughness);
#endif
        color += light.irradiance * base_layer(s.color, s.metallic, with_film(s.iridescence, fresnel, film), specular, diffuse);
#ifdef SHEEN
        sheen += light.irradiance * sheen_lobe(s.normal, s.to_viewer, light.direction, s.sheen_roughness);
#endif
#ifdef CLEARCOAT
        coat += light.irradiance * ggx_lobe(s.clearcoat_normal, s.to_viewer, light.direction, s.clearcoat_roughness);
#endif
    }
#endif

#ifdef DIFFUSE_TRANSMISSION
    color += let_through * s.diffuse_transmission_color * from_behind;
#endif
#ifdef SHEEN
    color = color * (1 - largest(s.sheen_color) * sheen_albedo) + s.sheen_color * sheen;
#endif
    color += s.emissive;
#ifdef CLEARCOAT
    float2 coat_albedo = directional_albedo(saturate(abs(dot(s.clearcoat_normal, s.to_viewer))), s.clearcoat_roughness).xy;
    color = lerp(color, coat, s.clearcoat * multiple_scattering(0.04, 1, coat_albedo));
#endif
    return color;
}
