// Textures, buffers and atomics, and resources as values.
#include "prelude.hlsli"

//// loads
Texture1D<float2> strip; Texture2D flat; Texture2DArray<int> layers; Texture3D<uint4> volume; Buffer<float4> typed;
ByteAddressBuffer raw;
MAIN
    PUT(strip.Load(int2(u.x % 8, 1)));
    PUT(strip[t]);
    PUT(flat.Load(int3(u.xy % 8, t % 3)));
    PUT(flat.Load(int3(u.xy % 8 + 2, 0), int2(-1, 2)));
    PUT(flat[u.zw % 32].wy);
    PUT(flat[abs(a.xy)]);
    PUT(flat[-i.xy]);
    PUT(layers[u.xyz % 8]);
    PUT(layers.Load(int4(u.xyz % 4, 1)));
    PUT(volume[u.xyz % 8].z);
    PUT(volume.Load(int4(u.xyz % 4, 1)));
    PUT(typed[u.x]);
    PUT(typed.Load(u.y)[t]);
    PUT(raw.Load(4 * u.x));
    PUT(raw.Load2(4 * u.x).yx);
    PUT(raw.Load3(4 * u.y));
    PUT(raw.Load4(16).wz);
END

//// samples
Texture1D strip; Texture2D flat; Texture2DArray layers; Texture3D<float> volume; TextureCube cube; TextureCubeArray cubes;
SamplerState smooth;
MAIN
    PUT(strip.SampleLevel(smooth, a.x / 7, 0));
    PUT(flat.SampleLevel(smooth, a.xy / 7, 1.5));
    PUT(flat.SampleLevel(smooth, -a.zw / 7, t, int2(3, -2)).zy);
    PUT(flat.SampleGrad(smooth, a.xy / 7, b.xy / 64, c.xy / 64));
    PUT(flat.SampleGrad(smooth, a.xy / 7, 0.1, 0, int2(1, 1)));
    PUT(layers.SampleLevel(smooth, float3(a.xy / 7, t), 0));
    PUT(volume.SampleLevel(smooth, a.xyz / 7, 1));
    PUT(volume.SampleGrad(smooth, a.xyz / 7, b.xyz / 16, c.xyz / 16));
    PUT(cube.SampleLevel(smooth, a.xyz + 0.1, 0));
    PUT(cubes.SampleLevel(smooth, float4(a.xyz + 0.1, t & 1), 1));
END

//// gathers
Texture2D flat; Texture2D<uint> whole; Texture2DArray layers; TextureCube cube; Texture2D<float> depth;
SamplerState smooth, nearest; SamplerComparisonState nearer;
MAIN
    float2 uv = a.xy / 7;
    PUT(flat.Gather(smooth, uv));
    PUT(flat.GatherGreen(smooth, uv, int2(1, -2)).wzx);
    PUT(flat.GatherBlue(smooth, uv, i.xy % 8));
    PUT(flat.GatherAlpha(smooth, uv).y);
    PUT(whole.GatherRed(nearest, uv));
    PUT(layers.GatherGreen(smooth, float3(uv, t)));
    PUT(cube.Gather(smooth, a.xyz + 0.1));
    PUT(depth.SampleCmpLevelZero(nearer, uv, 0.53));
    PUT(depth.SampleCmpLevelZero(nearer, uv, 0.53, int2(1, 2)));
    PUT(depth.GatherCmp(nearer, uv, 0.53));
    PUT(depth.GatherCmpRed(nearer, uv, abs(b.x) / 8.1, int2(-1, 1)));
END

//// dimensions
Texture1D strip; Texture2D flat; Texture2DArray layers; Texture3D volume; TextureCube cube; TextureCubeArray cubes;
MAIN
    uint4 n = 0; float4 f = 0; int2 k;
    strip.GetDimensions(n.x); PUT(n);
    strip.GetDimensions(1, n.x, n.y); PUT(n);
    flat.GetDimensions(f.x, f.y); PUT(f);
    flat.GetDimensions(t % 3, n.z, n.x, n.y); PUT(n);
    flat.GetDimensions(k.x, k.y); PUT(k);
    layers.GetDimensions(n.x, n.y, n.z); PUT(n);
    layers.GetDimensions(1, f.x, f.y, f.z, f.w); PUT(f);
    volume.GetDimensions(1, n.x, n.y, n.z, n.w); PUT(n);
    cube.GetDimensions(n.x, n.y); PUT(n);
    cubes.GetDimensions(1, n.x, n.y, n.z, n.w); PUT(n);
