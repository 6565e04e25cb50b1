// The three passes of compute_pass.json.

static const uint levels = 64;
static const uint samples_per_side = 128;

cbuffer Constants {
    float2 resolution;
    float3 ink;
};

Texture2D<float4> scene;
Texture2D<float> depth;

RWStructuredBuffer<uint> counts_out;

[numthreads(8, 8, 1)]
void count_levels(uint3 thread : SV_DispatchThreadID) {
    const int2 pixel = int2((thread.xy + 0.5) / samples_per_side * resolution);
    const float brightness = dot(scene.Load(int3(pixel, 0)).rgb, float3(0.2126, 0.7152, 0.0722));
    InterlockedAdd(counts_out[min(uint(brightness * levels), levels - 1)], 1);
}

RWTexture2D<float> edges_out;

float depth_at(int2 pixel) {
    return depth.Load(int3(clamp(pixel, int2(0, 0), int2(resolution) - 1), 0));
}

// How far a pixel's depth is from its neighbours' mean, which on a flat surface is not at all. A filter on colour would
// multiply the one level by which processors round differently.
[numthreads(8, 8, 1)]
void find_edges(uint3 thread : SV_DispatchThreadID) {
    float sum = 0;
    for (int y = -1; y <= 1; ++y)
        for (int x = -1; x <= 1; ++x)
            sum += depth_at(int2(thread.xy) + int2(x, y));
    edges_out[thread.xy] = sum / 9 - depth_at(int2(thread.xy));
}

StructuredBuffer<uint> counts;
Texture2D<float> edges;

float4 draw_overlay(float4 position : SV_Position) : SV_Target {
    const int3 pixel = int3(position.xy, 0);
    float3 color = lerp(0.7 * scene.Load(pixel).rgb, ink, smoothstep(0.002, 0.008, abs(edges.Load(pixel))));

    const float2 in_chart = (position.xy / resolution - float2(0.03, 0.05)) / float2(0.3, 0.2);
    if (all(in_chart >= 0) && all(in_chart < 1)) {
        const float share = float(counts[uint(in_chart.x * levels)]) / (samples_per_side * samples_per_side);
        color = 1 - in_chart.y < 2 * sqrt(share) ? ink : 0.3 * color;
    }
    return float4(color, 1);
}
