// On x86-64 this file is compiled a second time, for AVX2. The linker must find nothing to merge between the two, so it
// calls no inline function, such as std::min, whose name does not depend on the instruction set.
#include "golden/compare/kernels.h"

#include <xsimd/xsimd.hpp>

#include <bit>

namespace frameproof {
namespace {

using Floats = xsimd::batch<float>;
using Doubles = xsimd::batch<double>;
constexpr int lanes = Floats::size;

Floats multiply_add(Floats a, Floats b, Floats c) {
    return fma(a, b, c);
}

Floats length(Floats x, Floats y) {
    return sqrt(fma(x, x, y * y));
}

/// For a base that is not negative. 0 gives 0, even to the power of 0.
Floats power(Floats base, Floats exponent) {
    const Floats least(1e-20F);
    return select(base < least, Floats(0), exp(exponent * log(max(base, least))));
}

void convolve(const float* in, ptrdiff_t step, const float* taps, int radius, float mirror, float* out, int count) {
    constexpr int chains = Kernels::block / lanes < 4 ? 2 : 4; // independent sums hide the latency of each addition
    for (int x = 0; x < count; x += chains * lanes) {
        Floats sums[chains];
        for (int i = 0; i < chains; ++i) sums[i] = Floats::load_unaligned(in + x + i * lanes) * taps[0];
        for (int k = 1; k <= radius; ++k)
            for (int i = 0; i < chains; ++i) {
                const float* centre = in + x + i * lanes;
                const Floats both = multiply_add(Floats::load_unaligned(centre - k * step), mirror,
                                                 Floats::load_unaligned(centre + k * step));
                sums[i] = multiply_add(both, taps[k], sums[i]);
            }
        for (int i = 0; i < chains; ++i) sums[i].store_unaligned(out + x + i * lanes);
    }
}

/// CIELAB, with a* and b* scaled by lightness for the Hunt effect.
struct HuntLab {
    Floats l, a, b;
};

HuntLab hunt_lab(Floats red, Floats green, Floats blue) {
    const auto curve = [&](float from_red, float from_green, float from_blue) {
        constexpr float knee = 216.0F / 24389;
        const Floats t = multiply_add(red, from_red, multiply_add(green, from_green, blue * from_blue));
        return select(t < knee, multiply_add(t, 841.0F / 108, 4.0F / 29), cbrt(t));
    };
    // Linear sRGB to XYZ, relative to the white point.
    const Floats x = curve(0.4338954F, 0.3762424F, 0.1898622F);
    const Floats y = curve(0.2126368F, 0.7151830F, 0.0721802F);
    const Floats z = curve(0.0177524F, 0.1094656F, 0.8727819F);
    const Floats lightness = multiply_add(y, 116.0F, -16.0F);
    return {lightness, lightness * (x - y) * 5.0F, lightness * (y - z) * 2.0F};
}

/// The HyAB distance, raised to FLIP's power of 0.7.
Floats color_distance(const HuntLab& one, const HuntLab& other) {
    return power(abs(one.l - other.l) + length(one.a - other.a, one.b - other.b), 0.7F);
}

struct FlipView {
    HuntLab color;
    Floats edge, point;
};

FlipView flip_view(const float* rows, ptrdiff_t pitch) {
    const auto row = [&](FlipRow which) { return Floats::load_unaligned(rows + which * pitch); };
    const Floats y = row(flip_y);
    const Floats x = y + row(flip_cx);
    const Floats z = y - row(flip_cz_wide) - row(flip_cz_narrow);
    const auto channel = [&](float from_x, float from_y, float from_z) {
        return clip(multiply_add(x, from_x, multiply_add(y, from_y, z * from_z)), Floats(0), Floats(1));
    };
    return {hunt_lab(channel(3.0803420F, -1.5373990F, -0.5429430F), channel(-0.9211784F, 1.8759300F, 0.0452484F),
                     channel(0.0528813F, -0.2040112F, 1.1511299F)),
            length(row(flip_edge_x), row(flip_edge_y)), length(row(flip_point_x), row(flip_point_y))};
}

void flip_error(const float* reference, const float* test, ptrdiff_t pitch, float* out, int count) {
    // The first 40% of the distance from green to blue, the largest there is, takes 95% of the scale.
    const Floats largest = color_distance(hunt_lab(0.0F, 1.0F, 0.0F), hunt_lab(0.0F, 0.0F, 1.0F));
    const Floats knee = largest * 0.4F;
    const Floats steep = 0.95F / knee;
    const Floats gentle = 0.05F / (largest - knee);
    for (int x = 0; x < count; x += lanes) {
        const FlipView one = flip_view(reference + x, pitch);
        const FlipView other = flip_view(test + x, pitch);
        const Floats distance = color_distance(one.color, other.color);
        const Floats color = min(distance * steep, multiply_add(distance - knee, gentle, 0.95F));
        const Floats change = max(abs(one.edge - other.edge), abs(one.point - other.point));
        const Floats feature = min(sqrt(change * 0.70710678F), Floats(1));
        power(color, 1.0F - feature).store_unaligned(out + x);
    }
}

/// It has no branch, so that the compiler vectorises it.
template <class Word, class Sum>
ErrorSums sum_errors(const Word* reference, const Word* test, int count, bool alpha_is_data, int faint, int* errors) {
    constexpr int bits = 2 * sizeof(Word);
    constexpr uint32_t opaque = (1U << bits) - 1;
    const auto least = [](auto a, auto b) { return a < b ? a : b; };
    const auto most = [](auto a, auto b) { return a > b ? a : b; };
    const uint32_t least_opacity = alpha_is_data ? opaque : 0;
    ErrorSums sums{};
    Sum squared = 0;
    for (int i = 0; i < count; ++i) {
        const auto level = [](Word pixel, int c) { return static_cast<uint32_t>(pixel >> bits * c & opaque); };
        const uint32_t opacity = most(least(level(reference[i], 3), level(test[i], 3)), least_opacity);
        int largest = 0;
        for (int c = 0; c < 4; ++c) {
            const auto change = static_cast<int>(level(test[i], c) - level(reference[i], c));
            // Scaled by the opacity and rounded up; x / opaque is (x + 1 + (x >> bits)) >> bits.
            const uint32_t scaled = static_cast<uint32_t>(most(change, -change)) * opacity + opaque - 1;
            const int size = c == 3 ? most(change, -change) : static_cast<int>((scaled + 1 + (scaled >> bits)) >> bits);
            const int error = change < 0 ? -size : size;
            largest = most(largest, size);
            squared += Sum{size} * size;
            sums.signed_error[c] += error;
            sums.faint_error[c] += least(most(error, -faint), faint);
        }
        errors[i] = largest;
        sums.differing_pixels += largest > 0 ? 1 : 0;
        sums.max_error = most(sums.max_error, largest);
    }
    sums.squared_error = squared;
    return sums;
}

/// ValueTolerance::steps_from_zero, with the value's sign.
Doubles signed_steps(Doubles value, const FloatLimits& limits) {
    using Words = xsimd::batch<uint64_t>;
    const auto bits_of = [](Doubles number) { return std::bit_cast<Words>(number); };
    const Doubles size = abs(value);
    const Words rebiased = bits_of(size) - bits_of(limits.least_normal / 2);
    const Words half = (rebiased >> limits.dropped_bits & Words(1)) + ((uint64_t{1} << (limits.dropped_bits - 1)) - 1);
    const Doubles whole(0x1p52); // its mantissa counts ones
    const Doubles normal = std::bit_cast<Doubles>((rebiased + half) >> limits.dropped_bits) | whole;
    const Doubles denormal = size * (1 / limits.least_step) + whole;
    return (select(size < limits.least_normal, denormal, normal) - whole) | bitofsign(value);
}

FloatSums sum_float_errors(const double* expected, const double* found, int count, FloatLimits limits, int* marks) {
    constexpr int width = Doubles::size;
    const Doubles zero(0);
    const Doubles one(1);
    Doubles differing = zero, squares = zero, max_absolute = zero, max_relative = zero, max_steps = zero;
    for (int i = 0; i < count; i += width) {
        const Doubles before = Doubles::load_unaligned(expected + i);
        const Doubles after = Doubles::load_unaligned(found + i);
        const Doubles size = abs(before);
        const Doubles error = abs(after - before);
        const Doubles relative = error / size;
        const Doubles steps = abs(signed_steps(after, limits) - signed_steps(before, limits));
        const auto is_wrong = (error > max(size * limits.relative, Doubles(limits.absolute))) & (steps > limits.steps);
        const Doubles level = select(error > zero, select(relative < one, relative, one) * 253 + one, zero);
        (level + select(is_wrong, Doubles(Kernels::wrong_mark), zero)).store_unaligned(marks + i);
        differing += select(error > zero, one, zero);
        squares += error * error;
        max_absolute = max(max_absolute, error);
        max_relative = max(max_relative, select(size > zero, relative, zero));
        max_steps = max(max_steps, steps);
    }
    const auto reduce = [](Doubles batch, bool adds) {
        double each[width];
        batch.store_unaligned(each);
        double all = 0;
        for (const double lane : each) all = adds ? all + lane : lane > all ? lane : all;
        return all;
    };
    return {static_cast<int>(reduce(differing, true)), reduce(max_absolute, false), reduce(max_relative, false),
            reduce(max_steps, false), reduce(squares, true)};
}

constexpr Kernels kernels{convolve, flip_error, sum_errors<uint32_t, int>, sum_errors<uint64_t, int64_t>,
                          sum_float_errors};

} // namespace

Kernels avx2_kernels();

#ifdef FRAMEPROOF_AVX2_BUILD
Kernels avx2_kernels() {
    return kernels;
}
#else
Kernels portable_kernels() {
    return kernels;
}

Kernels fastest_kernels() {
#ifdef FRAMEPROOF_HAS_AVX2_BUILD
    if (xsimd::available_architectures().fma3_avx2) return avx2_kernels();
#endif
    return kernels;
}
#endif

} // namespace frameproof