END

//// writable
RWTexture1D<float> strip; RWTexture2D<float4> flat; RWTexture2DArray<int> layers; RWTexture3D<uint4> volume;
RWBuffer<float> typed; RWTexture2D<unorm float4> picture;
MAIN
    strip[t] = -a.x;
    flat[uint2(t, u.x % 32)] = -abs(a);
    flat[int2(t + 4, 1)] += b;
    flat[float2(t + 8.5, 2)] = i.x;
    layers[uint3(t, u.xy % 8)] = -i.x;
    layers[uint3(t + 4, 0, 0)]++;
    volume[uint3(t, u.xy % 8)] = u - w;
    typed[t] *= a.y;
    picture[t.xx] = saturate(a);
    PUT(flat[uint2(t, 1) + 16].zx);
    PUT(flat.Load(uint2(t, 3) + 16));
    PUT(typed.Load(t + 8));
END

//// raw_stores
RWByteAddressBuffer raw;
MAIN
    raw.Store(4 * t, u.x);
    raw.Store2(16 + 8 * t, asuint(-a.xy - 0.125));
    raw.Store3(64 + 12 * t, i.zyx);
    raw.Store4(128 + 16 * t, -i);
    raw.Store(256 + 4 * t, abs(a.x));
END

//// raw_loads_and_atomics
RWByteAddressBuffer raw;
MAIN
    uint old;
    PUT(raw.Load3(512 + 4 * u.x));
    raw.Store2(8 * t, raw.Load2(8 * t).yx);
    if (t > 1) raw.Store4(64 * t, u); else raw.Store(64 * t + 32, w.x);
    raw.InterlockedAdd(256, u.x);
    raw.InterlockedOr(260, 256 << t);
    raw.InterlockedExchange(272 + 4 * t, u.y, old); PUT(old);
    raw.InterlockedCompareExchange(272 + 4 * t, u.y, 5, old); PUT(old);
    raw.InterlockedCompareStore(272 + 4 * t, 4 + t, 6);
END

//// atomics
struct Counters { uint count; int lowest; uint2 pair; uint bins[2]; };
RWStructuredBuffer<Counters> counters; RWStructuredBuffer<int> whole; RWTexture2D<uint> image; RWBuffer<int> typed;
MAIN
    uint old; int signed_old;
    InterlockedAdd(counters[0].count, u.x);
    InterlockedMin(counters[0].lowest, i.x - 40);
    InterlockedXor(counters[1].bins[t & 1], u.y);
    InterlockedAdd(whole[0], -i.x);
    InterlockedMax(whole[t + 1], i.y, signed_old); PUT(signed_old);
    InterlockedAnd(image[uint2(t, 1)], u.z, old); PUT(old);
    InterlockedOr(image[uint2(0, 0)], 256 << t);
    InterlockedExchange(typed[t], i.z, signed_old); PUT(signed_old);
    InterlockedCompareExchange(typed[t], i.z + (t & 1), 99, signed_old); PUT(signed_old);
    InterlockedCompareStore(typed[t], 99, 100);
END

//// atomics_on_components
RWStructuredBuffer<uint4> rows;
groupshared uint2 pair;
MAIN
    pair = 0; SYNC
    InterlockedAdd(rows[0].z, u.x);
    InterlockedAdd(rows[1][t], u.y);
    InterlockedAdd(pair.y, u.z); SYNC
    PUT(pair);
END

//// atomics_of_mixed_signs
RWStructuredBuffer<int> whole; RWStructuredBuffer<uint> natural;
MAIN
    InterlockedMax(natural[t], i.x);
    InterlockedMin(natural[t + 4], -1);
    InterlockedMax(whole[t], u.x);
    InterlockedMin(whole[t + 4], 5u);
    InterlockedMin(natural[t + 8], 5);
    natural[t + 12] = 0xFFFFFFFF; InterlockedMin(natural[t + 12], 7);
    InterlockedAdd(natural[t + 16], abs(a.x));
    InterlockedAdd(natural[t + 20], a.x > 0);
    float as_float; InterlockedAdd(whole[t + 8], 1, as_float); PUT(as_float);
END

//// exchange_with_unused_result
RWStructuredBuffer<uint> words;
MAIN
    uint ignored;
    InterlockedExchange(words[t], u.x + 64, ignored);
    InterlockedCompareExchange(words[t + 4], words[t + 4], 99, ignored);
END

