// Spellings, special values, and the limits of types.
#include "prelude.hlsli"

//// literals
MAIN
    PUT(float4(1.f, .5, 1e-2f, 2.5h));
    PUT(float4(1E+2, 5.F, 0x1F, 017));
    PUT(int4(5L, 6u, 7U, 8ul));
    PUT((float4)(i * 5L));
    PUT((float4)(i * 0x5L));
    PUT((float4)(i * 5ul));
    PUT(a * 3000000000);
    PUT(a * 3000000000u);
    PUT(a / 4294967296.0);
    PUT(float4(3000000000, 4294967295, 2147483648, 1));
    float f = 4294967295; PUT(f);
    PUT((float)4294967295);
    PUT(u.x / (float)0xffffffff);
END

//// type_spellings
typedef vector<int, 3> I3; typedef float Row[2];
Row twice(Row r) { Row o = {r[0] * 2, r[1] * 2}; return o; }
MAIN
    matrix<float, 2, 3> m = {a, b.xy}; I3 k = i.xyz; dword d = i.x; unsigned int n = i.y; vector v = a; matrix w4 = {a, b, c, a};
    PUT(m[1] + k + v.wzy + w4[2].xyz);
    PUT(uint2(d, n) >> 1);
    Row r = {a.xy}; PUT(twice(r)[t & 1]);
    float1 one = a.x; float1x1 oo = one; PUT(one.x + oo._m00);
    float1x3 rw = a.xyz; float3x1 cl = b.xyz; PUT((float3)rw + (float3)cl);
    PUT(mul(cl, rw)[1]);
END

//// ternaries
struct S { float2 v; int n; };
MAIN
    S x = {a.xy, i.x}, y = {b.xy, j.x};
    float2x2 m = a, n = b;
    PUT((t & 1 ? m : n)[1]);
    PUT((m > n ? m : 0)[1]);
    PUT(a.xy > 0 ? a.z : b.w);
    PUT(t ? t > 1 ? a : b : c);
    PUT(a.x > 0 ? a.xy : b.x);
    PUT(a.x ? u.x : i.x);
    PUT((float)(t > 1 ? -1 : u.x));
END

//// truncation
MAIN
    float4x4 m = float4x4(a, b, c, i);
    PUT(mul(a.xyz, m));
    PUT(mul(m, a.xy));
    PUT(mul((float3x4)m, (float3x3)m)[1]);
    float3 v = a + b.xyz; PUT(v);
    PUT(dot(a, b.xy));
    PUT(lerp(a, b.xyz, c.x));
    PUT(cross(a, b));
    float2x2 s = m; PUT(s[1]);
    float x = m; PUT(x);
    PUT((m + (float2x3)m)[1]);
    PUT(float2x2(a) * b);
    PUT(distance(a, b.xyz));
    PUT(min(a, b.xy));
END

//// special_arithmetic
MAIN
    float4 s = asfloat(uint4(0x7FC00000, 0x7F800000, 0xFF800000, 0x80000000) | (u >> 8));
    PUT(s * 0);
    PUT(s - s);
    PUT(s == s);
    PUT(s != s);
    PUT(asuint(s + 0) >> 31);
    PUT(lerp(a, s, 0));
    PUT(lerp(s, a, 1));
    PUT(step(0.5, s));
    PUT(s > 0 ? s : 0);
    PUT(smoothstep(0, 1, s));
    PUT(frac(s));
    PUT(any(s.x));
    PUT(normalize(a * (u >> 8)));
    PUT(1 / (a * (u >> 8)));
    PUT(pow(u >> 8, u >> 8));
    PUT(pow(u >> 8, abs(a) + 1));
    PUT(fmod(a, u >> 8));
    PUT(smoothstep(2, -2, b));
    PUT(smoothstep(0.5, 0.5, a));
    PUT(asin(a));
    PUT(sqrt(a));
    PUT(ldexp(a, b));
    PUT(lit(a.x, u.x >> 8, u.y >> 8));
    float4 e; PUT(frexp(u >> 8, e));
    PUT(e);
    PUT(isnan(s * 2 + a));
END

//// int_edges
MAIN
    int4 m = int4(0x80000000, 0x7FFFFFFF, -1, 0) + (int4)(u >> 8);
    PUT(abs(m));
    PUT(m / -1);
    PUT(m / j);
    PUT(m % (j | 1));
    PUT(i / (int4)(u >> 8));
    PUT(i % (int4)(u >> 8));
    PUT(-m);
    PUT(m >> 32);
    PUT(m << 32);
    PUT((uint4)m >> 33);
    PUT(sign(m));
    PUT((float4)(uint4)m);
    PUT(f32tof16(a * 20000));
    PUT(f32tof16(a / 3));
    PUT(f32tof16(1.0 / 3) + f32tof16(0.1));
    PUT((uint4)(a * 1e9));
    PUT((int4)(a * 1e9));
    PUT(min(m, 0) + max(0, m));
    PUT(clamp(i, 5, -5));
    PUT(countbits(m));
END

//// precise
MAIN
    precise float4 x = (a + 1e8) - 1e8; PUT(x);
    precise float4 big = b * 16777216; precise float4 y = (big + a) - big; PUT(y);
END
