// A full-screen pixel shader on its own: frameproof render rings.hlsl -o rings.png --time 0.5

cbuffer Constants {
    float2 resolution;
    float time;
};

float4 main(float4 position : SV_Position) : SV_Target {
    const float2 place = (position.xy - resolution / 2) / resolution.y;
    const float rings = 0.5 + 0.5 * cos(40 * length(place) - 6 * time);
    return float4(rings * float3(position.xy / resolution, 0.8), 1);
}
