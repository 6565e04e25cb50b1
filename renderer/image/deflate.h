#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace frameproof {

/// A zlib stream, made for speed rather than size. Safe on any thread.
std::string zlib_compress(std::string_view bytes);
/// How many of `bytes` the stream fills. None when it is damaged or does not fit.
[[nodiscard]] std::optional<size_t> zlib_decompress(std::string_view stream, std::span<char> bytes);

} // namespace frameproof
