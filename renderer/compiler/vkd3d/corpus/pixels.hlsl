// Full-screen pixel shaders.

//// derivatives
Texture2D flat; Texture2D<float> depth; TextureCube cube; SamplerState smooth; SamplerComparisonState nearer;
struct Targets { float4 slopes : SV_Target0; float4 samples : SV_Target1; float4 more : SV_Target2; uint id : SV_Target3; };
Targets main(float4 p : SV_Position, float2 uv : TEXCOORD, bool front : SV_IsFrontFace) {
    float v = p.x * p.y;
    clip(float2(p.x - 2, 30 - p.y));
    Targets o;
    o.slopes = float4(ddx_fine(v), ddy_fine(-v), ddx_coarse(v) + 2 * ddy_coarse(v), fwidth(p.x - 2 * p.y) + ddx(p.x) + ddy(p.y));
    o.samples = flat.Sample(smooth, uv * 3) + 2 * flat.SampleBias(smooth, uv, 1.5, int2(1, 0));
    o.more = cube.Sample(smooth, float3(uv, 0.4)) + depth.SampleCmp(nearer, uv, 0.53) + p.w + p.z;
    o.id = front + 2 * uint(p.x);
    if (v > 800) discard;
    return o;
}

//// inputs
struct In { float4 p : SV_Position; nointerpolation float4 flat : A; noperspective float4 lin : B; centroid float4 c : C; uint id : D; };
float4 main(In i) : SV_Target {
    i.lin *= 2;
    return float4(i.flat.xy + i.lin.yz, i.c.x, i.id) + i.p;
}

//// arrays
void main(float4 p : SV_Position, float4 t[3] : TEXCOORD, out float4 o[2] : SV_Target) {
    uint k = p.x;
    o[0] = t[k % 3];
    o[1] = t[1];
    if (k > 20) return;
    o[1].yz += 1;
}

//// matrix
float4 main(float4 p : SV_Position, float4x4 m : M, row_major float2x4 r : R) : SV_Target {
    return mul(m, p) + m[1] + r[1];
}

//// discard
RWTexture2D<float> o : register(u1);
float4 main(float4 p : SV_Position) : SV_Target {
    if (p.y < 3) clip(-1);
    if (p.x < 4) { discard; }
    o[p.xy] = 1;
    [flatten] if (p.x > 28) discard;
    for (int k = 0; k < p.y; ++k) if (k == 25) discard;
    clip(int(p.x) - 6);
    return 1;
}

//// front
float4 main(float4 p : SV_Position, uint id : SV_PrimitiveID, uint f : SV_IsFrontFace) : SV_Target {
    return float4(f, !f, id, f == 1);
}

//// out_coverage
float4 main(float4 p : SV_Position, out uint c : SV_Coverage) : SV_Target {
    c = p.x > 9;
    return 1;
}

//// derivative_in_branch
Texture2D tx; SamplerState s;
float4 main(float4 p : SV_Position) : SV_Target {
    float4 r = 0;
    float2 uv = p.xy * p.yx / 200;
    if ((uint)p.x & 1) r = tx.Sample(s, uv) + ddx(uv.x);
    return r;
}

//// derivative_after_return
float4 main(float4 p : SV_Position) : SV_Target {
    if ((uint)p.x & 1) return 0;
    float v = p.x * p.y;
    return ddx(v * v);
}

//// lod_offsets
Texture2D tx; Texture2D<float> d; SamplerState s; SamplerComparisonState c; Texture2DArray l; Texture3D v;
float4 main(float4 p : SV_Position) : SV_Target {
    float2 uv = p.xy / 40;
    return tx.Sample(s, uv, int2(1, -3)) + 2 * d.SampleCmp(c, uv, p.x / 32, int2(2, 1)) +
           3 * l.Sample(s, float3(uv, 2), int2(1, 1)) + 5 * v.SampleBias(s, uv.xyx, 1, int3(1, 0, 1)) +
           7 * l.SampleBias(s, float3(uv, 1), 2) + tx.Sample(s, ddx(1)) + fwidth(int(p.x));
}
