// Full-screen steps from one texture to another.

#include "levels.hlsli"

Texture2D source;
Texture2DMS<float4> multisampled_source;
Texture2DMS<float> multisampled_depth;
SamplerState clamp_sampler;

#ifdef FACTOR
// The mean of FACTOR x FACTOR pixels.
float4 shrink(float4 position : SV_Position) : SV_Target {
    int2 corner = int2(position.xy) * FACTOR;
    float4 sum = 0;
    for (int y = 0; y < FACTOR; ++y)
        for (int x = 0; x < FACTOR; ++x) sum += source.Load(int3(corner + int2(x, y), 0));
    return sum / (FACTOR * FACTOR);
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
