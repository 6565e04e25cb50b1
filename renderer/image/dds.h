#pragma once

#include "renderer/image/pixels.h"
#include "renderer/image/texture_data.h"

namespace frameproof {

inline constexpr std::string_view dds_signature = "DDS ";

/// These read a DDS file with a legacy or a DX10 header. `name` is for messages. They throw InputError.

/// For a device, with its mips, as an array, a cube or a volume. Only formats that the table lacks are expanded.
TextureData decode_dds(std::string_view bytes, std::string_view name);
/// Of the largest mip level, with each layer below the one before.
Size dds_size(std::string_view bytes, std::string_view name);
Pixels decode_dds_numbers(std::string_view bytes, std::string_view name);
/// A flat texture of unorms or snorms as a material's map. One channel is grey, and two are a normal's X and Y.
Image decode_dds_image(std::string_view bytes, std::string_view name);

} // namespace frameproof
