#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace frameproof {

/// Decompresses a zlib stream into `bytes`, and returns how many it filled. None when it is damaged or does not fit.
std::optional<size_t> zlib_inflate(std::string_view stream, std::span<char> bytes);

} // namespace frameproof
