#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace frameproof {

/// As Deflate writes it: the first bit is the lowest.
struct HuffmanCode {
    uint16_t bits = 0;
    uint16_t length = 0;
};

/// A complete canonical code (RFC 1951, 3.2.2) for symbols that occur `counts` times, at most 15 bits long.
/// A symbol that never occurs gets no code, unless that would leave fewer than two.
std::vector<HuffmanCode> huffman_codes(std::span<const uint32_t> counts, unsigned longest);

} // namespace frameproof
