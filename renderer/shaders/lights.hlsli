// Punctual lights. LIGHT_COUNT is their number; LOCAL_LIGHTS and SHADOW_SIDE are set when any needs them.

cbuffer Lights { LightConstants lights[LIGHT_COUNT]; }

#if LIGHT_COUNT <= 8
#define LIGHT_LOOP unroll
#else
#define LIGHT_LOOP loop
#endif

#ifdef SHADOW_SIDE
Texture2DArray<float> shadow_maps;
SamplerComparisonState shadow_sampler;

float shadow_visibility(LightConstants light, float3 position) {
    float4 clip_position = mul(light.to_shadow_map, float4(position, 1));
    float3 at = clip_position.xyz / max(clip_position.w, 1e-20);
    float2 uv = at.xy * float2(0.5, -0.5) + 0.5;
    float depth = saturate(at.z);
    // Four bilinear comparisons make a tent three texels wide.
    float2 offset = float2(0.5, -0.5) / SHADOW_SIDE;
    float lit = 0.25 * (shadow_maps.SampleCmpLevelZero(shadow_sampler, float3(uv + offset.xx, light.shadow_layer), depth) +
                        shadow_maps.SampleCmpLevelZero(shadow_sampler, float3(uv + offset.xy, light.shadow_layer), depth) +
                        shadow_maps.SampleCmpLevelZero(shadow_sampler, float3(uv + offset.yx, light.shadow_layer), depth) +
                        shadow_maps.SampleCmpLevelZero(shadow_sampler, float3(uv + offset.yy, light.shadow_layer), depth));
    // No branch: on a constant, one makes lavapipe 22 compile the shader again at each draw, and leak it.
    return light.shadow_layer >= 0 && max(abs(at.x), abs(at.y)) < 1 ? lit : 1;
}
#endif

struct LightSample {
    float3 direction;  // to the light
    float3 irradiance; // on a surface that faces it
};

LightSample evaluate_light(LightConstants light, float3 position, float3 geometric_normal) {
    LightSample incoming;
    incoming.direction = light.position.xyz;
    incoming.irradiance = light.color;
    float light_distance = 1;
#ifdef LOCAL_LIGHTS
    float3 offset = light.position.xyz - position * light.position.w;
    light_distance = max(length(offset), 1e-15);
    incoming.direction = offset / light_distance;
    float range_ratio = light_distance * light.inverse_range;
    float falloff = saturate(1 - range_ratio * range_ratio * range_ratio * range_ratio) * saturate(light_distance * light.fading.x + light.fading.y) /
                    max(dot(light.attenuation, float3(1, light_distance, light_distance * light_distance)), 1e-30);
    float cone = saturate(dot(light.axis, -incoming.direction) * light.cone.x + light.cone.y);
    incoming.irradiance *= falloff * cone * cone;
#endif
#ifdef SHADOW_SIDE
    // The normal offset prevents shadow acne.
    incoming.irradiance *= shadow_visibility(light, position + geometric_normal * (1.5 * light.shadow_texel * light_distance));
#endif
    return incoming;
}