//// shared_atomics
struct Bounds { int lowest; uint bins[2]; };
groupshared uint total; groupshared uint grid[4][4]; groupshared Bounds bounds; groupshared int list[4];
MAIN
    total = 0; bounds = (Bounds)0; list[t] = i.x; for (uint k = 0; k < 4; ++k) grid[t][k] = k; SYNC
    int old;
    InterlockedAdd(total, u.x);
    InterlockedAdd(grid[u.x & 3][t], u.y);
    InterlockedMin(bounds.lowest, i.y);
    InterlockedOr(bounds.bins[t & 1], 1 << t);
    InterlockedMax(list[t], j.x, old); SYNC
    PUT(int4(total, bounds.lowest, bounds.bins[t & 1], old));
    PUT(uint4(grid[0][t], grid[1][t], grid[2][t], grid[3][t]));
    PUT(list[3 - t]);
END

//// reads_through_parameters
Texture2D first, second; SamplerState smooth; StructuredBuffer<float2> pairs; RWTexture2D<float> written;
struct Source { Texture2D image; SamplerState filter; float scale; };
float4 fetch(Texture2D image, SamplerState filter, float2 uv) { return image.SampleLevel(filter, uv, 0); }
float4 fetch(Source source, float2 uv) { return fetch(source.image, source.filter, uv * source.scale); }
float2 pair(StructuredBuffer<float2> from, uint at) { return from[at]; }
float texel(RWTexture2D<float> from, uint2 at) { return from[at]; }
MAIN
    PUT(fetch(first, smooth, a.xy / 7) - fetch(second, smooth, a.xy / 7));
    Source source; source.image = second; source.filter = smooth; source.scale = 0.1; PUT(fetch(source, a.xy));
    PUT(pair(pairs, u.x));
    PUT(texel(written, u.xy % 32));
    Texture2D local = first; PUT(local[u.xy % 32]);
    local = second; PUT(local[u.xy % 32]);
END

//// stores_through_parameters
RWTexture2D<float> first, second; RWStructuredBuffer<float4> rows;
void store(RWTexture2D<float> to, uint2 at, float value) { to[at] = value; }
void store_twice(RWTexture2D<float> to, uint at, float value) { store(to, uint2(at, 0), value); to[uint2(at, 1)] += value; }
void store(RWStructuredBuffer<float4> to, uint at, float2 value) { if (value.x > 0) to[at].wy = value; }
MAIN
    store_twice(first, t, a.x);
    store_twice(second, t, a.y);
    for (uint k = 0; k < (u.x & 3); ++k) store(rows, 4 * k + t, b.xy);
END

//// stores_through_locals_and_members
struct Pair { float f; int2 n; };
RWStructuredBuffer<Pair> pairs; RWStructuredBuffer<float> plain;
struct Outputs { RWStructuredBuffer<float> list; };
static RWStructuredBuffer<float> alias = plain;
MAIN
    RWStructuredBuffer<Pair> local = pairs; Pair made = {a.x, i.xy}; local[t] = made; local[t + 4].n.y = 3;
    Outputs outputs; outputs.list = plain; outputs.list[t] = a.y;
    alias[t + 4] = a.z;
END

//// atomics_through_parameters
RWStructuredBuffer<uint> words; RWTexture2D<uint> image;
uint add(RWStructuredBuffer<uint> to, uint at, uint value) { uint old; InterlockedAdd(to[at], value, old); return old; }
void raise(RWTexture2D<uint> to, uint value) { InterlockedMax(to[uint2(1, 1)], value); }
MAIN
    PUT(add(words, t, u.x));
    raise(image, u.y);
END

//// raw_stores_through_parameters
RWByteAddressBuffer raw;
void store(RWByteAddressBuffer to, uint at, uint2 value) { to.Store2(at, value); }
MAIN
    store(raw, 8 * t, u.xy);
END

//// arrays_of_resources
Texture2D images[3]; RWTexture2D<float> outputs[2]; StructuredBuffer<float> lists[2];
MAIN
    PUT(images[2][u.xy % 32] - images[0][u.xy % 32]);
    [unroll] for (uint k = 0; k < 2; ++k) outputs[k][t.xx] = lists[1 - k][t];
END

//// textures_chosen_at_run_time
Texture2D images[3] : register(t8); SamplerState smooth;
MAIN
    PUT(images[NonUniformResourceIndex(t % 3)].SampleLevel(smooth, a.xy / 7, 0));
    PUT(images[NonUniformResourceIndex(u.x % 3)][w.xy % 32]);
END

