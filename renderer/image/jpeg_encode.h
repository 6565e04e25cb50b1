#pragma once

#include "renderer/image/image.h"

#include <string>

namespace frameproof {

/// The bytes of a baseline JPEG. `quality` is from 1 to 100; above 90, colour keeps its full resolution. Safe on any
/// thread. Throws InputError, with the cause alone, when a pixel is not opaque.
std::string encode_jpeg(const PixelView& view, int quality);

} // namespace frameproof
