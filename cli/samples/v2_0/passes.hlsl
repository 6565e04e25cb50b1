#include "gain.hlsli"

RWStructuredBuffer<uint> table;
[numthreads(4, 1, 1)]
void fill(uint i : SV_DispatchThreadID) { table[i] += GAIN * i; }

StructuredBuffer<uint> values;
float4 glow(float4 position : SV_Position) : SV_Target { return float4(values[uint(position.x)] / 32.0, 0, 1, 1); }

Texture2D light;
float4 show(float4 position : SV_Position) : SV_Target { return light[uint2(position.xy)]; }
