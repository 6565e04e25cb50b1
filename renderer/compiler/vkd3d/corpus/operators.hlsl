// Operators, conversions and literals, on values known at run time and on CONSTANT_INPUTS.
#include "prelude.hlsli"

//// integers
MAIN
    int4 d = j | 1;
    PUT(i / d);
    PUT(i % d);
    PUT(i / 4);
    PUT(i % 4);
    PUT(i / -3);
    PUT(i % -3);
    PUT(u / (w + 1));
    PUT(u % (w + 1));
    PUT(i / 3u);
    PUT(i % 5u);
    PUT(u / (w & 1));
    PUT(u % (w & 1));
    PUT(i >> 2);
    PUT(i >> u);
    PUT(i >> 1u);
    PUT((u - w) >> 3);
    PUT((u - w) >> (i & 7));
    PUT(i << w);
    PUT((uint4)(1 << u));
    PUT((int4)((1 << u) >> 1));
    PUT((int4)(-8 >> (u & 3)));
    PUT(~i ^ j & u | w);
    PUT(-u);
    PUT(-i * -j - -i);
    PUT(u * 0x9E3779B9u * w);
    PUT(i < u);
    PUT(i < 3u);
    PUT(u > -1);
    PUT(u - w < 5);
END

//// folded_integers
MAIN
    PUT(int4(-7 / 2, -7 % 2, 7 / -2, 7 % -2));
    PUT(int4(-8 >> 1, 1 << 33, 0x80000000 >> 4, 0xFFFFFFFF / 2));
    PUT(uint4(~0u >> 1, 3u - 5u, 010, 0x7FFFFFFF + 1));
    PUT(bool4(-1 < 1u, 0xFFFFFFFF > 0, 4294967295 > 0, -1 < 0x1));
    PUT(float4(0xFFFFFFFF, 3000000000, 0x80000000, -2147483648));
    PUT(float4(1 / 2, 1 / 2.0, 7 % 4 / 2, 1e3));
    PUT(int4((int)-1.75, (uint)3.99, (int)3e9, (uint)-2.5));
    PUT(int4((bool)0.25, true + true, -true, !3));
END

//// large_literals
MAIN
    PUT(a * 0xFFFFFFFF);
    PUT(u / 4294967295.0);
    PUT(a / 4294967295);
    PUT(u < 0x80000000);
    PUT(i < 0x80000000);
    PUT((i & 0xFF000000) >> 24);
    PUT((u * 0x1234567 & 0xFF000000) >> 24);
    PUT((uint4)(0xF0000000 >> u));
    PUT((i | 0x80000000) / 16);
    PUT(float(u.x * 2654435761) / 0xffffffff);
    PUT(a * (1 << 31));
    PUT((float4)((i & 0xFF) - 300));
    PUT((float4)(i / 010));
    PUT(a * -2147483648);
END

//// subtraction_of_unsigned
static const uint size = 4;
struct Pair { float f; uint n; };
uint twice(uint x) { return 2 * x; }
MAIN
    PUT(1.5 - u);
    PUT(a - size);
    PUT(a - 1u);
    PUT(u - a);
    PUT(i - u);
    PUT((0 - u) / 2);
    PUT((float4)-u);
    PUT(a + -u);
    PUT(a - (u - w));
    PUT(a - -u);
    float4 v = a; v -= u; PUT(v);
    Pair p = {a.x, u.x}; PUT(p.f - p.n / 2 - twice(p.n));
    PUT(a - (b > 0));
    PUT(i - (b > 0));
    PUT(u - (b > 0));
    PUT((a > 0) - (b > 0));
    PUT(-(b > 0));
    v = a; v += -u; PUT(v);
    PUT(a.x - u);
    PUT(a - u.x);
END

//// conversions
MAIN
    PUT((int4)a);
    PUT((uint4)a);
    PUT((int4)-a);
    PUT((uint4)abs(a));
    PUT((float4)i);
    PUT((float4)-i);
    PUT((float4)abs(i));
    PUT((float4)(u - w));
    PUT((float4)(int4)(u - w));
    PUT((bool4)a);
    PUT((float4)(a > 0));
    PUT((int4)(bool4)i);
    PUT((float4)(int4)a);
    PUT((float4)(i * 16777217));
    PUT((half4)a * (half)0.5);
    int2 texel = u.xy; float2 uv = u.xy * 0.125; bool set = u.x; PUT(float4(texel, uv) + set);
    PUT(float3(int(a.x), uint(a.y + 8), bool(a.z)));
    PUT((float2)a);
    PUT((int3)a.x);
    PUT(a.x ? i : b);
    PUT(a > 0 ? i : u);
    PUT((float4)(a > 0 ? 1 : 0.5));
    PUT((float4)((a > 0 ? 1 : 2) / 2));
