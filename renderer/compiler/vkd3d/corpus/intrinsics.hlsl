// Each intrinsic, on values known at run time and on CONSTANT_INPUTS, which the compiler folds.
#include "prelude.hlsli"

//// rounding
MAIN
    PUT(floor(a));
    PUT(ceil(a));
    PUT(round(float_inputs[t] * 2));
    PUT(round(a * 1.1));
    PUT(trunc(a));
    PUT(frac(a));
    PUT(fmod(a, abs(b) + 1));
    PUT(fmod(a, -2));
    PUT(a % (abs(b) + 1));
    PUT(a % -2);
    float4 whole; PUT(modf(a, whole));
    PUT(whole);
    float4 exponent; PUT(frexp(a, exponent));
    PUT(exponent);
    PUT(ldexp(a, i % 4));
    PUT(floor(i) / 2);
    PUT(frac(i));
    PUT(round(float4(0.4, 1.5, -2.5, 2.6)));
    PUT(float4(floor(-1.5), ceil(-1.5), trunc(-1.5), frac(-1.25)));
    PUT(float4(fmod(-7.5, 2), fmod(7.5, -2), -7.5 % 2, 7.5 % -2));
END

//// signs_and_ranges
MAIN
    PUT(abs(a));
    PUT(abs(i));
    PUT(abs(u - w));
    PUT(sign(a));
    PUT(sign(i));
    PUT(sign(u - w));
    PUT(sign(a) / 2);
    PUT(min(a, i));
    PUT(max(i, j));
    PUT(max(i, u));
    PUT(min(i, 5u));
    PUT(min(u - w, 5));
    PUT(clamp(a, b, c));
    PUT(clamp(i, -3, 7));
    PUT(clamp(u - w, 3, 7));
    PUT(clamp(i, 0.5, 7));
    PUT(saturate(a));
    PUT(saturate(-a));
    PUT(-saturate(a));
    PUT(saturate(i) / 2);
    PUT(step(a, b));
    PUT(step(i, j) / 2);
    PUT(step(u, w));
    PUT(smoothstep(-9, b, a));
    PUT(lerp(a, b, c));
    PUT(lerp(u, w, 0.25));
    PUT(lerp(i, j, 2));
    PUT(mad(a, b, c));
    PUT(mad(i, j, -i));
    PUT(mad(u, w, 3));
    PUT(-abs(a) * abs(-b));
    PUT((int4)max(a > 0, b > 0));
END

//// exponentials
MAIN
    float4 p = abs(a) + 0.25;
    PUT(exp(a));
    PUT(exp2(a));
    PUT(log(p));
    PUT(log2(p));
    PUT(log10(p));
    PUT(pow(p, b / 4));
    PUT(sqrt(p));
    PUT(rsqrt(p));
    PUT(rcp(p));
    PUT(sqrt(u));
    PUT(rcp(u + 1));
    PUT(exp2(u % 8));
    PUT(pow(2, u % 8));
    PUT(float4(exp(1.5), exp2(-1.5), log(3), log2(10)));
    PUT(float4(pow(2, 0.5), sqrt(2), rsqrt(3), rcp(3.0)));
END

//// powers_of_negative_numbers
MAIN
    PUT(pow(a, 2));
    PUT(pow(a, 3));
    PUT(pow(a, 1));
    PUT(pow(a, 4.0));
    PUT(pow(a, 5));
    PUT(pow(a, 6));
    PUT(pow(a, 7));
    PUT(pow(a, 8));
    PUT(pow(a, 16));
    PUT(pow(a.x, 2));
    PUT(pow(a.x, 5));
    PUT(pow(a * 0, 0));
    PUT(pow(a, 0));
    PUT(pow(a, -1));
    PUT(pow(a, -2));
    PUT(pow(a, 0.5));
    PUT(pow(a, 2.5));
    PUT(pow(a, w % 2 + 2));
END

//// trigonometry
MAIN
    PUT(sin(a));
    PUT(cos(a));
    PUT(tan(a / 8));
    float4 s, k; sincos(a, s, k); PUT(s);
    PUT(k);
    PUT(asin(a / 8));
    PUT(acos(a / 8));
    PUT(atan(a));
    PUT(atan2(a, b));
    PUT(atan2(uint_inputs[t] >> 8, b));
    PUT(atan2(a, uint_inputs[t] >> 8));
    PUT(sinh(a));
    PUT(cosh(a));
    PUT(tanh(a));
    PUT(degrees(a));
    PUT(radians(i));
    PUT(float4(sin(1), cos(2), atan2(-1, -2), acos(-0.5)));
END

//// tanh_of_large_numbers
MAIN
    PUT(tanh(a * 8));
    PUT(tanh(a * 100));
END

