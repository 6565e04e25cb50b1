#pragma once

#include "renderer/image/pixels.h"

#include <string>

namespace frameproof {

inline constexpr int radiance_side = 256;
inline constexpr int radiance_mips = 6;
inline constexpr int irradiance_side = 16;

/// The two cube maps of split-sum lighting (Karis), as half texels: the six faces of each radiance mip in turn, and
/// then those of the irradiance, which is divided by pi. Roughness r is at mip 5r(1.7 - 0.7r).
std::string prefilter_environment(const Pixels& image);

/// The image itself as half texels, for a skybox.
std::string to_half_texels(const Pixels& image);

} // namespace frameproof
