#pragma once

#include "renderer/image/number_array.h"

namespace frameproof {

/// In all of these, `name` is for messages, and a broken or oversized image throws InputError.

/// The size that an image's header declares, if it is within the limits.
Size image_size(std::string_view bytes, std::string_view name);
/// PNG, JPEG, WebP, BMP, TGA, KTX2 or DDS, in 8 bits.
Image decode_image(std::string_view bytes, std::string_view name);
/// Radiance .hdr or EXR, as light: RGB in float32, finite and not negative.
Pixels decode_environment(std::string_view bytes, std::string_view name);

// The single formats. png.h, exr.h, dds.h and npy.h have more.

Size png_size(std::string_view bytes, std::string_view name);
/// RGBA, in unorm16 if the file has 16 bits.
Pixels decode_png_numbers(std::string_view bytes, std::string_view name);
bool is_16_bit_png(std::string_view bytes);
Size webp_size(std::string_view bytes, std::string_view name);
Image decode_webp(std::string_view bytes, std::string_view name);
Size ktx2_size(std::string_view bytes, std::string_view name);
Image decode_ktx2(std::string_view bytes, std::string_view name);
Size hdr_size(std::string_view bytes, std::string_view name);
Pixels decode_hdr(std::string_view bytes, std::string_view name);
/// JPEG, BMP and TGA, and a PNG whose chunks have been checked.
Size stb_size(std::string_view bytes, std::string_view name);
Image decode_with_stb(std::string_view bytes, std::string_view name);
Pixels decode_16_bits_with_stb(std::string_view bytes, std::string_view name);

/// For decoders: a header's size, if it is within the limits.
Size checked_image_size(int64_t width, int64_t height, std::string_view name);
[[noreturn]] void refuse_image(std::string_view name, std::string_view cause);

} // namespace frameproof
