cbuffer Values { float gain; uint shift; };

float4 fill(float4 position : SV_Position) : SV_Target { return float4(gain * floor(position.xy) / 8, 0.25, 1); }

uint label(float4 position : SV_Position) : SV_Target { return 100000 + uint(position.x); }

StructuredBuffer<uint> from : register(t0);
RWStructuredBuffer<uint> to : register(u0);
[numthreads(4, 1, 1)]
void add(uint i : SV_DispatchThreadID) { to[i] = from[i] + (1u << shift); }

struct Particle { float2 at; uint age; };
RWStructuredBuffer<Particle> particles;
[numthreads(2, 1, 1)]
void age(uint i : SV_DispatchThreadID) {
    particles[i].at = float2(i, gain);
    particles[i].age += 1;
}

float4 corner(uint i : SV_VertexID) : SV_Position { return float4(i == 1 ? 3 : -1, i == 2 ? 3 : -1, 0.5, 1); }
