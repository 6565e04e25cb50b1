// Arrays, structs and matrices in each storage class.
#include "prelude.hlsli"
struct Item { float3 position; int id; float2 weights[2]; bool on; float2x3 m; };
Item item(float4 a, float4 b, int n) {
    Item made = {a.xyz, n, b, a.w > 0, a.wzy, b.wzy};
    return made;
}
float4 digest(Item x) { return float4(x.position + x.m[0] + 3 * x.m[1], x.id + x.on) + float4(x.weights[0], x.weights[1]); }

//// locals
MAIN
    float grid[3][4]; Item items[3]; float4 rows[4] = {a, b, c, i};
    for (uint y = 0; y < 3; ++y) {
        items[y] = item(a + y, b, i[y]);
        for (uint x = 0; x < 4; ++x) grid[y][x] = rows[y][x];
    }
    PUT(grid[u.x % 3][t]);
    grid[u.y % 3][w.x & 3] = 99; PUT(float4(grid[0][t], grid[1][t], grid[2][t], grid[u.y % 3][w.x & 3]));
    PUT(digest(items[u.z % 3]));
    items[t % 3].weights[t & 1].y = 5; items[u.w % 3].m[1].xz = c.xy; PUT(digest(items[0]) + digest(items[1]));
    PUT(rows[u.x & 3][w.y & 3]);
    rows[t].zx = b.yw; PUT(rows[1] + rows[2]);
    float copy[4] = grid[t % 3]; PUT(copy[3 - t]);
    PUT(rows[a.x > 0]);
    PUT(rows[abs(a.x) / 2.5]);
END

//// copy_of_an_array_that_then_changes
MAIN
    float now[3] = {a.xyz};
    now[u.x % 3] = 9;
    float before[3] = now;
    now[t % 3] = b.x;
    PUT(float2(before[t % 3], now[t % 3]));
END

//// statics
static const float table[2][3] = {1, 2, 3, 4, 5, 6};
static const int3 offsets[] = {int3(1, -2, 3), int3(4, 5, -6), {7, 8, 9}};
static const Item fixed[2] = {1, 2, 3, 4, 5, 6, 7, 8, 1, 2, 3, 4, 5, 6, 7, 9, 8, 7, 6, 5, 4, 3, 2, 0, 9, 8, 7, 6, 5, 4};
static const float2x2 turns[2] = {float2x2(1, 2, 3, 4), float2x2(5, 6, 7, 8)};
static const bool flags[4] = {true, false, 2, 0.0};
static float unset[4];
static float4 derived = float_inputs[20] * 2;
static uint total = 3;
uint count() { static uint calls = 10; return calls++; }
MAIN
    PUT(table[t & 1][u.x % 3]);
    PUT(offsets[t % 3]);
    PUT(offsets[t % 3][u.x % 3]);
    PUT(digest(fixed[t & 1]));
    PUT(turns[t & 1][t >> 1]);
    PUT(mul(turns[t & 1], a.xy));
    PUT(flags[t] + 1);
    unset[t] += a.x; PUT(float4(unset[0], unset[1], unset[2], unset[3]));
    PUT(derived);
    for (uint k = 0; k < t; ++k) total += count();
    PUT(uint2(total, count()));
    const float local[] = {0.5, 1.5, a.x, 3.5}; PUT(local[t]);
END

