#pragma once

#include <string>

namespace frameproof {

inline constexpr int albedo_table_side = 32;

/// The share of uniform light that a lobe reflects, as half texels. N.V runs along a row and roughness down the
/// rows, each from 0 at the first texel to 1 at the last. A GGX lobe reflects red * F0 + green * F90; blue is sheen's.
/// Alpha is the share of sheen's fibres that are not masked at that angle.
std::string compute_albedo_table();

} // namespace frameproof
