#include "golden/compare/differences.h"

#include <algorithm>
#include <cmath>

namespace frameproof {
namespace {

constexpr int drift_tile_side = 32;
constexpr int speck_reach = 2;

struct TileSums {
    int differing_pixels = 0;
    int max_error = 0;
    int squared_error = 0; // at most 32 * 32 * 4 * 255 * 255
    std::array<int, 4> signed_error{};
    WrongPixels wrong;
};

int largest_error(const std::array<int, 4>& errors) {
    return std::max(std::max(std::abs(errors[0]), std::abs(errors[1])),
                    std::max(std::abs(errors[2]), std::abs(errors[3])));
}

/// Whether `pixel` could be a blend of the 3x3 pixels of `other` around its place, give or take `levels`.
bool is_blend_of_neighbours(Rgba8 pixel, const PixelView& other, int x, int y, int levels) {
    const auto channels = [](Rgba8 straight) {
        const Rgba8 seen = over_grey(straight);
        return std::array<int, 4>{seen.r, seen.g, seen.b, seen.a};
    };
    const std::array<int, 4> own = channels(pixel);
    unsigned reached = 0; // for each channel, a bit for a neighbour that is low enough and one for high enough
    const Region around = clip(grown({x, y, 1, 1}, 1), other.size);
    for (int row = around.y; row < around.y + around.height; ++row)
        for (int column = around.x; column < around.x + around.width; ++column) {
            const std::array<int, 4> neighbour = channels(pixel_at(other, column, row));
            for (size_t c = 0; c < 4; ++c)
                reached |= ((neighbour[c] <= own[c] + levels ? 1U : 0) | (neighbour[c] >= own[c] - levels ? 2U : 0))
                           << 2 * c;
        }
    return reached == 0xFF;
}

TileSums scan_tile(const PicturePair& pair, const Region& tile, const Tolerance& tolerance, uint8_t* wrong_map) {
    TileSums sums;
    if (pair.is_equal_in(tile)) return sums;
    const PixelView reference = pair.reference;
    const PixelView test = pair.test;
    const int levels = tolerance.levels;
    for (int y = tile.y; y < tile.y + tile.height; ++y)
        for (int x = tile.x; x < tile.x + tile.width; ++x) {
            const Rgba8 expected = pixel_at(reference, x, y);
            const Rgba8 found = pixel_at(test, x, y);
            const std::array<int, 4> errors = channel_errors(expected, found);
            const int error = largest_error(errors);
            sums.differing_pixels += error > 0 ? 1 : 0;
            sums.max_error = std::max(sums.max_error, error);
            for (size_t c = 0; c < 4; ++c) {
                sums.squared_error += errors[c] * errors[c];
                sums.signed_error[c] += errors[c];
            }
            if (error <= levels) continue;
            // Both ways round, or a thin line that vanished would pass as a blend of the pixels beside it.
            if (tolerance.edges && is_blend_of_neighbours(found, reference, x, y, levels) &&
                is_blend_of_neighbours(expected, test, x, y, levels))
                continue;
            sums.wrong.add(x, y, error);
            if (wrong_map) wrong_map[pair.index_of(x, y)] = 1;
        }
    return sums;
}

/// The wrong pixels of a tile that have too much company to be specks. Marks them in `kept`.
WrongPixels without_specks(const PicturePair& pair, const Region& tile, int specks, const std::vector<uint8_t>& map,
                           std::vector<uint8_t>& kept) {
    WrongPixels wrong;
    for (int y = tile.y; y < tile.y + tile.height; ++y)
        for (int x = tile.x; x < tile.x + tile.width; ++x) {
            if (map[pair.index_of(x, y)] == 0) continue;
            const Region around = clip(grown({x, y, 1, 1}, speck_reach), pair.size);
            int company = 0;
            for (int row = around.y; row < around.y + around.height && company <= specks; ++row)
                for (int column = around.x; column < around.x + around.width; ++column)
                    company += map[pair.index_of(column, row)];
            if (company <= specks) continue;
            wrong.add(x, y, pixel_error(pixel_at(pair.reference, x, y), pixel_at(pair.test, x, y)));
            kept[pair.index_of(x, y)] = 1;
        }
    return wrong;
}

} // namespace

std::array<int, 4> channel_errors(Rgba8 reference, Rgba8 test) {
    std::array<int, 4> errors{test.r - reference.r, test.g - reference.g, test.b - reference.b, test.a - reference.a};
    if (const int opacity = std::min(reference.a, test.a); opacity < 255)
        for (size_t c = 0; c < 3; ++c) errors[c] = (errors[c] * opacity + (errors[c] < 0 ? -254 : 254)) / 255;
    return errors;
}

int pixel_error(Rgba8 reference, Rgba8 test) {
    return largest_error(channel_errors(reference, test));
}

void WrongPixels::add(int x, int y, int error) {
    add({1, x, y, x, y, error, x, y});
}

void WrongPixels::add(const WrongPixels& more) {
    count += more.count;
    left = std::min(left, more.left);
    top = std::min(top, more.top);
    right = std::max(right, more.right);
    bottom = std::max(bottom, more.bottom);
    if (more.worst_error <= worst_error) return;
    worst_error = more.worst_error;
    worst_x = more.worst_x;
    worst_y = more.worst_y;
}

double TileDrift::largest() const {
    return std::max(std::ranges::max(levels), -std::ranges::min(levels));
}

Differences find_differences(const PicturePair& pair, const Tolerance& tolerance, bool with_map) {
    Differences found;
    if (with_map || tolerance.specks > 0) found.wrong_map.resize(pair.size.area());
    uint8_t* const map = found.wrong_map.empty() ? nullptr : found.wrong_map.data();

    const std::vector<Region> tiles = pair.tiles({drift_tile_side, drift_tile_side});
    const std::vector<Region> bands = pair.tiles({pair.size.width, drift_tile_side});
    const size_t across = tiles.size() / bands.size();
    std::vector<TileSums> sums(tiles.size());
    pair.for_each(bands.size(), [&](size_t band) {
        if (pair.is_equal_in(bands[band])) return;
        for (size_t i = band * across; i < (band + 1) * across; ++i)
            sums[i] = scan_tile(pair, tiles[i], tolerance, map);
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
    const double tile_area = static_cast<double>(clip({0, 0, drift_tile_side, drift_tile_side}, pair.size).width) *
                             std::min(drift_tile_side, pair.size.height);
    for (size_t i = 0; i < tiles.size(); ++i) {
        if (sums[i].differing_pixels == 0) continue;
        found.differing_pixels += static_cast<size_t>(sums[i].differing_pixels);
        found.max_error = std::max(found.max_error, sums[i].max_error);
        found.squared_error += static_cast<uint64_t>(sums[i].squared_error);
        found.wrong.add(sums[i].wrong);
        TileDrift& drift = found.drifts.emplace_back(TileDrift{tiles[i]});
        for (size_t c = 0; c < 4; ++c) drift.levels[c] = sums[i].signed_error[c] / tile_area;
    }
    return found;
}

} // namespace frameproof
