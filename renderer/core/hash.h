#pragma once

#include <cstdint>
#include <string_view>

namespace frameproof {

/// A quick 64-bit hash that is the same on every platform and in every release. Not cryptographic.
uint64_t hash_bytes(std::string_view bytes, uint64_t seed = 0);

} // namespace frameproof
