#pragma once

#include <cstddef>
#include <cstdint>

namespace frameproof {

/// The rows that FLIP filters from one picture.
enum FlipRow { flip_y, flip_cx, flip_cz_wide, flip_cz_narrow, flip_edge_x, flip_edge_y, flip_point_x, flip_point_y };
inline constexpr int flip_row_count = 8;

/// Of test minus reference, over at most 1024 pixels.
struct ErrorSums {
    int differing_pixels;
    int max_error;
    int64_t squared_error;
    int signed_error[4];
    int faint_error[4]; // the same, with each pixel's clamped to `faint`
};

/// What is forgiven in a channel of halves or floats, and what is needed to count their ULPs in a double.
struct FloatLimits {
    double absolute;
    double relative;
    double steps;
    int dropped_bits; // of a double's mantissa
    double least_normal;
    double least_step;
};

/// If a value is not finite, neither is `squared_error`, and the rest means nothing.
struct FloatSums {
    int differing;
    double max_absolute;
    double max_relative;
    double max_steps;
    double squared_error;
};

/// The inner loops of the comparison. Those of FLIP and SSIM work on whole blocks, so rows need room up to the next
/// multiple of one.
struct Kernels {
    static constexpr int block = 32;
    static constexpr int wrong_mark = 256;

    /// out[x] is the sum over k of taps[k] * (in[x + k * step] + mirror * in[x - k * step]); taps[0] counts once.
    void (*convolve)(const float* in, ptrdiff_t step, const float* taps, int radius, float mirror, float* out,
                     int count);
    /// FLIP's error from the filtered rows of both pictures, which lie `pitch` apart in the order of FlipRow.
    void (*flip_error)(const float* reference, const float* test, ptrdiff_t pitch, float* out, int count);
    /// A pixel is a word of four channels, with red in its lowest bits. `errors` gets the pixel_error() of each.
    ErrorSums (*sum_errors8)(const uint32_t* reference, const uint32_t* test, int count, bool alpha_is_data, int faint,
                             int* errors);
    ErrorSums (*sum_errors16)(const uint64_t* reference, const uint64_t* test, int count, bool alpha_is_data, int faint,
                              int* errors);
    /// `count` is a multiple of 8. `marks` gets 0 for an equal one, or else its relative
    /// error from 1 to 254, plus `wrong_mark` unless it is forgiven.
    FloatSums (*sum_float_errors)(const double* expected, const double* found, int count, FloatLimits limits,
                                  int* marks);
};

Kernels portable_kernels();
/// The best that this processor can run.
Kernels fastest_kernels();

} // namespace frameproof
