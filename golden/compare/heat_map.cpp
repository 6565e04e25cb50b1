#include "golden/compare/heat_map.h"

#include <algorithm>
#include <cmath>

namespace frameproof {
namespace {

/// A colour for each error. The scale is logarithmic, because most errors are a few levels.
std::array<Rgba8, 256> color_ramp(Rgba8 faint, Rgba8 middle, Rgba8 strong) {
    std::array<Rgba8, 256> ramp{};
    for (size_t error = 1; error < ramp.size(); ++error) {
        const double place = std::log2(static_cast<double>(error)) / 4;
        const auto mix = [&](uint8_t Rgba8::*channel) {
            return static_cast<uint8_t>(place < 1 ? std::lerp(faint.*channel, middle.*channel, place)
                                                  : std::lerp(middle.*channel, strong.*channel, place - 1));
        };
        ramp[error] = {mix(&Rgba8::r), mix(&Rgba8::g), mix(&Rgba8::b), 255};
    }
    return ramp;
}

Rgba8 dim_grey(Rgba8 pixel) {
    const Rgba8 seen = over_grey(pixel);
    const auto level = static_cast<uint8_t>((seen.r + 2 * seen.g + seen.b) / 14);
    return {level, level, level, 255};
}

} // namespace

Image draw_heat_map(const PicturePair& pair, const Differences& differences, const Tolerance& tolerance) {
    const auto failing = color_ramp({200, 20, 50}, {255, 150, 0}, {255, 255, 220});
    const auto forgiven = color_ramp({25, 45, 105}, {40, 110, 210}, {120, 190, 255});
    const auto error_at = [&](int x, int y) {
        return static_cast<size_t>(pixel_error(pixel_at(pair.reference, x, y), pixel_at(pair.test, x, y)));
    };
    Image map(pair.size);
    pair.for_each(static_cast<size_t>(pair.size.height), [&](size_t row) {
        const int y = static_cast<int>(row);
        for (int x = 0; x < pair.size.width; ++x) {
            if (const size_t error = error_at(x, y); error > 0)
                map.at(x, y) = (differences.wrong_map[pair.index_of(x, y)] != 0 ? failing : forgiven)[error];
            else if (pair.is_ignored(x, y) && (x + y) % 8 < 2)
                map.at(x, y) = {70, 110, 90, 255};
            else
                map.at(x, y) = dim_grey(pixel_at(pair.reference, x, y));
        }
    });
    for (const TileDrift& drift : differences.drifts) {
        if (!tolerance.drift || drift.amount <= *tolerance.drift) continue;
        for (int y = drift.tile.y; y < drift.tile.y + drift.tile.height; ++y)
            for (int x = drift.tile.x; x < drift.tile.x + drift.tile.width; ++x)
                if (const size_t error = error_at(x, y); error > 0) map.at(x, y) = failing[error];
    }
    return map;
}

} // namespace frameproof