//// offsets
Texture1D strip; Texture2DArray layers; Texture3D volume; Texture2DArray<float> depths; TextureCube<float> cube; Texture2D<float> depth;
SamplerState smooth; SamplerComparisonState nearer;
static const int2 taps[2] = {int2(-1, 2), int2(3, 0)};
MAIN
    float3 p = float3(a.xy / 7, t);
    PUT(strip.SampleLevel(smooth, p.x, 0, 2));
    PUT(strip.Load(int2(t, 0), 3));
    PUT(layers.SampleLevel(smooth, p, 0, int2(1, -2)));
    PUT(layers.Load(int4(t, 2, 1, 0), int2(1, -2)));
    PUT(volume.SampleLevel(smooth, p / 3, 0, int3(1, -2, 3)));
    PUT(volume.Load(int4(t, 2, 1, 0), int3(1, -2, 3)));
    PUT(layers.GatherBlue(smooth, p, int2(1, -2)));
    PUT(layers.Gather(smooth, p, int2(1, -2)));
    PUT(depths.SampleCmpLevelZero(nearer, p, abs(b.x) / 8.1, int2(-2, 1)));
    PUT(depths.SampleCmpLevelZero(nearer, p, t / 2, 1));
    PUT(depths.GatherCmp(nearer, p, 0.53, int2(2, 1)));
    PUT(cube.SampleCmpLevelZero(nearer, p + 0.1, 0.53));
    PUT(cube.GatherCmp(nearer, p + 0.1, 0.53));
    float sum = 0; [unroll] for (int k = 0; k < 2; ++k) sum += depth.SampleCmpLevelZero(nearer, p.xy, 0.53, taps[k]); PUT(sum);
    PUT(depth.GatherCmpRed(nearer, p.xy, 0.53, i.xy % 8));
END

//// narrow_formats
Texture2D<float2> two; Texture2D<int> one; SamplerState s, nearest; Texture2D<half4> h; Texture2D<unorm float3> n; Buffer<uint2> bu; Texture2D<min16float4> m;
MAIN
    PUT(two.GatherGreen(s, a.xy / 7));
    PUT(one.Gather(nearest, a.xy / 7) / 2);
    PUT(two.SampleLevel(s, a.xy / 7, 0).yx);
    PUT((float4)h.SampleLevel(s, a.xy / 7, 0));
    PUT(n[u.xy % 32]);
    PUT(bu[t].y);
    PUT((float4)m[u.xy % 32]);
END

//// struct_with_resource
struct M { float4 tint; Texture2D tex; float k; };
M mat;
MAIN
    PUT(mat.tex[u.xy % 32] * mat.tint + mat.k);
END

//// buffer_as_out
RWStructuredBuffer<float2> o; RWTexture2D<float> tex;
void get(float x, out float2 y) { y = x * float2(1, 2); }
void inc(inout float y) { y += 1; }
MAIN
    get(a.x, o[t]); inc(o[t + 4].y); inc(tex[t.xx]); sincos(a.x, o[t + 8].x, o[t + 8].y);
END

//// flatten_memory
RWStructuredBuffer<int> o; groupshared int g[4];
MAIN
    g[t] = 1; int x = 0;
    [flatten] if (a.x > 0) { x = o[t]; } o[t] = 5; PUT(x);
    if (a.y > 0) { g[t] = 2; x = g[t]; } else x = g[t] + 7; PUT(x);
    x = o[t + 4]; o[t + 4] = x + 1; x += o[t + 4]; PUT(x);
    x = o[t + 8]; InterlockedAdd(o[t + 8], 3); PUT(x * o[t + 8]);
    for (uint k = 0; k < t; ++k) { x += o[t + 12]; o[t + 12] = k; } PUT(x);
END

//// stale_loads
struct S { int a; int b[2]; float3 v; };
RWStructuredBuffer<S> o; groupshared S g[4];
int clobber(uint t) { o[t].b[0] = 99; o[t].b[1] = 98; return 1; }
int second(S s, uint t) { o[t].a = 55; return s.a; }
S take(uint t) { S s = o[t]; o[t] = (S)0; return s; }
MAIN
    PUT(second(o[t], t));
    PUT(take(t + 4).b[t & 1]);
    PUT(o[t + 8].b[clobber(t + 8)]);
    g[t] = o[t + 12]; S old = g[t]; g[t] = (S)1; PUT(old.b[t & 1]);
    PUT((o[t + 16].v = a.xyz).y);
    PUT(o[t + 20].v++);
    PUT(o[t + 24].v.yz += a.xy);
    S x = o[t + 28]; o[t + 28] = o[t + 32]; o[t + 32] = x;
END
