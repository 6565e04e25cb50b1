#pragma once

#include "renderer/image/image.h"

#include <filesystem>
#include <string>
#include <string_view>

namespace frameproof {

/// The bytes of an 8-bit PNG, without an alpha channel when every pixel is opaque. Safe on any thread.
std::string encode_png(const PixelView& view);

/// Any PNG, reduced to 8 bits. `name` is for messages. Throws InputError.
Image decode_png(std::string_view bytes, std::string_view name);

Image read_png(const std::filesystem::path& path);
/// Replaces the file atomically. Throws OutputError.
void write_png(const std::filesystem::path& path, const PixelView& view);

} // namespace frameproof
