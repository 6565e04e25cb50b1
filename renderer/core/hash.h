#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace frameproof {

/// A quick 64-bit hash that is the same on every platform and in every release. Not cryptographic.
uint64_t hash_bytes(std::string_view bytes, uint64_t seed = 0);
/// Sixteen hexadecimal digits, as goldens, results and the cache store a hash.
std::string hash_text(uint64_t hash);

} // namespace frameproof
