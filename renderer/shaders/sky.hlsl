// The environment as the background.

#include "view.hlsli"
#include "environment.hlsli"

float4 pixel_main(float4 position : SV_Position, float2 uv : TEXCOORD0) : SV_Target {
    float3 ray = view.ray_forward.xyz + (2 * uv.x - 1) * view.ray_right.xyz + (1 - 2 * uv.y) * view.ray_up.xyz;
    float3 d = to_environment(normalize(ray));
#ifdef ENVIRONMENT_MAPS
    float3 light = panorama_radiance(d);
#else
    float3 light = blurred_light(d, 0);
#endif
    float3 color = tone_map(light * view.environment_intensity);
#if defined(ENCODED_OUTPUT)
    color = to_srgb(color);
#elif defined(ROUND_TO_8_BITS)
    color = nearest_level(color);
#endif
    return float4(color, 1);
}
