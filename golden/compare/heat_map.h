#pragma once

#include "golden/compare/differences.h"

namespace frameproof {

/// The reference in dim grey, with forgiven differences in blue, and what fails from red (faint) through yellow to
/// white (strong). Ignored pixels are hatched.
Image draw_heat_map(const PicturePair& pair, const Differences& differences, const Tolerance& tolerance);

} // namespace frameproof
