#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace frameproof {

/// A zlib stream, made on all cores, for speed rather than size. Its bytes are the same on every machine.
std::string zlib_compress(std::string_view bytes);
/// How many of `bytes` the stream fills. None when it is damaged or does not fit.
[[nodiscard]] std::optional<size_t> zlib_decompress(std::string_view stream, std::span<char> bytes);

} // namespace frameproof
