#include "renderer/image/image.h"

#include "renderer/image/color.h"

#include <span>

namespace frameproof {
namespace {

Rgba8 unpremultiply(Rgba8 pixel) {
    if (pixel.a == 255) return pixel;
    if (pixel.a == 0) return {};
    const float scale = 255.0F / static_cast<float>(pixel.a);
    const auto restore = [&](uint8_t level) { return to_srgb8(from_srgb8(level) * scale); };
    return {restore(pixel.r), restore(pixel.g), restore(pixel.b), pixel.a};
}

} // namespace

Image to_image(const PixelView& view) {
    Image image;
    image.size = view.size;
    image.pixels.reserve(view.size.area());
    for (int y = 0; y < view.size.height; ++y) {
        const std::span row(image.pixels.insert(image.pixels.end(), view.row(y), view.row(y) + view.size.width),
                            static_cast<size_t>(view.size.width));
        if (view.alpha == PixelView::Alpha::ignored)
            for (Rgba8& pixel : row) pixel.a = 255;
        if (view.alpha == PixelView::Alpha::premultiplied)
            for (Rgba8& pixel : row) pixel = unpremultiply(pixel);
    }
    return image;
}

} // namespace frameproof
