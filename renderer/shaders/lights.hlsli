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

float lit_share(LightConstants light, float3 position) {
    float4 clip_position = mul(light.to_shadow_map, float4(position, 1));
    float3 at = clip_position.xyz / max(clip_position.w, 1e-20);
    float2 uv = at.xy * float2(0.5, -0.5) + 0.5;
    float depth = saturate(at.z);
    // Four bilinear comparisons make a tent three texels wide.
    float2 nudge = float2(0.5, -0.5) / SHADOW_SIDE;
    float lit = 0.25 * (shadow_maps.SampleCmpLevelZero(shadow_sampler, float3(uv + nudge.xx, light.shadow_layer), depth) +
                        shadow_maps.SampleCmpLevelZero(shadow_sampler, float3(uv + nudge.xy, light.shadow_layer), depth) +
                        shadow_maps.SampleCmpLevelZero(shadow_sampler, float3(uv + nudge.yx, light.shadow_layer), depth) +
                        shadow_maps.SampleCmpLevelZero(shadow_sampler, float3(uv + nudge.yy, light.shadow_layer), depth));
    // No branch: on a constant, one makes lavapipe 22 compile the shader again at each draw, and leak it.
    return light.shadow_layer >= 0 && max(abs(at.x), abs(at.y)) < 1 ? lit : 1;
}
#endif

struct Incoming {
    float3 direction;  // to the light
    float3 irradiance; // on a surface that faces it
};

Incoming incoming_light(LightConstants light, float3 position, float3 geometric_normal) {
    Incoming incoming;
    incoming.direction = light.position.xyz;
    incoming.irradiance = light.color;
    float span = 1;
#ifdef LOCAL_LIGHTS
    float3 offset = light.position.xyz - position * light.position.w;
    span = max(length(offset), 1e-15);
    incoming.direction = offset / span;
    float reach = span * light.inverse_range;
    float falloff = saturate(1 - reach * reach * reach * reach) * saturate(span * light.fading.x + light.fading.y) /
                    max(dot(light.attenuation, float3(1, span, span * span)), 1e-30);
    float cone = saturate(dot(light.axis, -incoming.direction) * light.cone.x + light.cone.y);
    incoming.irradiance *= falloff * cone * cone;
#endif
#ifdef SHADOW_SIDE
    // Looking up from a little above the surface keeps it from shadowing itself.
    incoming.irradiance *= lit_share(light, position + geometric_normal * (1.5 * light.shadow_texel * span));
#endif
    return incoming;
}
