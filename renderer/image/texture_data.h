#pragma once

#include "renderer/image/pixel_format.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <string>

namespace frameproof {

enum class TextureShape : uint8_t { flat, array, cube, volume, line };

/// The number of levels in a full mip chain.
inline int mip_count(Size size, int depth = 1) {
    // NOLINTNEXTLINE(readability-redundant-casting): GCC 12's bit_width returns an unsigned
    return static_cast<int>(std::bit_width(static_cast<unsigned>(std::max({size.width, size.height, depth}))));
}

inline Size mip_size(Size size, int mip) {
    return {std::max(1, size.width >> mip), std::max(1, size.height >> mip)};
}

/// A whole texture in any format. Its subresources lie in Direct3D's order, all the mips of each layer in turn, with
/// no padding.
struct TextureData {
    PixelFormat format = PixelFormat::rgba8;
    Size size;
    TextureShape shape = TextureShape::flat;
    int layers = 1; // six for each cube; the depth of a volume
    int mips = 1;
    std::string bytes;
};

/// Makes an image's mip levels, down to 1x1, from its rows as they come. It holds only a band of rows of each level.
class MipChain {
public:
    static constexpr int band_rows = 32;
    /// Takes each band of each level, the image's own too, with the row at which it starts.
    using BandSink = std::function<void(int mip, int top, const PixelView& band)>;

    /// With `srgb`, colours are averaged in linear light.
    MipChain(Size size, bool srgb, BandSink sink);

    void add(std::span<const Rgba8> row);

private:
    struct Level {
        Rgba8* row(int y) { return &band.at(0, y % band_rows); }

        Size size;
        Image band;
        int rows = 0; // so far
    };

    std::vector<Level> levels_;
    bool srgb_;
    BandSink sink_;
};

/// Whether it is a Radiance or an EXR file.
bool is_float_image(std::string_view bytes);
/// Such a file, with a full mip chain. `name` is for messages. Throws InputError.
TextureData decode_float_texture(std::string_view bytes, std::string_view name);

} // namespace frameproof
