#include "renderer/core/hash.h"

#include "renderer/core/format.h"

#include <cstring>

namespace frameproof {
namespace {

/// The finaliser of SplitMix64.
uint64_t splitmix64_mix(uint64_t value) {
    value = (value ^ (value >> 30)) * 0xBF58476D1CE4E5B9;
    value = (value ^ (value >> 27)) * 0x94D049BB133111EB;
    return value ^ (value >> 31);
}

} // namespace

uint64_t hash_bytes(std::string_view bytes, uint64_t seed) {
    uint64_t hash = splitmix64_mix(seed + 0x9E3779B97F4A7C15 + bytes.size());
    uint64_t word = 0;
    for (; bytes.size() >= sizeof word; bytes.remove_prefix(sizeof word)) {
        std::memcpy(&word, bytes.data(), sizeof word);
        hash = splitmix64_mix(hash ^ word);
    }
    word = 0;
    for (const char byte : bytes) word = word << 8 | static_cast<uint8_t>(byte);
    return splitmix64_mix(hash ^ word);
}

std::string hash_text(uint64_t hash) {
    return format_text("{:016x}", hash);
}

} // namespace frameproof