END

//// booleans
MAIN
    bool4 p = a > 0, q = i & 4;
    PUT(p && q);
    PUT(p || !q);
    PUT(p == q);
    PUT(p != q);
    PUT(p < q);
    PUT(p >= q);
    PUT(p + q);
    PUT(p * a);
    PUT(p & q);
    PUT(p | q);
    PUT(p ^ q);
    PUT(p << 3);
    PUT(p & 2);
    PUT(p * q * 3);
    PUT(p == 1);
    PUT(p == i);
    PUT(!a);
    PUT(a && i);
    PUT(p ? q : !q);
    p.x = p.x + q.y; p.y = p.y & 2; p.z = p.z | i.x; PUT(p);
    PUT(asuint((float4)q));
END

//// assignments
MAIN
    int4 k = i; k += a; PUT(k);
    k = i; k *= 0.75; PUT(k);
    k = i; k /= 2.5; PUT(k);
    k = i; k /= 2u; PUT(k);
    k = i; k %= 5; k <<= 2; k >>= 1; k |= 8; k &= ~2; k ^= j; PUT(k);
    uint4 n = u; n -= 0.5; PUT(n);
    n = u; n >>= i & 3; PUT(n);
    float4 v = a; v.zx = b.xy; PUT(v);
    v.wzyx = v; PUT(v);
    v.yw += v.xz; PUT(v);
    v.zyx.xz = c.xy; PUT(v);
    v.xy = v.zw = b.yx; PUT(v);
    v.yz = 3; PUT(v);
    PUT(v++);
    PUT(--v);
    v.z++; --v.x; PUT(v);
    PUT((v.x = 2, v.y += v.x, v));
    float f = k.x = a.y; PUT(f);
    v[2] = 7; v[1] += 2; PUT(v);
    PUT(v[t]);
    PUT(v.wzyx[t]);
    PUT(a.x.xxx + 1.5.xxx + (2).xxx);
    PUT((v = a).yx);
END

//// matrix_elements
MAIN
    float3x4 m = float3x4(a, b, c);
    row_major float3x4 r = m;
    PUT(m._m01_m12_m23);
    PUT(r._11_32);
    PUT(m[t % 3]);
    PUT(r[t % 3][3 - t]);
    PUT(m[t % 3][3 - t]);
    m[1] = i; r[2].yx = j.xy; PUT(m[1] + r[2]);
    m._m20_m03 = b.zw; m[2][1] = 5; PUT(m[2] + m[0]);
    m[0].zx += a.xy; PUT(m[0]);
    PUT((float4)(float2x2)m);
    PUT(((float2x2)a)[1]);
    float2x3 n = {a, b.xy}; PUT(n[1]);
    int2x3 k = n; PUT(k[1]);
    PUT(float4(n._m00_m11, n[0].zy));
    m *= 2; m += m; m++; PUT(m[2]);
    PUT(((float3x3)1)[2]);
END

//// aggregates
struct Inner { int n; float2 v; bool on; };
struct Outer { float f; Inner inner[2]; uint2x2 m; };
MAIN
    Outer o = {a.x, i.x, a.yz, b.x, i.y, b.zw, 0, u};
    PUT(float4(o.inner[1].v, o.inner[0].on, o.m[1].x));
    Outer zero = (Outer)0, ones = (Outer)1.5;
    PUT(float4(zero.inner[1].n, ones.inner[0].n, ones.inner[1].v.y, ones.inner[0].on));
    PUT((float4)o.inner[0]);
    Inner from_vector = (Inner)c; PUT(float4(from_vector.n, from_vector.v, from_vector.on));
    float list[4] = (float[4])a; PUT(list[t]);
    float2 pairs[2] = (float2[2])list; PUT(pairs[t & 1]);
    float open[] = {a, i.xy}; PUT(open[t + 2]);
    PUT(o.inner[t & 1].v);
END

//// minimum_precision
MAIN
    min16float4 h = a; PUT((float4)(h * 2 + 1));
    min16int4 k = i; PUT((int4)(k * 3 - 1));
    min16uint4 n = u; PUT((uint4)(n * 3 >> 1));
    PUT(a - n);
    PUT((float4)n);
END

//// order_of_side_effects
static int calls = 0;
int next() { return ++calls; }
MAIN
    PUT(int3(next(), next(), next()));
    PUT(next() * 10 - next());
    bool both = t > 1 && next() > 0; PUT(calls + both);
    int chosen = t > 1 ? next() : next() * 2; PUT(int2(chosen, calls));
    int list[4] = {0, 0, 0, 0}; int k = 0; list[k++] = 5; list[k++] += 6; PUT(int4(list[0], list[1], list[2], k));
    k = i.x; int sum = k++ + 10; PUT(int2(sum, k));
END
