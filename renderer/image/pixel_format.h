#pragma once

#include "renderer/image/image.h"

#include <array>
#include <span>
#include <string_view>

namespace frameproof {

/// The values are DXGI_FORMAT's. Every row of pixel_formats() is one; only those that code refers to are named here.
enum class PixelFormat : uint8_t {
    rgba32f = 2,
    rgb32f = 6,
    rgba16f = 10,
    rgba16 = 11,
    rg32f = 16,
    rgba8 = 28,
    rgba8_srgb = 29,
    d32f = 40,
    r32f = 41,
    r32u = 42,
    r32i = 43
};

enum class NumberKind : uint8_t { floating, unorm, snorm, srgb, unsigned_integer, signed_integer };

struct FormatInfo {
    [[nodiscard]] bool is_integer() const { return kind >= NumberKind::unsigned_integer; }
    [[nodiscard]] bool is_depth() const { return typeless != 0; }
    /// Block-compressed and shared-exponent formats can only be sampled by a device.
    [[nodiscard]] bool is_compressed() const { return bits[0] == 0; }
    [[nodiscard]] size_t row_bytes(int width) const { return blocks(width) * bytes; }
    [[nodiscard]] size_t image_bytes(Size size) const { return row_bytes(size.width) * blocks(size.height); }
    [[nodiscard]] size_t blocks(int pixels) const {
        return (static_cast<size_t>(pixels) + block_side - 1) / block_side;
    }

    PixelFormat format;
    std::string_view name;
    NumberKind kind;
    uint8_t channels;
    uint8_t bytes;               // of a pixel, or of a block
    std::array<uint8_t, 4> bits; // of each channel, packed from the lowest bit
    uint8_t block_side = 1;
    bool blue_first = false;
    // A depth buffer that shaders read is created in one format and viewed in another.
    uint8_t typeless = 0;
    uint8_t sampled_as = 0;
};

std::span<const FormatInfo> pixel_formats();
/// By its DXGI_FORMAT number, or null.
const FormatInfo* find_format(uint32_t number);
const FormatInfo* find_format(std::string_view name);
/// Throws std::logic_error for a value that is in no row.
const FormatInfo& format_info(PixelFormat format);

} // namespace frameproof
