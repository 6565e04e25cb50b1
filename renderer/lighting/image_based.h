#pragma once

#include "renderer/image/pixels.h"

#include <string>

namespace frameproof {

/// The tables of image-based lighting, as the bytes that the GPU reads: four half floats for each texel.

inline constexpr int albedo_table_side = 32;

/// The share of uniform light that a lobe reflects, as half texels. N.V runs along a row and roughness down the
/// rows, each from 0 at the first texel to 1 at the last. A GGX lobe reflects red * F0 + green * F90; blue is sheen's.
/// Alpha is the share of sheen's fibres that are not masked at that angle.
std::string compute_albedo_table();

inline constexpr int radiance_side = 256;
inline constexpr int radiance_mips = 6;
inline constexpr int irradiance_side = 16;

/// The two cube maps of split-sum lighting (Karis), as half texels: the six faces of each radiance mip in turn, and
/// then those of the irradiance, which is divided by pi. Roughness r is at mip 5r(1.7 - 0.7r).
std::string prefilter_environment(const Pixels& image);

/// The image itself as half texels, for a skybox.
std::string to_half_texels(const Pixels& image);

} // namespace frameproof
