#pragma once

// The functions of Kernels, included once for each instruction set. The rules at the top of lanes.h hold here too.

#include "golden/compare/kernels.h"
#include "golden/compare/lanes.h"

namespace frameproof {
namespace {

inline void convolve(const float* in, ptrdiff_t step, const float* taps, int radius, float mirror, float* out,
                     int count) {
    constexpr int chains = 4; // independent sums, to hide the latency of each addition
    static_assert(Kernels::block % (chains * Lanes::count) == 0);
    for (int x = 0; x < count; x += chains * Lanes::count) {
        Lanes sums[chains];
        for (int i = 0; i < chains; ++i) sums[i] = Lanes::load(in + x + i * Lanes::count) * taps[0];
        for (int k = 1; k <= radius; ++k)
            for (int i = 0; i < chains; ++i) {
                const float* centre = in + x + i * Lanes::count;
                const Lanes both = multiply_add(Lanes::load(centre - k * step), mirror, Lanes::load(centre + k * step));
                sums[i] = multiply_add(both, taps[k], sums[i]);
            }
        for (int i = 0; i < chains; ++i) sums[i].store(out + x + i * Lanes::count);
    }
}

/// CIELAB, with a* and b* scaled by lightness for the Hunt effect.
struct HuntLab {
    Lanes l, a, b;
};

inline HuntLab hunt_lab(Lanes red, Lanes green, Lanes blue) {
    const auto curve = [&](float from_red, float from_green, float from_blue) {
        constexpr float knee = 216.0F / 24389;
        const Lanes t = multiply_add(red, from_red, multiply_add(green, from_green, blue * from_blue));
        return where_less(t, knee, multiply_add(t, 841.0F / 108, 4.0F / 29), power(greater(t, knee), 1 / 3.0F));
    };
    // Linear sRGB to XYZ, relative to the white point.
    const Lanes x = curve(0.4338954F, 0.3762424F, 0.1898622F);
    const Lanes y = curve(0.2126368F, 0.7151830F, 0.0721802F);
    const Lanes z = curve(0.0177524F, 0.1094656F, 0.8727819F);
    const Lanes lightness = multiply_add(y, 116.0F, -16.0F);
    return {lightness, lightness * (x - y) * 5.0F, lightness * (y - z) * 2.0F};
}

/// The HyAB distance, raised to FLIP's power of 0.7.
inline Lanes color_distance(const HuntLab& one, const HuntLab& other) {
    const Lanes distance = absolute(one.l - other.l) + length(one.a - other.a, one.b - other.b);
    return where_less(distance, 1e-20F, 0.0F, power(greater(distance, 1e-20F), 0.7F));
}

struct FlipView {
    HuntLab color;
    Lanes edge, point;
};

inline FlipView flip_view(const float* rows, ptrdiff_t pitch) {
    const auto row = [&](FlipRow which) { return Lanes::load(rows + which * pitch); };
    const Lanes y = row(flip_y);
    const Lanes x = y + row(flip_cx);
    const Lanes z = y - row(flip_cz_wide) - row(flip_cz_narrow);
    const auto channel = [&](float from_x, float from_y, float from_z) {
        return lesser(greater(multiply_add(x, from_x, multiply_add(y, from_y, z * from_z)), 0.0F), 1.0F);
    };
    return {hunt_lab(channel(3.0803420F, -1.5373990F, -0.5429430F), channel(-0.9211784F, 1.8759300F, 0.0452484F),
                     channel(0.0528813F, -0.2040112F, 1.1511299F)),
            length(row(flip_edge_x), row(flip_edge_y)), length(row(flip_point_x), row(flip_point_y))};
}

inline void flip_error(const float* reference, const float* test, ptrdiff_t pitch, float* out, int count) {
    // The first 40% of the distance from green to blue, the largest there is, takes 95% of the scale.
    const Lanes largest = color_distance(hunt_lab(0.0F, 1.0F, 0.0F), hunt_lab(0.0F, 0.0F, 1.0F));
    const Lanes knee = largest * 0.4F;
    const Lanes steep = 0.95F / knee;
    const Lanes gentle = 0.05F / (largest - knee);
    for (int x = 0; x < count; x += Lanes::count) {
        const FlipView one = flip_view(reference + x, pitch);
        const FlipView other = flip_view(test + x, pitch);
        const Lanes distance = color_distance(one.color, other.color);
        const Lanes color = lesser(distance * steep, multiply_add(distance - knee, gentle, 0.95F));
        const Lanes change = greater(absolute(one.edge - other.edge), absolute(one.point - other.point));
        const Lanes feature = lesser(square_root(change * 0.70710678F), 1.0F);
        where_less(color, 1e-20F, 0.0F, power(greater(color, 1e-20F), 1.0F - feature)).store(out + x);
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
        sums.hidden_pixels += reference[i] != test[i] ? 1 : 0;
        sums.max_error = most(sums.max_error, largest);
    }
    sums.hidden_pixels -= sums.differing_pixels;
    sums.squared_error = squared;
    return sums;
}

} // namespace
} // namespace frameproof
