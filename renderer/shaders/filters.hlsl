// Full-screen steps from one texture to another.

#include "levels.hlsli"

Texture2D source;
Texture2DMS<float4> multisampled_source;
Texture2DMS<float> multisampled_depth;
SamplerState clamp_sampler;

#ifdef FACTOR
// The mean light of FACTOR x FACTOR pixels, into a target that does not encode.
float4 shrink(float4 position : SV_Position) : SV_Target {
    int2 corner = int2(position.xy) * FACTOR;
    float4 sum = 0;
    for (uint index = 0; index < FACTOR * FACTOR; ++index) {
        float4 texel = source.Load(int3(corner + int2(index % FACTOR, index / FACTOR), 0));
#ifdef ENCODED
        texel.rgb = from_srgb(texel.rgb);
#endif
#ifdef STRAIGHT_ALPHA
        texel.rgb *= max(texel.a, 1e-6);
#endif
        sum += texel;
    }
    float4 mean = sum / (FACTOR * FACTOR);
#ifdef STRAIGHT_ALPHA
    mean.rgb /= max(mean.a, 1e-6);
#endif
    return float4(nearest_encoded_level(mean.rgb), mean.a);
}
#endif

#ifdef SAMPLES
// Resolves a wide target into an 8-bit one that does not encode.
float4 narrow(float4 position : SV_Position) : SV_Target {
#if SAMPLES == 1
    float4 sum = source.Load(int3(position.xy, 0));
#else
    float4 sum = 0;
    [unroll] for (int index = 0; index < SAMPLES; ++index) sum += multisampled_source.Load(int2(position.xy), index);
#endif
    return float4(nearest_encoded_level(sum.rgb / SAMPLES), sum.a / SAMPLES);
}
#endif

// The next mip level, through a tent that is wider than a box, so that a magnified level shows no blocks.
float4 blur_down(float4 position : SV_Position, float2 uv : TEXCOORD0) : SV_Target {
    float2 nudge = 0.375 * float2(ddx(uv.x), ddy(uv.y));
    return 0.25 * (source.SampleLevel(clamp_sampler, uv + nudge, 0) + source.SampleLevel(clamp_sampler, uv - nudge, 0) +
                   source.SampleLevel(clamp_sampler, uv + float2(nudge.x, -nudge.y), 0) +
                   source.SampleLevel(clamp_sampler, uv + float2(-nudge.x, nudge.y), 0));
}

// Depth cannot be resolved.
float4 first_sample(float4 position : SV_Position) : SV_Target {
    return multisampled_depth.Load(int2(position.xy), 0);
}
