#include "renderer/image/texture_data.h"

#include "renderer/image/color.h"
#include "renderer/image/convert.h"
#include "renderer/image/decode.h"
#include "renderer/image/exr.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace frameproof {
namespace {

/// Levels as integers that can be summed, and back.
struct LevelTables {
    static constexpr uint32_t top = 16383;

    explicit LevelTables(bool srgb) {
        for (uint32_t level = 0; level < 256; ++level) {
            const float value = srgb ? from_srgb8(static_cast<uint8_t>(level)) : static_cast<float>(level) / 255;
            decode[level] = static_cast<uint16_t>(std::lround(value * top));
        }
        uint32_t level = 0;
        for (uint32_t value = 0; value <= top; ++value) {
            if (level < 255 && 2 * value >= uint32_t{decode[level]} + decode[level + 1]) ++level;
            encode[value] = static_cast<uint8_t>(level);
        }
    }

    std::array<uint16_t, 256> decode{};
    std::array<uint8_t, top + 1> encode{};
};

/// The two texels nearest to the centre of a texel of the next level. On an odd side they are not always 2n and 2n+1.
std::pair<int, int> sources_of(int texel, int side, int half) {
    if (side == 2 * half) return {2 * texel, 2 * texel + 1};
    const int first = ((2 * texel + 1) * side - half) / (2 * half);
    return {first, std::min(first + 1, side - 1)};
}

Image halve(const Image& image, const LevelTables& tables) {
    Image half(mip_size(image.size, 1));
    for (int y = 0; y < half.size.height; ++y) {
        const auto [top, bottom] = sources_of(y, image.size.height, half.size.height);
        const Rgba8* upper = &image.at(0, top);
        const Rgba8* lower = &image.at(0, bottom);
        Rgba8* row = &half.at(0, y);
        for (int x = 0; x < half.size.width; ++x) {
            const auto [left, right] = sources_of(x, image.size.width, half.size.width);
            const std::array block{upper[left], upper[right], lower[left], lower[right]};
            const auto mean = [&](uint8_t Rgba8::*channel) {
                uint32_t sum = 2;
                for (const Rgba8& texel : block) sum += tables.decode[texel.*channel];
                return tables.encode[sum / 4];
            };
            const auto alpha = static_cast<uint8_t>((block[0].a + block[1].a + block[2].a + block[3].a + 2) / 4);
            row[x] = {mean(&Rgba8::r), mean(&Rgba8::g), mean(&Rgba8::b), alpha};
        }
    }
    return half;
}

/// Of RGBA in float32.
Pixels next_mip(const Pixels& level) {
    const std::span<const float> rgba = level.floats();
    const Size size = level.size;
    const Size half = mip_size(size, 1);
    std::vector<float> means;
    means.reserve(4 * half.area());
    for (int y = 0; y < half.height; ++y) {
        const auto [top, bottom] = sources_of(y, size.height, half.height);
        for (int x = 0; x < half.width; ++x) {
            const auto [left, right] = sources_of(x, size.width, half.width);
            for (size_t channel = 0; channel < 4; ++channel) {
                const auto quarter = [&](size_t column, size_t row) {
                    return rgba[4 * (row * size.width + column) + channel] / 4;
                };
                means.push_back(quarter(left, top) + quarter(right, top) + quarter(left, bottom) +
                                quarter(right, bottom));
            }
        }
    }
    return float_pixels(half, means);
}

} // namespace

std::vector<Image> smaller_mips(const Image& image, bool srgb) {
    static const LevelTables srgb_tables(true);
    static const LevelTables data_tables(false);
    std::vector<Image> mips;
    for (const Image* last = &image; last->size.area() > 1; last = &mips.back())
        mips.push_back(halve(*last, srgb ? srgb_tables : data_tables));
    return mips;
}

bool is_float_image(std::string_view bytes) {
    return bytes.starts_with(exr_signature) || bytes.starts_with("#?");
}

TextureData decode_float_texture(std::string_view bytes, std::string_view name) {
    Pixels level = bytes.starts_with(exr_signature) ? decode_exr(bytes, name) : decode_hdr(bytes, name);
    level = convert(level, rgba_sources(level, NumberType::float32));
    TextureData texture{PixelFormat::rgba32f, level.size, TextureShape::flat, 1, mip_count(level.size), level.bytes};
    for (int mip = 1; mip < texture.mips; ++mip) texture.bytes += (level = next_mip(level)).bytes;
    return texture;
}

} // namespace frameproof
