#include "golden/compare/differences.h"

#include "golden/compare/kernels.h"
#include "golden/compare/tolerance.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <span>

namespace frameproof {
namespace {

constexpr int drift_tile_side = 32;
constexpr int speck_reach = 2;

// These are calibrated on pairs of pictures from lavapipe and an NVIDIA H100, which docs/compare.md counts. Of faults
// put at a random place in 98 of the GPU's pictures, they caught a 4x4 magenta block or a 1x16 line in all, 3% darker
// in 97, a 2x2 magenta block in 93, a 4x4 block 40 levels off in 83, and a shift by one pixel in 67.
constexpr double contrast_fraction = 0.75;
constexpr int full_weight_levels = 2; // of an error, in the drift of a tolerance that forgives edges
constexpr double edge_weight = 0.25;  // of the rest of that error

struct TileSums : ErrorSums {
    WrongPixels wrong;
};

using Channels = std::array<uint8_t, 4>;

template <class Sample>
int largest_error(const std::array<Sample, 4>& reference, const std::array<Sample, 4>& test, bool alpha_is_data) {
    constexpr int64_t opaque = std::numeric_limits<Sample>::max();
    const auto error = [&](size_t c) { return std::abs(test[c] - reference[c]); };
    const int64_t opacity = alpha_is_data ? opaque : std::min(reference[3], test[3]);
    const int64_t color = std::max(std::max(error(0), error(1)), error(2));
    return std::max(static_cast<int>((color * opacity + opaque - 1) / opaque), error(3));
}

Channels channels_at(const PixelView& picture, int x, int y) {
    return std::bit_cast<Channels>(pixel_at(picture, x, y));
}

Channels seen_at(const PixelView& picture, int x, int y, bool alpha_is_data) {
    return alpha_is_data ? channels_at(picture, x, y) : std::bit_cast<Channels>(over_grey(pixel_at(picture, x, y)));
}

/// The least and the most of each channel around a pixel.
struct ColorRange {
    ColorRange(const PixelView& picture, int x, int y, int reach, bool alpha_is_data) {
        const Region around = clip(grown({x, y, 1, 1}, reach), picture.size);
        for (int row = around.y; row < around.y + around.height; ++row)
            for (int column = around.x; column < around.x + around.width; ++column) {
                const Channels seen = seen_at(picture, column, row, alpha_is_data);
                for (size_t c = 0; c < 4; ++c) {
                    least[c] = std::min(least[c], seen[c]);
                    most[c] = std::max(most[c], seen[c]);
                }
            }
    }
    /// How far a level lies outside a channel's range; not above 0 for one inside.
    [[nodiscard]] int distance(size_t c, int level) const { return std::max(least[c] - level, level - most[c]); }
    [[nodiscard]] int contrast(size_t c) const { return most[c] - least[c]; }

