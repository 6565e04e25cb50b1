#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace frameproof {

struct Size {
    int width = 0;
    int height = 0;

    [[nodiscard]] size_t area() const { return static_cast<size_t>(width) * static_cast<size_t>(height); }
    bool operator==(const Size&) const = default;
};

struct Rgba8 {
    uint8_t r = 0;
    uint8_t g = 0;
    uint8_t b = 0;
    uint8_t a = 0;

    bool operator==(const Rgba8&) const = default;
};

/// 8-bit sRGB with straight alpha, top row first.
struct Image {
    Image() = default;
    explicit Image(Size extent, Rgba8 fill = {}) : size(extent), pixels(extent.area(), fill) {}

    [[nodiscard]] Rgba8& at(int x, int y) { return pixels[static_cast<size_t>(y) * size.width + x]; }
    [[nodiscard]] const Rgba8& at(int x, int y) const { return pixels[static_cast<size_t>(y) * size.width + x]; }
    bool operator==(const Image&) const = default;

    Size size;
    std::vector<Rgba8> pixels;
};

/// Pixels that live elsewhere, such as in a readback heap.
struct PixelView {
    enum class Alpha {
        straight,
        premultiplied, // in linear light, as blending leaves it
        ignored        // opaque, whatever the channel holds
    };

    PixelView(const Image& image) : pixels(image.pixels.data()), size(image.size), stride(image.size.width) {}
    PixelView(const Rgba8* first, Size extent, size_t row_stride, Alpha mode)
        : pixels(first), size(extent), stride(row_stride), alpha(mode) {}

    [[nodiscard]] const Rgba8* row(int y) const { return pixels + static_cast<size_t>(y) * stride; }

    const Rgba8* pixels;
    Size size;
    size_t stride; // in pixels
    Alpha alpha = Alpha::straight;
};

Image to_image(const PixelView& view);

} // namespace frameproof
