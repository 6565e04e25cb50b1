#include "constants.hlsli"
#include "levels.hlsli"

static const float pi = 3.14159265;

cbuffer View { ViewConstants view; }

SamplerState clamp_sampler;

float largest(float3 color) {
    return max(color.r, max(color.g, color.b));
}

// As normalize, but a vector with no length stays finite.
float3 unit(float3 direction) {
    return direction * rsqrt(max(dot(direction, direction), 1e-30));
}

// Khronos PBR Neutral.
float3 neutral_tone_map(float3 color) {
    float least = min(color.r, min(color.g, color.b));
    color -= least < 0.08 ? least - 6.25 * least * least : 0.04;
    float peak = max(largest(color), 0.76);
    float compressed = 1 - 0.24 * 0.24 / (peak - 0.52);
    return lerp(compressed, color * (compressed / peak), 1 / (0.15 * (peak - compressed) + 1));
}

// Stephen Hill's fit of ACES.
float3 aces_tone_map(float3 color) {
    color /= 0.6;
    float3 c = float3(dot(color, float3(0.59719, 0.35458, 0.04823)), dot(color, float3(0.07600, 0.90834, 0.01566)),
                      dot(color, float3(0.02840, 0.13383, 0.83777)));
    c = (c * (c + 0.0245786) - 0.000090537) / (c * (0.983729 * c + 0.4329510) + 0.238081);
    return float3(dot(c, float3(1.60475, -0.53108, -0.07367)), dot(c, float3(-0.10208, 1.10813, -0.00605)),
                  dot(c, float3(-0.00327, -0.07276, 1.07602)));
}

// The target encodes the result as sRGB. Mapping here, and not in a pass of its own, keeps the target at 8 bits and
// lets MSAA average what is seen.
float3 tone_map(float3 light) {
#ifdef SCENE_LINEAR
    return light * view.exposure;
#else
    float3 color = clamp(light * view.exposure, 0, 60000);
#if defined(TONE_MAP_NEUTRAL)
    color = neutral_tone_map(color);
#elif defined(TONE_MAP_ACES)
    color = aces_tone_map(color);
#endif
    return saturate(color);
#endif
}

// The inverse, so that the background keeps its colour through clear glass. It is exact for greys.
float3 inverse_tone_map(float3 color) {
#if defined(TONE_MAP_NEUTRAL)
    float peak = clamp(largest(color), 0.76, 0.99);
    color *= (0.52 + 0.24 * 0.24 / (1 - peak)) / peak;
    float least = min(color.r, min(color.g, color.b));
    color += least < 0.04 ? sqrt(least / 6.25) - least : 0.04;
#elif defined(TONE_MAP_ACES)
    float3 a = 1 - 0.983729 * color;
    float3 b = 0.0245786 - 0.4329510 * color;
    color = 0.6 * (sqrt(b * b + 4 * a * (0.000090537 + 0.238081 * color)) - b) / (2 * a);
#endif
    return color / view.exposure;
}