//// constant_buffers
cbuffer Packed { float p0; float3 p1; float2 p2; float3 p3; float p4[3]; float p5; bool p6; bool3 p7; int2 p8[2]; };
cbuffer Shapes { float3x2 m0; float m1; row_major float3x2 m2; float m3; float4x4 m4[2]; Item m5[2]; float m6; };
cbuffer Placed { float4 q0 : packoffset(c2); float q1 : packoffset(c0.y); uint2 q2 : packoffset(c0.z); };
cbuffer Nested { float2 n0[2][3]; bool n1[3]; float n2; uint1 n3; float1x3 n4; float3x1 n5; float n6; };
MAIN
    PUT(float4(p1, p0) + float4(p2, p4[t % 3], p5) + p3.xyzz);
    PUT(int4(p7, p6) + p8[t & 1].xyxy);
    PUT(p7 == p6);
    PUT(float4(m0[t % 3], m2[t % 3]) + m1 * m3 + m6);
    PUT(mul(m4[t & 1], a));
    PUT(m4[t & 1][t]);
    PUT(m4[1][t][3 - t]);
    PUT(digest(m5[t & 1]));
    PUT(m5[t >> 1].weights[t & 1]);
    PUT(q0 + q1 + q2.xyxy);
    PUT(q0[t]);
    PUT(n0[t & 1][u.x % 3]);
    PUT(n1[t % 3] + n2 + n3 + n4[0] + n5[t % 3].x + n6);
END

//// initialised_globals
float3x3 sepia = float3x3(1, 2, 3, 4, 5, 6, 7, 8, 9);
row_major float2x3 wide = {1, 2, 3, 4, 5, 6};
float3x2 tall[2] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
float3 list[2] = {1, 2, 3, 4, 5, 6};
int rounded = 2.75;
bool2 set = bool2(3, 0);
uint negative = -2;
float4 spread = 0.5;
float computed = sqrt(16) + 1 / 2;
MAIN
    PUT(sepia[t % 3]);
    PUT(wide[t & 1]);
    PUT(tall[t & 1][u.x % 3]);
    PUT(list[t & 1]);
    PUT(int4(rounded, set, negative));
    PUT(spread + computed);
END

//// constant_buffer_template
struct Settings { float3 tint; uint count; float4 rows[3]; };
ConstantBuffer<Settings> settings : register(b1, space2);
MAIN
    PUT(settings.rows[t % 3] * settings.tint.xyzz + settings.count);
END

//// shared_vectors
groupshared float4 rows[4];
groupshared uint single;
groupshared int3 triple;
groupshared bool flags[4];
MAIN
    rows[t] = a; flags[t] = i.x & 2; if (t == 2) { single = u.x; triple = i.xyz; } SYNC
    PUT(rows[3 - t]);
    PUT(rows[t ^ 1].wy);
    PUT(rows[t ^ 1][u.x & 3]);
    PUT(triple.zx + single);
    PUT(flags[3 - t] + 1);
    SYNC rows[t].wx = -b.xy; rows[t].y += 2; rows[t][2] = 7; SYNC
    PUT(rows[t ^ 2]);
END

//// shared_grids
groupshared float grid[4][4];
groupshared int2 volume[2][4][3];
MAIN
    for (uint k = 0; k < 4; ++k) grid[t][k] = a[k];
    for (uint n = 0; n < 6; ++n) volume[n & 1][t][n >> 1] = i.xy + n;
    SYNC
    PUT(grid[u.x & 3][t]);
    PUT(grid[2][1]);
    PUT(volume[t & 1][3 - t][u.y % 3]);
    PUT(volume[1][t][2].y);
    float row[4] = grid[3 - t]; PUT(row[u.x & 3]);
END

//// shared_structs
groupshared Item items[4];
groupshared Item single;
MAIN
    items[t] = item(a, b, i.x); if (t == 1) single = item(b, c, j.x); SYNC
    PUT(items[t ^ 1].weights[t & 1]);
    PUT(items[t ^ 1].position.zx);
    PUT(digest(single));
    PUT(single.weights[t & 1]);
    Item all[4] = items; PUT(all[3 - t].weights[1]);
    SYNC items[t].weights[t >> 1].y = 9; items[t].m[1] = c.xyz; items[t].m._m01 = 4; SYNC
    PUT(digest(items[t ^ 2]));
END

//// shared_matrices
groupshared float4x4 single;
groupshared row_major float2x3 several[4];
MAIN
    if (t == 0) single = float4x4(a, b, c, i);
    several[t] = float2x3(a, b.xy); SYNC
    PUT(mul(single, a));
    PUT(single[t]);
    PUT(single[t][3 - t]);
    PUT(several[3 - t][t & 1]);
    PUT(several[t ^ 1]._m12_m00);
