// Every built-in material. material_variant.cpp chooses the macros, so that each pays only for what it uses.

#include "view.hlsli"
#include "vertex.hlsli"

#ifdef PIXEL_STAGE

#include "material.hlsli"
#include "environment.hlsli"
#ifdef LIGHT_COUNT
#include "lights.hlsli"
#endif

#ifdef TRACED_OCCLUSION
#include "occlusion.hlsli"
#endif
#ifdef TRANSLUCENT_GLASS
#include "translucency.hlsli"
#endif

#if defined(PHYSICAL)
#include "physical.hlsli"
#elif defined(BLINN_PHONG)
// The classic material. scene.h gives its formula.
float3 shade(Surface s) {
    float3 color = s.emissive + s.color * environment_irradiance(s.normal) * s.occlusion;
#ifdef LIGHT_COUNT
    [LIGHT_LOOP] for (int index = 0; index < LIGHT_COUNT; ++index) {
        LightSample light = evaluate_light(lights[index], s.position, s.geometric_normal);
        float n_dot_l = dot(s.normal, light.direction);
        float highlight = pow(max(dot(s.normal, unit(s.to_viewer + light.direction)), 1e-7), material.shininess);
        color += light.irradiance * (s.color * saturate(n_dot_l) + s.specular_color * (n_dot_l > 0 ? highlight : 0));
    }
#endif
    return color;
}
#else
float3 shade(Surface s) {
    return s.color;
}
#endif

void test_alpha(float alpha) {
#ifdef ALPHA_TEST
    clip(alpha - material.alpha_cutoff);
#endif
}

float4 pixel_main(Pixel pixel, bool is_front : SV_IsFrontFace) : SV_Target {
    float4 base_color = read_base_color(pixel);
    read_surface(pixel, is_front, base_color.rgb);
    test_alpha(base_color.a);

#if defined(SHOW_DEPTH)
    return float4(dot(view.depth_plane, float4(surface.position, 1)).xxx, 1);
#elif defined(SHOW_NORMALS) && defined(SCENE_LINEAR)
    return float4(surface.normal, 1);
#elif defined(SHOW_NORMALS)
    return float4(surface.normal * 0.5 + 0.5, 1);
#elif defined(HAS_ID) && defined(SCENE_LINEAR)
    return float4(dot(floor(pixel.id.rgb * 255 + 0.5), float3(1, 256, 65536)).xxx, 1);
#elif defined(HAS_ID)
    return pixel.id;
#else
#ifdef TRACED_OCCLUSION
    float visibility = ambient_visibility(surface.position, surface.geometric_normal);
    surface.occlusion = with_bounces(min(surface.occlusion.x, visibility), surface.color);
#endif
    float3 color = shade(surface);
    float coverage = 1;
#if defined(TRANSLUCENT_GLASS)
    background_weight = 1;
    float4 passed = split_transmittance(saturate(shade(surface) - color));
    float4 glass = tone_map_premultiplied(color + passed.rgb, 1 - passed.a);
    coverage = glass.a;
#ifdef BLENDED
    glass.rgb /= max(coverage, 1e-6);
#endif
    color = glass.rgb;
#elif defined(TRANSMISSION) && defined(CUSTOM_BACKDROP)
    // Custom materials have no tone map, so what passes through of them is added after it.
    custom_weight = 1;
    color = tone_map(color) + (shade(surface) - color);
#elif !defined(LINEAR_OUTPUT)
    color = tone_map(color);
#endif
#ifdef FOG
    color = lerp(color, view.fog_color, saturate((distance(surface.position, view.eye) - view.fog_start) * view.inverse_fog_range));
#endif
#if defined(ENCODED_OUTPUT)
    color = to_srgb(color);
#elif defined(ROUND_TO_8_BITS)
    color = nearest_level(color);
#endif
#ifdef BLENDED
    return float4(color, saturate(base_color.a) * coverage);
#else
    return float4(color, coverage);
#endif
#endif
}

void shadow_main(Pixel pixel) {
    test_alpha(read_base_color(pixel).a);
}

#endif
