#pragma once

#include "golden/compare/kernels.h"
#include "golden/compare/picture_pair.h"

namespace frameproof {

/// The mean structural similarity of Wang et al. (2004): Rec. 601 luma, in 11x11 Gaussian windows of sigma 1.5. Only
/// whole windows count, unless the pictures are too small for one.
double measure_ssim(const PicturePair& pair, const Kernels& kernels);

} // namespace frameproof
