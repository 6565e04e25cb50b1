// Light far above 1, and the 2x2 box filter with which a bloom chain starts.

float4 emit(float4 position : SV_Position) : SV_Target {
    const float radiance = float(1u << uint(position.x)) * (floor(position.y) + 1);
    return float4(radiance * float3(1, 0.5, 0.25), 1);
}

Texture2D<float4> light;

float4 downsample(float4 position : SV_Position) : SV_Target {
    const int3 corner = int3(2 * int2(position.xy), 0);
    const float4 sum = light.Load(corner) + light.Load(corner + int3(1, 0, 0)) + light.Load(corner + int3(0, 1, 0)) +
                       light.Load(corner + int3(1, 1, 0));
    return sum / 4;
}
