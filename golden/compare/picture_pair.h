#pragma once

#include "golden/compare/compare.h"

#include <array>
#include <bit>
#include <functional>

namespace frameproof {

/// A pixel with straight alpha, from a view that is not premultiplied.
inline Rgba8 pixel_at(const PixelView& view, int x, int y) {
    Rgba8 pixel = view.row(y)[x];
    if (view.alpha == PixelView::Alpha::ignored) pixel.a = 255;
    return pixel;
}

/// What pixel_at() sets in each pixel, as a word.
inline uint32_t forced_bits(const PixelView& view) {
    return view.alpha == PixelView::Alpha::ignored ? std::bit_cast<uint32_t>(Rgba8{0, 0, 0, 255}) : 0;
}

/// How a pixel looks over mid grey, where a change of alpha shows for dark and light colours alike.
inline Rgba8 over_grey(Rgba8 pixel) {
    if (pixel.a == 255) return pixel;
    const auto blend = [&](int level) {
        return static_cast<uint8_t>((level * pixel.a + 128 * (255 - pixel.a) + 127) / 255);
    };
    return {blend(pixel.r), blend(pixel.g), blend(pixel.b), pixel.a};
}

using Rgba16 = std::array<uint16_t, 4>;

/// 1 for each pixel that the options mask or ignore; empty when they have neither. Throws InputError.
std::vector<uint8_t> ignored_pixels(Size size, const CompareOptions& options);
/// Calls body(0) to body(count - 1), on all cores when that many values repay starting threads.
void for_each_part(size_t values, size_t count, const std::function<void(size_t)>& body);

/// Two pictures of one size, made ready for every metric: neither is premultiplied, and the ignored pixels of the
/// test are the reference's. They are copied only when that takes a change.
class PicturePair {
public:
    /// For 16-bit pictures: the views are their high bytes, which serve all but the errors of single pixels.
    PicturePair(const PixelView& reference_view, const PixelView& test_view, const CompareOptions& options,
                std::vector<Rgba16> full_reference = {}, std::vector<Rgba16> full_test = {});
    PicturePair(const PicturePair&) = delete;
    PicturePair& operator=(const PicturePair&) = delete;

    [[nodiscard]] size_t index_of(int x, int y) const { return static_cast<size_t>(y) * size.width + x; }
    [[nodiscard]] bool is_ignored(int x, int y) const { return !ignored_.empty() && ignored_[index_of(x, y)] != 0; }
    [[nodiscard]] bool is_16_bit() const { return !reference16.empty(); }
    /// Errors are counted in steps, of which an 8-bit level has this many.
    [[nodiscard]] int steps_per_level() const { return is_16_bit() ? 257 : 1; }
    /// `reference` or `test` as the eye would see it, which is opaque if its alpha is data.
    [[nodiscard]] PixelView visible(const PixelView& view) const {
        return alpha_is_data ? PixelView(view.pixels, view.size, view.stride, PixelView::Alpha::ignored) : view;
    }
    /// Whether the pictures hold the same values there. The region is clipped to them.
    [[nodiscard]] bool is_equal_in(const Region& region) const;

    /// Regions of that size, row by row, that cover the pictures.
    [[nodiscard]] std::vector<Region> tiles(Size tile) const;
    void for_each(size_t count, const std::function<void(size_t)>& body) const {
        for_each_part(size.area(), count, body);
    }

    Size size;
    PixelView reference;
    PixelView test;
    std::vector<Rgba16> reference16;
    std::vector<Rgba16> test16;
    bool alpha_is_data;
    size_t compared_pixels;

private:
    Image reference_copy_;
    Image test_copy_;
    std::vector<uint8_t> ignored_;
};

Region clip(const Region& region, Size size);
Region grown(const Region& region, int margin);

} // namespace frameproof
