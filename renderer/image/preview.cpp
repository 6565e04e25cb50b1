#include "renderer/image/preview.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/image/color.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace frameproof {
namespace {

/// The channel of a picture that gives red, green, blue or alpha, if any does.
std::optional<size_t> source_of(const NumberArray& picture, size_t rgba_channel) {
    if (picture.channels.size() == 1 && rgba_channel < 3) return 0;
    return rgba_channel < picture.channels.size() ? std::optional(rgba_channel) : std::nullopt;
}

/// Calls `store(4 * pixel + channel, value)` for each value of the picture as RGBA.
template <class Store>
void for_each_rgba_value(const NumberArray& picture, double opaque, Store store) {
    std::vector<double> row(static_cast<size_t>(picture.size.width));
    for (size_t first = 0; first < picture.count(); first += row.size())
        for (size_t c = 0; c < 4; ++c) {
            if (const auto source = source_of(picture, c))
                picture.read(first, *source, row);
            else
                std::ranges::fill(row, c == 3 ? opaque : 0);
            for (size_t x = 0; x < row.size(); ++x) store(4 * (first + x) + c, row[x]);
        }
}

NumberArray empty_rgba(Size size, NumberType type) {
    return {.size = size,
            .channels = {{"R", type}, {"G", type}, {"B", type}, {"A", type}},
            .bytes = std::string(size.area() * 4 * size_of(type), '\0')};
}

} // namespace

NumberArray to_rgba(const NumberArray& picture) {
    const NumberType type = picture.channels.front().type;
    if (is_unorm(type)) return to_unorm(picture, type);
    if (type == NumberType::float16 &&
        std::ranges::count(picture.channels, type, &NumberArray::Channel::type) == std::ssize(picture.channels)) {
        NumberArray rgba = empty_rgba(picture.size, type);
        for (size_t c = 0; c < 4; ++c) {
            const auto source = source_of(picture, c);
            const char* const absent = c == 3 ? "\0\x3C" : "\0\0";
            for (size_t i = 0; i < picture.count(); ++i)
                std::memcpy(&rgba.bytes[2 * (4 * i + c)],
                            source ? &picture.bytes[2 * (picture.channels.size() * i + *source)] : absent, 2);
        }
        return rgba;
    }
    NumberArray rgba = empty_rgba(picture.size, NumberType::float32);
    for_each_rgba_value(picture, 1, [&](size_t at, double value) {
        const auto single = static_cast<float>(value);
        std::memcpy(&rgba.bytes[sizeof single * at], &single, sizeof single);
    });
    return rgba;
}

NumberArray to_unorm(const NumberArray& picture, NumberType type) {
    const size_t size = size_of(type);
    const double most = size == 1 ? 255 : 65535;
    const bool has_integers = is_integer(picture.channels.front().type);
    NumberArray rgba = empty_rgba(picture.size, type);
    size_t not_finite = 0;
    size_t first = 0;
    for_each_rgba_value(picture, has_integers ? most : 1, [&](size_t at, double value) {
        if (!std::isfinite(value)) first = not_finite++ == 0 ? at / 4 : std::min(first, at / 4);
        if (has_integers && (value < 0 || value > most))
            throw InputError(format_text("a PNG of {} bits cannot hold the integer {}; use .npy", 8 * size, value));
        const auto code = static_cast<uint16_t>(has_integers ? value
                                                : value > 0  ? std::rint(std::min(value, 1.0) * most)
                                                             : 0);
        rgba.bytes[size * at] = static_cast<char>(code);
        if (size == 2) rgba.bytes[size * at + 1] = static_cast<char>(code >> 8);
    });
    if (const auto width = static_cast<size_t>(picture.size.width); not_finite > 0)
        warn(DiagnosticKind::nan, "",
             format_text("a PNG cannot hold NaN or infinity, so {} of its values are black or white, the first at "
                         "({}, {}); use .exr or .npy",
                         not_finite, first % width, first / width));
    return rgba;
}

PixelView rgba8_view(const NumberArray& picture) {
    return {reinterpret_cast<const Rgba8*>(picture.bytes.data()), picture.size, static_cast<size_t>(picture.size.width),
            PixelView::Alpha::straight};
}

Image to_preview(const NumberArray& picture) {
    Image preview(picture.size);
    auto* const levels = reinterpret_cast<uint8_t*>(preview.pixels.data());
    const NumberType type = picture.channels.front().type;
    if (picture.is_rgba()) {
        const size_t size = size_of(type);
        for (size_t at = 0; at < 4 * picture.count(); ++at)
            levels[at] = static_cast<uint8_t>(picture.bytes[size * at + size - 1]);
        return preview;
    }
    double white = 1;
    if (is_integer(type))
        for_each_rgba_value(picture, 0, [&](size_t /*at*/, double value) { white = std::max(white, value); });
    for_each_rgba_value(picture, 1, [&](size_t at, double value) {
        const double shown = value > 0 ? std::min(value / white, 1.0) : 0;
        levels[at] = at % 4 == 3      ? 255
                     : is_float(type) ? to_srgb8(static_cast<float>(shown))
                                      : static_cast<uint8_t>(std::rint(255 * shown));
    });
    return preview;
}

} // namespace frameproof