END

//// shared_array_as_argument
groupshared float list[4];
float pick(float from[4], uint at) { return from[at]; }
MAIN
    list[t] = a.x; SYNC
    PUT(pick(list, 3 - t));
END

//// shared_as_output
groupshared float2 list[4];
void change(inout float2 v, float by) { v = v.yx + by; }
MAIN
    list[t] = a.xy; change(list[t], b.x); SYNC
    PUT(list[3 - t]);
END

//// shared_read_before_a_write
groupshared float4 rows[4];
groupshared Item items[4];
MAIN
    rows[t] = a; items[t] = item(a, b, 1);
    float4 before = rows[t]; rows[t] = b; PUT(before[t] + rows[t].x);
    rows[t].xy = rows[t].yx; PUT(rows[t]);
    items[t].position = items[t].position.zxy; PUT(items[t].position);
    PUT(rows[t].x++);
    PUT(items[t].id++);
    PUT(++items[t].id);
END

//// structured_reads
StructuredBuffer<Item> items;
StructuredBuffer<float3x4> matrices;
struct Deep { Item items[2]; uint grid[2][3]; row_major int2x3 m; };
StructuredBuffer<Deep> deep;
MAIN
    PUT(digest(items[u.x]));
    PUT(items[t].weights[t & 1].yx);
    PUT(items[t].m[t & 1]);
    PUT(items[t].position[t % 3]);
    PUT(items.Load(t).id);
    PUT(mul(matrices[t], a));
    PUT(matrices[t][t % 3]);
    PUT(matrices[t]._m21_m03);
    PUT(deep[t].grid[t & 1][u.x % 3]);
    PUT(deep[t].m[t & 1]);
    PUT(digest(deep[u.y].items[t & 1]));
END

//// structured_writes
RWStructuredBuffer<Item> items;
RWStructuredBuffer<float2x3> matrices;
RWStructuredBuffer<float> plain;
MAIN
    items[t] = item(a, b, i.x);
    items[t + 4].weights[t & 1] = -a.xy;
    items[t + 8].position.zx = abs(b.xy);
    items[t + 12].m[1] = c.xyz;
    items[t + 16].id -= 3;
    items[t + 20] = items[t + 24];
    items[t + 28].m._m10_m02 = a.zw;
    matrices[t] = float2x3(a, b.xy);
    matrices[t + 4][0][2] = 5;
    plain[t] = -a.x; plain[t + 4] = -abs(a.y); plain[t + 8] = saturate(a.z); plain[t + 12]++;
    float old = plain[t + 16]; plain[t + 16] = 1; PUT(old + plain[t + 16]);
    Item kept = items[t + 32]; items[t + 32].id = 77; PUT(kept.id);
END

//// booleans_in_buffers
struct Flags { bool one; bool3 three; };
StructuredBuffer<Flags> flags;
RWStructuredBuffer<bool2> written;
StructuredBuffer<bool2> zeros_and_ones;
MAIN
    PUT(!zeros_and_ones[t]);
    if (!zeros_and_ones[t + 4].y) PUT(u);
    PUT(zeros_and_ones[t + 8] ? a.xy : b.xy);
    PUT(flags[t].one + 1);
    PUT((float3)flags[t].three);
    PUT(!flags[t].three);
    PUT(flags[t].three && flags[t + 4].three);
    PUT(flags[t].three == flags[t + 4].three);
    written[t] = a.xy > 0;
    PUT(written[t + 4] * 3);
END

//// store_to_a_chosen_component_of_a_buffer
RWStructuredBuffer<float4> rows;
groupshared float4 row;
MAIN
    rows[t][t] = a.x;
    row[t] = a.y; SYNC
    PUT(row);
END

