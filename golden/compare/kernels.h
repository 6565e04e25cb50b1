#pragma once

#include <cstddef>

namespace frameproof {

/// The rows that FLIP filters from one picture.
enum FlipRow { flip_y, flip_cx, flip_cz_wide, flip_cz_narrow, flip_edge_x, flip_edge_y, flip_point_x, flip_point_y };
inline constexpr int flip_row_count = 8;

/// The inner loops of FLIP and SSIM. Each works on whole blocks, so rows need room up to the next multiple of one.
struct Kernels {
    static constexpr int block = 32;

    /// out[x] is the sum over k of taps[k] * (in[x + k * step] + mirror * in[x - k * step]); taps[0] counts once.
    void (*convolve)(const float* in, ptrdiff_t step, const float* taps, int radius, float mirror, float* out,
                     int count);
    /// FLIP's error from the filtered rows of both pictures, which lie `pitch` apart in the order of FlipRow.
    void (*flip_error)(const float* reference, const float* test, ptrdiff_t pitch, float* out, int count);
};

Kernels portable_kernels();
/// The same as portable_kernels() in a build for a processor family that has no AVX2.
Kernels avx2_kernels();
/// The best that this processor can run.
Kernels fastest_kernels();

} // namespace frameproof
