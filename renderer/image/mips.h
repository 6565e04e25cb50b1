#pragma once

#include "renderer/image/image.h"

namespace frameproof {

/// Every mip level below the image itself, down to 1x1. With `srgb`, colours are averaged in linear light.
std::vector<Image> smaller_mips(const Image& image, bool srgb);

} // namespace frameproof
