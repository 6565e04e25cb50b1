#pragma once

#include "renderer/image/pixels.h"

#include <optional>

namespace frameproof {

inline constexpr std::string_view exr_signature = "\x76\x2F\x31\x01";

/// A ZIP-compressed scan line file. Halves, floats and unsigned integers keep their type, and the rest become floats.
/// `record` is text for the header's "frameproof" attribute. Throws InputError, with the cause alone, for a buffer and
/// for an integer that EXR cannot hold.
std::string encode_exr(const Pixels& picture, std::string_view record = {});

/// In these, `name` is for messages, and a broken, oversized or unsupported file throws InputError.

/// From the headers alone.
Size exr_size(std::string_view bytes, std::string_view name);
/// Every channel of every part, layer by layer and in RGBA order. The picture covers both the display window and the
/// data window, with zeros where there is no data.
Pixels decode_exr_channels(std::string_view bytes, std::string_view name);
/// The display window of the first layer, for a texture: RGBA, in halves if the file has those, or else in floats. A
/// single channel is grey.
Pixels decode_exr(std::string_view bytes, std::string_view name);
std::optional<std::string> find_exr_record(std::string_view bytes, std::string_view name);

} // namespace frameproof
