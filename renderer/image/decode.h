#pragma once

#include "renderer/image/image.h"

#include <string_view>

namespace frameproof {

/// Linear RGB, three floats a pixel, top row first.
struct HdrImage {
    Size size;
    std::vector<float> rgb;
};

/// In these, `name` is for messages, and a broken or oversized image throws InputError.

/// The size that an image's header declares, if it is within the limits and the file is long enough to hold it.
Size image_size(std::string_view bytes, std::string_view name);
/// PNG, JPEG, WebP, BMP or TGA.
Image decode_image(std::string_view bytes, std::string_view name);
/// Radiance .hdr.
HdrImage decode_hdr(std::string_view bytes, std::string_view name);
Size hdr_size(std::string_view bytes, std::string_view name);
/// Radiance .hdr or EXR, as light: finite and not negative.
HdrImage decode_environment(std::string_view bytes, std::string_view name);

/// For decoders: a header's size, if it is within the limits.
Size checked_image_size(int64_t width, int64_t height, std::string_view name);
[[noreturn]] void refuse_image(std::string_view name, std::string_view cause);

} // namespace frameproof
