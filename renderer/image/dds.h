#pragma once

#include "renderer/image/texture_data.h"

namespace frameproof {

inline constexpr std::string_view dds_signature = "DDS ";

/// A DDS file with a legacy or a DX10 header: any format of the table, with mips, arrays, cubes and volumes. Its
/// texels are not decoded. `name` is for messages. Throws InputError.
TextureData decode_dds(std::string_view bytes, std::string_view name);

} // namespace frameproof
