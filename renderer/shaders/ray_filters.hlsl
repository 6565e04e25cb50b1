// Full-screen steps from the sums of traced rays to pictures.

#include "trace_view.hlsli"
#include "occlusion.hlsli"
#include "translucency.hlsli"

StructuredBuffer<float4> finished_sums;
Texture2D ground_visibility;

float4 sum_at(int2 pixel) {
    return finished_sums[pixel.y * trace.size.x + pixel.x];
}

// Of path.hlsl.
float4 average_paths(float4 position : SV_Position) : SV_Target {
    float4 mean = sum_at((int2)position.xy) / trace.sample_count;
    return tone_map_premultiplied(mean.rgb, saturate(1 - mean.a));
}

float3 traced_position(int2 pixel, float4 sum) {
    Ray ray = camera_ray(pixel + 0.5);
    return ray.origin + sum.z * ray.direction;
}

// Of visibility.hlsl: a box four pixels wide, over the neighbours in the same plane. Gives the position, and the visibility in w.
float4 denoise(float4 position : SV_Position) : SV_Target {
    int2 pixel = (int2)position.xy;
    float4 centre = sum_at(pixel);
    float3 here = traced_position(pixel, centre);
    float3 normal = unpack_bytes((uint)centre.w).xyz / 127 - 1;
    float2 total = 0;
    [loop] for (int row = -2; row <= 2; ++row) {
        [unroll] for (int column = -2; column <= 2; ++column) {
            int2 other = clamp(pixel + int2(column, row), 0, (int2)trace.size - 1);
            float4 sum = sum_at(other);
            float2 box = abs(float2(column, row)) == 2 ? 0.5 : 1;
#ifndef GROUND
            box.x *= coplanarity(normal, traced_position(other, sum) - here);
#endif
            total += box.x * box.y * sum.xy;
        }
    }
    return float4(here, centre.z > 0 && total.y > 0 ? 1 - total.x / total.y : 1);
}

float4 ground_shadow(float4 position : SV_Position, float2 uv : TEXCOORD0) : SV_Target {
    float shadow = saturate(1 - ground_visibility.SampleLevel(clamp_sampler, uv, 0).w);
#ifdef FADES_AT_EDGES
    // The picture's edges would otherwise show on a page. Faint shadow fades sooner than that of a contact.
    float2 fade = smoothstep(0.005, lerp(0.24, 0.04, shadow), min(uv, 1 - uv));
    shadow *= fade.x * fade.y;
#endif
    return float4(0, 0, 0, shadow);
}