    Channels least{255, 255, 255, 255};
    Channels most{};
};

/// Whether another rasteriser or texture filter could account for the difference at this pixel.
bool is_edge_difference(const PicturePair& pair, int x, int y, int levels) {
    // Both ways round, or a thin line that vanished would pass as a blend of the pixels beside it.
    const ColorRange expected_range(pair.reference, x, y, 1, pair.alpha_is_data);
    const ColorRange found_range(pair.test, x, y, 1, pair.alpha_is_data);
    const Channels expected = seen_at(pair.reference, x, y, pair.alpha_is_data);
    const Channels found = seen_at(pair.test, x, y, pair.alpha_is_data);
    std::array<int, 4> excess{};
    for (size_t c = 0; c < 4; ++c)
        excess[c] = std::max(expected_range.distance(c, found[c]), found_range.distance(c, expected[c])) - levels;

    // Filters disagree most on fine detail. Both pictures must have it, so that a fault cannot excuse itself.
    const auto has_detail = [&](const PixelView& picture) {
        const ColorRange wider(picture, x, y, 2, pair.alpha_is_data);
        for (size_t c = 0; c < 4; ++c)
            if (excess[c] > contrast_fraction * wider.contrast(c)) return false;
        return true;
    };
    return std::ranges::max(excess) <= 0 || (has_detail(pair.reference) && has_detail(pair.test));
}

template <class Value>
using TileOf = std::array<Value, size_t{drift_tile_side} * drift_tile_side>;

/// The pixels of a tile as words, with no gap between rows.
template <class Word, class Pixel>
TileOf<Word> gather_tile(const Pixel* pixels, size_t stride, const Region& tile, Word forced_bits = 0) {
    TileOf<Word> words; // NOLINT(cppcoreguidelines-pro-type-member-init): only what is filled is read
    const auto width = static_cast<size_t>(tile.width);
    for (size_t y = 0; y < static_cast<size_t>(tile.height); ++y)
        std::memcpy(&words[y * width], pixels + (tile.y + y) * stride + tile.x, width * sizeof(Word));
    if (forced_bits != 0)
        for (Word& word : std::span(words).first(width * tile.height)) word |= forced_bits;
    return words;
}

TileSums scan_tile(const PicturePair& pair, const Region& tile, const Tolerance& tolerance, const Kernels& kernels,
                   uint8_t* wrong_map) {
    if (pair.is_equal_in(tile)) return {};
    TileOf<int> errors; // NOLINT(cppcoreguidelines-pro-type-member-init)
    const auto sum = [&](auto kernel, const auto& reference, const auto& test) {
        return kernel(reference.data(), test.data(), tile.width * tile.height, pair.alpha_is_data,
                      full_weight_levels * pair.steps_per_level(), errors.data());
    };
    const auto shallow = [&](const PixelView& view) {
        return gather_tile(view.pixels, view.stride, tile, forced_bits(view));
    };
    const auto deep = [&](const std::vector<Rgba16>& pixels) {
        return gather_tile<uint64_t>(pixels.data(), pair.size.width, tile);
    };
    TileSums sums{pair.is_16_bit() ? sum(kernels.sum_errors16, deep(pair.reference16), deep(pair.test16))
                                   : sum(kernels.sum_errors8, shallow(pair.reference), shallow(pair.test))};
    const int forgiven = forgiven_steps(tolerance, pair.is_16_bit());
    if (sums.max_error <= forgiven) return sums;
    // A row at a time, with a bit for each pixel, since a branch for each would be hard to predict.
    for (int y = tile.y; y < tile.y + tile.height; ++y) {
        const std::span row = std::span(errors).subspan(static_cast<size_t>(y - tile.y) * tile.width, tile.width);
        for (int i = 0; tolerance.edges && i < tile.width; ++i)
            if (row[i] > forgiven && is_edge_difference(pair, tile.x + i, y, tolerance.levels)) row[i] = 0;
        uint32_t wrong = 0;
        int worst = 0;
        for (int i = 0; i < tile.width; ++i) {
            wrong |= (row[i] > forgiven ? 1U : 0U) << i;
            worst = std::max(worst, row[i]);
        }
        if (wrong == 0) continue;
        const int worst_x =
            worst > sums.wrong.worst_error ? static_cast<int>(std::ranges::find(row, worst) - row.begin()) : 0;
        sums.wrong.add({static_cast<size_t>(std::popcount(wrong)), tile.x + std::countr_zero(wrong), y,
                        tile.x + 31 - std::countl_zero(wrong), y, worst, tile.x + worst_x, y});
        for (int i = 0; wrong_map && i < tile.width; ++i) wrong_map[pair.index_of(tile.x + i, y)] = wrong >> i & 1;
    }
    return sums;
}

/// The wrong pixels of a tile that are no specks. Marks them in `kept`.
WrongPixels without_specks(const PicturePair& pair, const Region& tile, int specks, const std::vector<uint8_t>& map,
                           std::vector<uint8_t>& kept) {
    WrongPixels wrong;
    for (int y = tile.y; y < tile.y + tile.height; ++y)
        for (int x = tile.x; x < tile.x + tile.width; ++x) {
            if (map[pair.index_of(x, y)] == 0 || is_speck(map, pair.size, x, y, specks)) continue;
            wrong.add(x, y, pixel_error(pair, x, y));
            kept[pair.index_of(x, y)] = 1;
        }
    return wrong;
}

} // namespace

int pixel_error(Rgba8 reference, Rgba8 test, bool alpha_is_data) {
    return largest_error(std::bit_cast<Channels>(reference), std::bit_cast<Channels>(test), alpha_is_data);
}

int pixel_error(const PicturePair& pair, int x, int y) {
    if (!pair.is_16_bit())
        return pixel_error(pixel_at(pair.reference, x, y), pixel_at(pair.test, x, y), pair.alpha_is_data);
    const size_t index = pair.index_of(x, y);
    return largest_error(pair.reference16[index], pair.test16[index], pair.alpha_is_data);
}

bool is_speck(const std::vector<uint8_t>& wrong_map, Size size, int x, int y, int specks) {
    const Region around = clip(grown({x, y, 1, 1}, speck_reach), size);
    int count = 0;
    for (int row = around.y; row < around.y + around.height && count <= specks; ++row)
        for (int column = around.x; column < around.x + around.width; ++column)
            count += wrong_map[static_cast<size_t>(row) * size.width + column];
    return count <= specks;
}

Differences find_differences(const PicturePair& pair, const Tolerance& tolerance, bool with_map) {
    Differences found;
    if (with_map || tolerance.specks > 0) found.wrong_map.resize(pair.size.area());
    uint8_t* const map = found.wrong_map.empty() ? nullptr : found.wrong_map.data();

    const std::vector<Region> tiles = pair.tiles({drift_tile_side, drift_tile_side});
    const std::vector<Region> bands = pair.tiles({pair.size.width, drift_tile_side});
    const size_t across = tiles.size() / bands.size();
    const Kernels kernels = fastest_kernels();
    std::vector<TileSums> sums(tiles.size());
    pair.for_each(bands.size(), [&](size_t band) {
        if (pair.is_equal_in(bands[band])) return;
        for (size_t i = band * across; i < (band + 1) * across; ++i)
            sums[i] = scan_tile(pair, tiles[i], tolerance, kernels, map);
    });
    if (tolerance.specks > 0) {
        std::vector<uint8_t> kept(pair.size.area());
        pair.for_each(tiles.size(), [&](size_t i) {
            if (sums[i].wrong.count > 0)
                sums[i].wrong = without_specks(pair, tiles[i], tolerance.specks, found.wrong_map, kept);
        });
        found.wrong_map = std::move(kept);
    }

    // A sliver at the picture's border counts as a whole tile, so that one edge pixel cannot outweigh it.
    const double tile_steps = static_cast<double>(tiles.front().width) * tiles.front().height * pair.steps_per_level();
    for (size_t i = 0; i < tiles.size(); ++i) {
        if (sums[i].differing_pixels == 0) continue;
        found.differing_pixels += static_cast<size_t>(sums[i].differing_pixels);
        found.max_error = std::max(found.max_error, sums[i].max_error);
        found.squared_error += static_cast<uint64_t>(sums[i].squared_error);
        found.wrong.add(sums[i].wrong);
        TileDrift& drift = found.drifts.emplace_back(TileDrift{tiles[i]});
        for (size_t c = 0; c < 4; ++c) {
            drift.levels[c] = sums[i].signed_error[c] / tile_steps;
            const double weighted =
                std::lerp(sums[i].faint_error[c] / tile_steps, drift.levels[c], tolerance.edges ? edge_weight : 1);
            drift.amount = std::max(drift.amount, std::abs(weighted));
        }
    }
    return found;
}

} // namespace frameproof
