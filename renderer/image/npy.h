#pragma once

#include "renderer/image/pixels.h"

#include <optional>

namespace frameproof {

inline constexpr std::string_view npy_signature = "\x93NUMPY";

/// NumPy's format. A picture is (height, width, channels) and a buffer (elements, fields), without the last axis when
/// that would be 1. Fields of several types make a structured array. Unorms are stored as their integers.
/// `record` is one line of text, which goes into a comment in the header.
std::string encode_npy(const Pixels& array, std::string_view record = {});

/// In these, `name` is for messages, and a broken or unsupported file throws InputError.

/// One axis is a buffer, two are a picture of one channel, and the last of three or more is the channels.
Pixels decode_npy(std::string_view bytes, std::string_view name);
std::optional<std::string> find_npy_record(std::string_view bytes, std::string_view name);

} // namespace frameproof
