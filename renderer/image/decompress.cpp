#include "renderer/image/convert.h"

#include <bcdec.h>
#include <glm/gtc/packing.hpp>

#include <algorithm>
#include <cstring>

namespace frameproof {
namespace {

/// Writes a block's texels with no padding: halves for BC6H, floats for a shared exponent, and otherwise bytes.
void decode_block(const FormatInfo& info, const char* from, void* to) {
    alignas(8) std::array<uint8_t, 16> block{};
    std::memcpy(block.data(), from, info.bytes);
    if (info.block_side == 1) {
        glm::uint32 word = 0;
        std::memcpy(&word, from, sizeof word);
        const glm::vec3 color = glm::unpackF3x9_E1x5(word);
        return void(std::memcpy(to, &color, sizeof color));
    }
    const char number = info.name[2];
    if (number == '6') return bcdec_bc6h_half(block.data(), to, 4 * 3, info.name.ends_with("signed") ? 1 : 0);
    // bcdec knows only unsigned BC4 and BC5. With 128 added to their endpoints, signed ones interpolate alike.
    const bool is_signed = info.kind == NumberKind::snorm;
    if (is_signed)
        for (const size_t endpoint : {0, 1, 8, 9}) block[endpoint] ^= 0x80;
    constexpr decltype(&bcdec_bc1) decoders[] = {bcdec_bc1, bcdec_bc2, bcdec_bc3, bcdec_bc4,
                                                 bcdec_bc5, nullptr,   bcdec_bc7};
    decoders[number - '1'](block.data(), to, 4 * info.channels);
    if (is_signed)
        for (uint8_t& level : std::span(static_cast<uint8_t*>(to), 16 * info.channels)) level ^= 0x80;
}

} // namespace

Pixels decompress(PixelFormat format, Size size, int layers, std::string_view bytes) {
    const FormatInfo& info = format_info(format);
    const int side = info.block_side;
    Pixels pixels{.size = {size.width, size.height * layers}};
    const NumberType type = side == 1                           ? NumberType::float32
                            : info.kind == NumberKind::floating ? NumberType::float16
                                                                : NumberType::unorm8;
    for (const char name : std::string_view("RGBA", info.channels)) pixels.channels.push_back({{name}, type});
    const size_t stride = pixels.element_bytes();
    pixels.bytes.resize(pixels.count() * stride);
    alignas(8) std::array<char, 96> texels{};
    for (int layer = 0; layer < layers; ++layer)
        for (int top = 0; top < size.height; top += side)
            for (int left = 0; left < size.width; left += side, bytes.remove_prefix(info.bytes)) {
                decode_block(info, bytes.data(), texels.data());
                for (int y = 0; y < std::min(side, size.height - top); ++y)
                    std::memcpy(&pixels.bytes[(Size{size.width, layer * size.height + top + y}.area() + left) * stride],
                                &texels[y * side * stride], std::min(side, size.width - left) * stride);
            }
    if (info.kind != NumberKind::snorm) return pixels;
    return make_pixels(find_format(info.channels == 1 ? "r8_snorm" : "rg8_snorm")->format, pixels.size,
                       std::move(pixels.bytes));
}

} // namespace frameproof
