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

void halve_rows(const Rgba8* upper, const Rgba8* lower, int width, std::span<Rgba8> half, const LevelTables& tables) {
    const auto half_width = static_cast<int>(half.size());
    for (int x = 0; x < half_width; ++x) {
        const auto [left, right] = sources_of(x, width, half_width);
        const Rgba8& a = upper[left];
        const Rgba8& b = upper[right];
        const Rgba8& c = lower[left];
        const Rgba8& d = lower[right];
        const auto mean = [&](uint8_t Rgba8::*channel) {
            const auto& decode = tables.decode;
            return tables
                .encode[(2U + decode[a.*channel] + decode[b.*channel] + decode[c.*channel] + decode[d.*channel]) / 4];
        };
        half[x] = {mean(&Rgba8::r), mean(&Rgba8::g), mean(&Rgba8::b),
                   static_cast<uint8_t>((2 + a.a + b.a + c.a + d.a) / 4)};
    }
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

MipChain::MipChain(Size size, bool srgb, BandSink sink) : srgb_(srgb), sink_(std::move(sink)) {
    levels_.reserve(mip_count(size));
    for (int mip = 0; mip < mip_count(size); ++mip) {
        const Size level = mip_size(size, mip);
        levels_.push_back({level, Image({level.width, std::min(level.height, band_rows)})});
    }
}

void MipChain::add(std::span<const Rgba8> row) {
    static const LevelTables srgb_tables(true);
    static const LevelTables data_tables(false);
    std::ranges::copy(row, levels_[0].row(levels_[0].rows));
    for (size_t mip = 0;; ++mip) {
        Level& level = levels_[mip];
        const int y = level.rows++;
        if (const int top = y - y % band_rows; level.rows == top + band_rows || level.rows == level.size.height) {
            PixelView band(level.band);
            band.size.height = level.rows - top;
            sink_(static_cast<int>(mip), top, band);
        }
        if (mip + 1 == levels_.size()) return;
        Level& next = levels_[mip + 1];
        const auto [upper, lower] = sources_of(next.rows, level.size.height, next.size.height);
        if (next.rows == next.size.height || lower != y) return;
        halve_rows(level.row(upper), level.row(lower), level.size.width,
                   {next.row(next.rows), static_cast<size_t>(next.size.width)}, srgb_ ? srgb_tables : data_tables);
    }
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