//// pack_matrix
#pragma pack_matrix(row_major)
typedef float3x2 M;
struct S { float2x3 m; column_major float2x3 c; M t; };
cbuffer C { float3x2 cm; S cs; M ct; };
StructuredBuffer<S> sb; StructuredBuffer<float2x3> mb; RWStructuredBuffer<float2x3> ob;
#pragma pack_matrix(column_major)
cbuffer D { float3x2 dm; M dt; };
MAIN
    PUT(float4(cm[t % 3], ct[t % 3]));
    PUT(cs.m[t & 1] + 2 * cs.c[t & 1] + cs.t[1].xyx);
    PUT(sb[t].m[t & 1] + 2 * sb[t].c[t & 1] + sb[t].t[1].xyx);
    PUT(mb[t][1]);
    PUT(float4(dm[t % 3], dt[t % 3]));
    ob[t] = float2x3(a.xyz, b.xyz);
END

//// static_in_cbuffer
cbuffer C { float x; static float y = 3; static const float z = 4; float w2; };
MAIN
    PUT(float4(x, y, z, w2));
END

//// globals_at_registers
float4 g0 : register(c2); float g1; float2 g2 : register(c0); float g3[2] : register(c4); float g4;
MAIN
    PUT(g0 + g1 + g2.xyxy + g3[t & 1] + g4);
END

//// packoffset_more
struct P { float x; float3 y; };
cbuffer C { float2 arr[2] : packoffset(c1); float after : packoffset(c2.z); P p : packoffset(c3); float2x2 m : packoffset(c5); bool f : packoffset(c0.w); };
MAIN
    PUT(float4(arr[t & 1], after, p.x) + float4(m[t & 1], p.y.z, f));
END

//// struct_with_double
struct D { float before; double d; float after; };
StructuredBuffer<D> ds;
MAIN
    PUT(float2(ds[t].before, ds[t].after));
END

//// uniform_parameter
RWStructuredBuffer<float> o;
[numthreads(4,1,1)] void main(uint t : SV_GroupIndex, uniform float k, uniform float2 v) { o[t] = k + v.y; }

//// majority_copies
struct A { row_major float2x3 m; }; struct B { column_major float2x3 m; };
float3 row(row_major float2x3 m) { return m[1]; }
void set(out row_major float2x3 m, float3 v) { m = float2x3(v, -v); }
MAIN
    A x = {a, b.xy}; B y = (B)x; PUT(y.m[1]);
    PUT(row(y.m));
    set(y.m, c.xyz); PUT(y.m[1] + y.m[0].zyx);
    float l[6] = (float[6])y.m; PUT(l[t + 1]);
    PUT(float4(x.m._m00_m10, y.m._12_23));
    row_major float2x3 rr[2] = {x.m, y.m}; PUT(rr[t & 1][t >> 1]);
    PUT(transpose(x.m)[t % 3]);
    PUT(asuint(float2x2(a))[1]);
    PUT(all(x.m == x.m));
END

//// swap_in_place
struct S { float2 p; float2 q; };
RWStructuredBuffer<float2x2> ms; RWStructuredBuffer<S> ss; groupshared float2x2 gm[4];
S flip(S s) { S r = {s.q, s.p}; return r; }
MAIN
    float2x2 m = a; m = transpose(m); PUT((float4)m);
    m = mul(m, m); PUT((float4)m);
    S s = {a}; s = flip(s); PUT((float4)s);
    ms[t] = transpose(ms[t]); ss[t] = flip(ss[t]);
    gm[t] = a; gm[t] = transpose(gm[t]); PUT((float4)gm[t]);
    m._m00_m11 = m._m11_m00; PUT((float4)m);
    m[0] = m[1].yx; m[1] = m._m00_m01; PUT((float4)m);
    row_major float2x2 r = b; r = (float2x2)((float4)r).wzyx; PUT((float4)r);
    ms[t + 4]._m00_m11 = ms[t + 4]._m11_m00;
    ms[t + 8][0] = ms[t + 8][0].yx;
END
