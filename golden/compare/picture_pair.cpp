#include "golden/compare/picture_pair.h"

#include "golden/compare/tolerance.h"
#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/parallel.h"

#include <algorithm>
#include <cstring>

namespace frameproof {

Region clip(const Region& region, Size size) {
    const auto within = [](int64_t place, int side) { return static_cast<int>(std::clamp<int64_t>(place, 0, side)); };
    const int left = within(region.x, size.width);
    const int top = within(region.y, size.height);
    return {left, top, within(int64_t{region.x} + region.width, size.width) - left,
            within(int64_t{region.y} + region.height, size.height) - top};
}

Region grown(const Region& region, int margin) {
    return {region.x - margin, region.y - margin, region.width + 2 * margin, region.height + 2 * margin};
}

std::vector<uint8_t> ignored_pixels(Size size, const CompareOptions& options) {
    if (!options.mask && options.ignore.empty()) return {};
    std::vector<uint8_t> ignored(size.area());
    if (const auto& mask = options.mask) {
        if (mask->size != size)
            throw InputError(format_text("the mask is {}x{}, but the pictures are {}x{}", mask->size.width,
                                         mask->size.height, size.width, size.height));
        std::ranges::transform(mask->pixels, ignored.begin(), [](Rgba8 pixel) {
            return static_cast<uint8_t>(std::min({pixel.r, pixel.g, pixel.b, pixel.a}) >= 128 ? 1 : 0);
        });
    }
    for (const Region& region : options.ignore) {
        const Region part = clip(region, size);
        if (!lies_within(part, size))
            throw InputError(format_text("the ignored region {} has no pixel of the {}x{} pictures", to_text(region),
                                         size.width, size.height));
        for (int y = part.y; y < part.y + part.height; ++y)
            std::fill_n(&ignored[static_cast<size_t>(y) * size.width + part.x], part.width, uint8_t{1});
    }
    if (std::ranges::find(ignored, 0) == ignored.end())
        throw InputError("every pixel is masked or ignored, so nothing would be compared");
    return ignored;
}

void for_each_part(size_t values, size_t count, const std::function<void(size_t)>& body) {
    constexpr size_t fewest_values_for_threads = size_t{512} * 512;
    if (values >= fewest_values_for_threads) return parallel_for(count, body);
    for (size_t index = 0; index < count; ++index) body(index);
}

PicturePair::PicturePair(const PixelView& reference_view, const PixelView& test_view, const CompareOptions& options,
                         std::vector<Rgba16> full_reference, std::vector<Rgba16> full_test)
    : size(reference_view.size), reference(reference_view), test(test_view), reference16(std::move(full_reference)),
      test16(std::move(full_test)), alpha_is_data(options.tolerance.alpha == Tolerance::Alpha::data),
      compared_pixels(size.area()), ignored_(ignored_pixels(size, options)) {
    if (reference.alpha == PixelView::Alpha::premultiplied) reference = reference_copy_ = to_image(reference);
    if (test.alpha == PixelView::Alpha::premultiplied || !ignored_.empty()) test = test_copy_ = to_image(test);
    if (ignored_.empty()) return;
    for (int y = 0; y < size.height; ++y)
        for (int x = 0; x < size.width; ++x) {
            if (!is_ignored(x, y)) continue;
            --compared_pixels;
            test_copy_.at(x, y) = pixel_at(reference, x, y);
            if (is_16_bit()) test16[index_of(x, y)] = reference16[index_of(x, y)];
        }
}

bool PicturePair::is_equal_in(const Region& region) const {
    const uint32_t reference_bits = forced_bits(reference);
    const uint32_t test_bits = forced_bits(test);
    const Region part = clip(region, size);
    for (int y = part.y; y < part.y + part.height; ++y) {
        const size_t first = index_of(part.x, y);
        if (is_16_bit() && std::memcmp(&reference16[first], &test16[first], part.width * sizeof(Rgba16)) != 0)
            return false;
        const Rgba8* expected = reference.row(y) + part.x;
        const Rgba8* found = test.row(y) + part.x;
        if (reference_bits == test_bits && std::memcmp(expected, found, part.width * sizeof(Rgba8)) == 0) continue;
        uint32_t changed = 0;
        for (int x = 0; x < part.width; ++x) {
            uint32_t before = 0;
            uint32_t after = 0;
            std::memcpy(&before, expected + x, sizeof before);
            std::memcpy(&after, found + x, sizeof after);
            changed |= (before | reference_bits) ^ (after | test_bits);
        }
        if (changed != 0) return false;
    }
    return true;
}

std::vector<Region> PicturePair::tiles(Size tile) const {
    std::vector<Region> regions;
    for (int y = 0; y < size.height; y += tile.height)
        for (int x = 0; x < size.width; x += tile.width) regions.push_back(clip({x, y, tile.width, tile.height}, size));
    return regions;
}

} // namespace frameproof
