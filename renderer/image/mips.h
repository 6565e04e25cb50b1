#pragma once

#include "renderer/image/image.h"

#include <span>

namespace frameproof {

/// Every mip level below the image itself, down to 1x1. With `srgb`, colours are averaged in linear light.
std::vector<Image> smaller_mips(const Image& image, bool srgb);
/// The level below one of four floats a texel.
std::vector<float> next_mip(std::span<const float> rgba, Size size);

} // namespace frameproof
