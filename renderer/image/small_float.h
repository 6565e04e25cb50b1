#pragma once

#include <bit>
#include <cstdint>

namespace frameproof {

/// The value of a half, or of an unsigned 11- or 10-bit float. All have five bits of exponent.
inline float small_float(uint32_t code, int bits) {
    const int mantissa_bits = bits == 16 ? 10 : bits - 5;
    const uint32_t magnitude = (code & 0x7FFF) << (23 - mantissa_bits);
    constexpr uint32_t infinity = 0x1F << 23;
    // Scaling moves the exponent's bias from 15 to 127, and normalises denormals.
    const float value = magnitude >= infinity ? std::bit_cast<float>(magnitude | 0x7F800000)
                                              : std::bit_cast<float>(magnitude) * 0x1p112F;
    return (code & 0x8000) != 0 ? -value : value;
}

} // namespace frameproof
