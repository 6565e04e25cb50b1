// Full-screen steps from one texture to another.

#include "levels.hlsli"

Texture2D source;
Texture2DMS<float4> multisampled_source;
Texture2DMS<float> multisampled_depth;
SamplerState clamp_sampler;

#ifdef FACTOR
float4 mean_of_samples(int2 at) {
#if SAMPLES == 1
    float4 sum = source.Load(int3(at, 0));
#else
    float4 sum = 0;
    [unroll] for (int index = 0; index < SAMPLES; ++index) sum += multisampled_source.Load(at, index);
#endif
    float4 texel = sum / SAMPLES;
#ifdef DECODE
    texel.rgb = from_srgb(texel.rgb);
#endif
#ifdef PREMULTIPLY
    texel.rgb *= max(texel.a, 1e-6);
#endif
    return texel;
}

// The mean light of FACTOR x FACTOR pixels.
float4 convert(float4 position : SV_Position) : SV_Target {
#if FACTOR == 1
    float4 mean = mean_of_samples(int2(position.xy));
#else
    float4 sum = 0;
    for (uint index = 0; index < FACTOR * FACTOR; ++index)
        sum += mean_of_samples(int2(position.xy) * FACTOR + int2(index % FACTOR, index / FACTOR));
    float4 mean = sum / (FACTOR * FACTOR);
#endif
#if defined(UNPREMULTIPLY) && defined(PREMULTIPLY)
    mean.rgb /= max(mean.a, 1e-6);
#elif defined(UNPREMULTIPLY)
    mean.rgb = mean.a > 0 ? mean.rgb / max(mean.a, 1e-6) : 0;
#endif
#if defined(ENCODE) && defined(ROUND_TO_8_BITS)
    mean.rgb = nearest_encoded_level(mean.rgb);
#elif defined(ENCODE)
    mean.rgb = to_srgb(mean.rgb);
#elif defined(ROUND_TO_8_BITS)
    mean.rgb = nearest_level(mean.rgb);
#endif
    return mean;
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
