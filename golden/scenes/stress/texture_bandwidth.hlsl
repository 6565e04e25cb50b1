Texture2D source;
SamplerState source_sampler;

cbuffer Parameters
{
    uint taps;
};

// Neighbouring pixels read over 16 texels apart, so each read needs a cache line of its own.
float4 main(float4 position : SV_Position) : SV_Target
{
    float2 uv = position.xy * (16.37 / 4096);
    float3 sum = 0;
    [loop] for (uint tap = 0; tap < taps; ++tap)
    {
        sum += source.SampleLevel(source_sampler, uv, 0).rgb;
        uv += float2(0.7548777, 0.5698403);
    }
    return float4(sum / taps, 1);
}
