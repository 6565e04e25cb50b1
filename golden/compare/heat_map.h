#pragma once

#include "golden/compare/differences.h"

namespace frameproof {

/// The colour of a pixel that is 1 to 255 levels off.
Rgba8 heat_color(size_t error, bool is_wrong);
/// The colour of one that is equal or ignored.
Rgba8 heat_background(Rgba8 reference, bool is_ignored, int x, int y);
inline constexpr Rgba8 not_finite_color{255, 0, 255, 255};
/// Whether a pixel of a heat map marks something that fails.
inline bool is_wrong_color(Rgba8 color) {
    return color.r >= 200;
}

/// The reference in dim grey, with forgiven differences in blue, and what fails from red (faint) through yellow to
/// white (strong). Ignored pixels are hatched.
Image draw_heat_map(const PicturePair& pair, const Differences& differences, const Tolerance& tolerance);

} // namespace frameproof
