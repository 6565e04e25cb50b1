#pragma once

#include "golden/compare/kernels.h"
#include "golden/compare/picture_pair.h"

namespace frameproof {

inline constexpr double fewest_pixels_per_degree = 10;
inline constexpr double most_pixels_per_degree = 500;

/// LDR-FLIP, after Andersson et al., "FLIP: A Difference Evaluator for Alternating Images" (2020).
FlipError measure_flip(const PicturePair& pair, double pixels_per_degree, const Kernels& kernels);

/// Black for no error, white for the largest, as NVIDIA's tool writes it in grey.
Image draw_flip_map(const FlipError& error, Size size);

/// The mean structural similarity of Wang et al. (2004): Rec. 601 luma, in 11x11 Gaussian windows of sigma 1.5. Only
/// whole windows count, unless the pictures are too small for one.
double measure_ssim(const PicturePair& pair, const Kernels& kernels);

} // namespace frameproof
