#include "renderer/image/convert.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/image/color.h"

#include <algorithm>
#include <cmath>

namespace frameproof {
namespace {

Rgba8 unpremultiplied(Rgba8 pixel) {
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
            for (Rgba8& pixel : row) pixel = unpremultiplied(pixel);
    }
    return image;
}

std::array<ChannelSource, 4> rgba_sources(const Pixels& picture, NumberType type) {
    std::array<ChannelSource, 4> sources{{{{"R", type}}, {{"G", type}}, {{"B", type}}, {{"A", type}, {}, 1}}};
    for (size_t c = 0; c < 4; ++c) {
        if (c < picture.channels.size()) sources[c].source = c;
        if (c < 3 && picture.channels.size() == 1) sources[c].source = 0;
    }
    return sources;
}

Pixels to_rgba(const Pixels& picture) {
    const NumberType type = picture.channels.front().type;
    const bool keeps_type = is_unorm(type) || picture.is_all(NumberType::float16);
    return convert(picture, rgba_sources(picture, keeps_type ? type : NumberType::float32));
}

Pixels to_unorm(const Pixels& picture, NumberType type) {
    const size_t bits = 8 * size_of(type);
    const double most = (1 << bits) - 1;
    const bool has_integers = is_integer(picture.channels.front().type);
    auto sources = rgba_sources(picture, type);
    if (has_integers) sources[3].constant = most;
    size_t not_finite = 0;
    size_t earliest = SIZE_MAX;
    Pixels rgba = convert(picture, sources, [&](size_t element, size_t /*channel*/, std::span<double> values) {
        for (double& value : values) {
            if (!std::isfinite(value)) ++not_finite, earliest = std::min(earliest, element);
            if (has_integers && (value < 0 || value > most))
                throw InputError(format_text("a PNG of {} bits cannot hold the integer {}; use .npy", bits, value));
            if (has_integers) value /= most;
            ++element;
        }
    });
    if (const auto width = static_cast<size_t>(picture.size.width); not_finite > 0)
        warn(DiagnosticKind::nan, "",
             format_text("a PNG cannot hold NaN or infinity, so {} of its values are black or white, the first at "
                         "({}, {}); use .exr or .npy",
                         not_finite, earliest % width, earliest / width));
    return rgba;
}

PixelView rgba8_view(const Pixels& picture) {
    return {reinterpret_cast<const Rgba8*>(picture.bytes.data()), picture.size, static_cast<size_t>(picture.size.width),
            PixelView::Alpha::straight};
}

void unpremultiply(Image& image, bool is_srgb) {
    for (Rgba8& pixel : image.pixels) {
        if (is_srgb)
            pixel = unpremultiplied(pixel);
        else if (pixel.a > 0)
            for (uint8_t* level : {&pixel.r, &pixel.g, &pixel.b})
                *level = static_cast<uint8_t>(std::min((*level * 255 + pixel.a / 2) / pixel.a, 255));
    }
}

void restore_normal_z(Image& image) {
    for (Rgba8& pixel : image.pixels) {
        const double x = pixel.r / 127.5 - 1;
        const double y = pixel.g / 127.5 - 1;
        pixel.b = static_cast<uint8_t>(128 + 127.5 * std::sqrt(std::max(1 - x * x - y * y, 0.0)));
    }
}

Image to_preview(const Pixels& picture) {
    const NumberType type = picture.channels.front().type;
    auto sources = rgba_sources(picture, NumberType::uint8);
    double white = 1;
    if (is_integer(type))
        convert(picture, sources, [&](size_t /*first*/, size_t /*channel*/, std::span<double> values) {
            white = std::max(white, std::ranges::max(values));
            std::ranges::fill(values, 0);
        });
    const bool is_rgba = picture.is_rgba();
    const auto to_levels = [&](size_t /*first*/, size_t channel, std::span<double> values) {
        for (double& value : values) {
            const double shown = value > 0 ? std::min(value / white, 1.0) : 0;
            value = is_rgba          ? (65535 * value + 0.5) / 256
                    : channel == 3   ? 255
                    : is_float(type) ? to_srgb8(static_cast<float>(shown))
                                     : std::rint(255 * shown);
        }
    };
    return to_image(rgba8_view(convert(picture, sources, to_levels)));
}

} // namespace frameproof
