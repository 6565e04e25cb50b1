#pragma once

#include "golden/compare/kernels.h"
#include "golden/compare/picture_pair.h"

namespace frameproof {

inline constexpr double fewest_pixels_per_degree = 10;
inline constexpr double most_pixels_per_degree = 500;

/// LDR-FLIP, after Andersson et al., "FLIP: A Difference Evaluator for Alternating Images" (2020).
FlipError measure_flip(const PicturePair& pair, double pixels_per_degree, const Kernels& kernels);

} // namespace frameproof
