#pragma once

// Several floats that are worked on at once. This is compiled for more than one instruction set, so all of it has
// internal linkage and it uses no inline library function: the linker must have nothing to merge.

#ifdef __AVX2__
#include <immintrin.h>
#else
#include <math.h>
#include <stdint.h>
#include <string.h>
#endif

namespace frameproof {
namespace {

#ifdef __AVX2__

struct Lanes {
    static constexpr int count = 8;

    Lanes(__m256 vector) : all(vector) {}
    Lanes(float value = 0) : all(_mm256_set1_ps(value)) {}
    static Lanes load(const float* from) { return _mm256_loadu_ps(from); }
    void store(float* to) const { _mm256_storeu_ps(to, all); }

    __m256 all;
};

// clang-format off
inline Lanes operator+(Lanes a, Lanes b) { return _mm256_add_ps(a.all, b.all); }
inline Lanes operator-(Lanes a, Lanes b) { return _mm256_sub_ps(a.all, b.all); }
inline Lanes operator*(Lanes a, Lanes b) { return _mm256_mul_ps(a.all, b.all); }
inline Lanes operator/(Lanes a, Lanes b) { return _mm256_div_ps(a.all, b.all); }
inline Lanes multiply_add(Lanes a, Lanes b, Lanes c) { return _mm256_fmadd_ps(a.all, b.all, c.all); }
inline Lanes lesser(Lanes a, Lanes b) { return _mm256_min_ps(a.all, b.all); }
inline Lanes greater(Lanes a, Lanes b) { return _mm256_max_ps(a.all, b.all); }
inline Lanes square_root(Lanes a) { return _mm256_sqrt_ps(a.all); }
inline Lanes truncated(Lanes a) { return _mm256_cvtepi32_ps(_mm256_cvttps_epi32(a.all)); }
inline Lanes bits_as_number(Lanes a) { return _mm256_cvtepi32_ps(_mm256_castps_si256(a.all)); }
inline Lanes number_as_bits(Lanes a) { return _mm256_castsi256_ps(_mm256_cvttps_epi32(a.all)); }
// clang-format on

inline Lanes where_less(Lanes a, Lanes b, Lanes then, Lanes otherwise) {
    return _mm256_blendv_ps(otherwise.all, then.all, _mm256_cmp_ps(a.all, b.all, _CMP_LT_OQ));
}

#else

struct Lanes {
    static constexpr int count = 4;

    Lanes(float value = 0) : all{value, value, value, value} {}
    template <class Function>
    static Lanes each(Function lane) {
        Lanes result;
        for (int i = 0; i < count; ++i) result.all[i] = lane(i);
        return result;
    }
    static Lanes load(const float* from) {
        return each([&](int i) { return from[i]; });
    }
    void store(float* to) const { memcpy(to, all, sizeof all); }
    float operator[](int i) const { return all[i]; }

    float all[count];
};

template <class To, class From>
To same_bits(From from) {
    To to;
    memcpy(&to, &from, sizeof to);
    return to;
}

// clang-format off
inline Lanes operator+(Lanes a, Lanes b) { return Lanes::each([&](int i) { return a[i] + b[i]; }); }
inline Lanes operator-(Lanes a, Lanes b) { return Lanes::each([&](int i) { return a[i] - b[i]; }); }
inline Lanes operator*(Lanes a, Lanes b) { return Lanes::each([&](int i) { return a[i] * b[i]; }); }
inline Lanes operator/(Lanes a, Lanes b) { return Lanes::each([&](int i) { return a[i] / b[i]; }); }
inline Lanes multiply_add(Lanes a, Lanes b, Lanes c) { return a * b + c; }
inline Lanes lesser(Lanes a, Lanes b) { return Lanes::each([&](int i) { return a[i] < b[i] ? a[i] : b[i]; }); }
inline Lanes greater(Lanes a, Lanes b) { return Lanes::each([&](int i) { return a[i] > b[i] ? a[i] : b[i]; }); }
inline Lanes square_root(Lanes a) { return Lanes::each([&](int i) { return sqrtf(a[i]); }); }
inline Lanes truncated(Lanes a) { return Lanes::each([&](int i) { return float(int32_t(a[i])); }); }
inline Lanes bits_as_number(Lanes a) { return Lanes::each([&](int i) { return float(same_bits<int32_t>(a[i])); }); }
inline Lanes number_as_bits(Lanes a) { return Lanes::each([&](int i) { return same_bits<float>(int32_t(a[i])); }); }
// clang-format on

inline Lanes where_less(Lanes a, Lanes b, Lanes then, Lanes otherwise) {
    return Lanes::each([&](int i) { return a[i] < b[i] ? then[i] : otherwise[i]; });
}

#endif

inline Lanes absolute(Lanes a) {
    return greater(a, 0.0F - a);
}

inline Lanes length(Lanes x, Lanes y) {
    return square_root(multiply_add(x, x, y * y));
}

/// 2 to the power of a whole number, given with the bias of 127 that a float stores.
inline Lanes power_of_two(Lanes biased) {
    return number_as_bits(biased * 0x1p23F);
}

/// For a base from 2^-100 to 2^100 and an exponent from 0 to 1, to about one part in a million.
inline Lanes power(Lanes base, Lanes exponent) {
    // base = 2^n * m, with m between 0.75 and 1.5; then log m = 2 artanh((m - 1) / (m + 1)), by its series.
    const Lanes biased = truncated(multiply_add(bits_as_number(base), 0x1p-23F, 0.5F));
    const Lanes scale = power_of_two(biased);
    const Lanes s = (base - scale) / (base + scale);
    const Lanes s2 = s * s;
    const Lanes artanh = s * multiply_add(s2, multiply_add(s2, multiply_add(s2, 1 / 7.0F, 1 / 5.0F), 1 / 3.0F), 1.0F);
    const Lanes logarithm = exponent * multiply_add(artanh, 2.885390082F, biased - 127.0F);

    // The nearest whole power of two, times the series of exp for the rest.
    const Lanes whole = truncated(logarithm + 127.5F);
    const Lanes rest = (logarithm - (whole - 127.0F)) * 0.693147181F;
    constexpr float terms[] = {1 / 120.0F, 1 / 24.0F, 1 / 6.0F, 1 / 2.0F, 1, 1};
    Lanes series = 1 / 720.0F;
    for (const float term : terms) series = multiply_add(series, rest, term);
    return series * power_of_two(whole);
}

} // namespace
} // namespace frameproof
