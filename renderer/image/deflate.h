#pragma once

#include <span>
#include <string>
#include <string_view>

namespace frameproof {

/// A zlib stream, made for speed rather than size. Safe on any thread.
std::string zlib_compress(std::string_view bytes);
/// Whether the stream is sound and fills `bytes` exactly.
[[nodiscard]] bool zlib_decompress(std::string_view stream, std::span<char> bytes);

} // namespace frameproof
