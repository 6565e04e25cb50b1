#pragma once

#include "renderer/image/pixels.h"

#include <string_view>

namespace frameproof {

/// These go with png.h's decode_png. `name` is for messages, and a broken or oversized PNG throws InputError.

Size png_size(std::string_view bytes, std::string_view name);
/// The bits of a sample: 1, 2, 4, 8 or 16.
int png_bit_depth(std::string_view bytes, std::string_view name);
/// Any PNG as PixelFormat::rgba16, with nothing lost. Shallower samples are scaled, so 255 becomes 65535.
Pixels decode_png16(std::string_view bytes, std::string_view name);

} // namespace frameproof