//// geometry
MAIN
    PUT(dot(a, b));
    PUT(dot(a.xyz, b.yzw));
    PUT(dot(a.xy, 2));
    PUT(dot(a.x, b.y));
    PUT(dot(i, j));
    PUT(dot(u.xyz, w.xyz));
    PUT(dot(a, i));
    PUT((int)dot(a > 0, 1));
    PUT((int)dot(a > 0, b > 0));
    PUT(cross(a.xyz, b.xyz));
    PUT(cross(u.xyz, w.xyz));
    PUT(length(a));
    PUT(length(a.x));
    PUT(length(i.xy));
    PUT(distance(a.xyz, b.xyz));
    PUT(distance(u.xy, w.xy));
    PUT(normalize(a + 0.125));
    PUT(normalize(a.x + 0.125));
    PUT(reflect(a.xyz, b.xyz));
    PUT(refract(normalize(a.xyz + 0.1), normalize(b.xyz + 0.1), 1.3));
    PUT(refract(normalize(a.xy + 0.1), normalize(b.xy + 0.1), 0.7));
    PUT(faceforward(a, b, c));
    PUT(lit(a.x, a.y, abs(a.z)));
    PUT(dst(a, b));
    PUT(D3DCOLORtoUBYTE4(abs(a) / 8) / 2);
END

//// bits
MAIN
    uint4 h = u * 0x9E3779B9 + w;
    PUT(countbits(h));
    PUT(countbits(i));
    PUT(firstbithigh(h));
    PUT(firstbithigh(u & 4));
    PUT(firstbithigh(i));
    PUT(firstbitlow(h));
    PUT(firstbitlow(i & 12));
    PUT(firstbitlow(u & 4) / 2);
    PUT(firstbithigh(i & 4) / 2);
    PUT(reversebits(h));
    PUT(reversebits(i));
    PUT(asuint(a));
    PUT(asint(-a - 0.125));
    PUT(asuint(abs(a)) >> 3);
    PUT(asint(i) >> 1);
    PUT(asint(h) >> 7);
    PUT(asuint(i) >> 7);
    PUT(asfloat(asuint(a) ^ 0x80000000));
    PUT(asfloat(-i + 0x3F800000));
    PUT(-asfloat(u << 18 | 0x3F000000));
    PUT(asuint(asfloat(-i & 0x4FFFFFFF | 0x30000000)));
    PUT(f32tof16(a));
    PUT(f32tof16(-a - 0.125));
    PUT(f16tof32(u << 8));
    PUT(f16tof32(-i & 0xBFFF));
    PUT(uint4(countbits(0xF0F1u), firstbithigh(0x1234u), firstbitlow(0x1230u), firstbithigh(-77)));
    PUT(uint4(firstbithigh(0u), firstbitlow(0u), reversebits(6u), f32tof16(1.5)));
    PUT(float2(f16tof32(0xC100), asfloat(0x40490FDB)));
END

//// logic
MAIN
    PUT(all(a));
    PUT(any(i & 3));
    PUT(all(a > -6));
    PUT(any(a.x));
    PUT(any(float2x2(a) > 6));
    PUT(all(u & 6));
    PUT(any(a / 64));
    PUT(all(uint2(0x10000, 0x10000) + (u.xy & 0)));
    PUT(any(int2(i.x, -i.x)));
END

//// special_values
MAIN
    float4 s = asfloat(uint4(0x7FC00000, 0x7F800000, 0xFF800000, 0) | (t >> 8));
    PUT(isnan(s));
    PUT(isinf(s));
    PUT(isfinite(s));
    PUT(s < 1);
    PUT(s >= 1);
    PUT(s != a);
    PUT(!(s < 1));
    PUT(!(s >= 1));
    PUT(s <= a);
    PUT(saturate(s));
    PUT(min(s, a));
    PUT(max(a, s));
    PUT(clamp(s, 0, 2));
    PUT(sign(s));
    PUT(step(s, a));
    PUT((int4)s);
    PUT((uint4)s);
    PUT((bool4)s);
    PUT(1 / s);
    PUT(s < a ? i : 2);
END

//// matrices
MAIN
    float4x4 m = float4x4(a, b, c, i);
    float2x3 r = float2x3(a.xyz, b.xyz);
    PUT(mul(m, a));
    PUT(mul(a, m));
    PUT(mul(r, c.xyz));
    PUT(mul(c.xy, r));
    PUT(mul(m, m)[2]);
    PUT(mul(transpose(r), r)[t % 3]);
    PUT(mul(2, r)[1]);
    PUT(mul(a, b));
    PUT(mul(a.x, b));
    PUT(mul((float3x3)m, a.xyz));
    PUT(mul(int2x2(i), j.xy));
    PUT(determinant(m));
    PUT(determinant((float3x3)m));
    PUT(determinant(float2x2(a)));
    PUT(determinant(uint2x2(u)));
    PUT((m * m)[1]);
    PUT((m - 1)[t]);
    PUT(abs(r)[1]);
    PUT(lerp(r, 2 * r, 0.5)[0]);
    PUT(max(r, 0)[1]);
    PUT((r > 0 ? r : -1)[1]);
    PUT(mul(float1x4(a), float4x1(b))[0][0]);
END
