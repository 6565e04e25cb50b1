#include "golden/compare/heat_map.h"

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

} // namespace

Rgba8 heat_color(size_t error, bool is_wrong) {
    static const auto failing = color_ramp({200, 20, 50}, {255, 150, 0}, {255, 255, 220});
    static const auto forgiven = color_ramp({25, 45, 105}, {40, 110, 210}, {120, 190, 255});
    return (is_wrong ? failing : forgiven)[error];
}

Rgba8 heat_background(Rgba8 reference, bool is_ignored, int x, int y) {
    if (is_ignored && (x + y) % 8 < 2) return {70, 110, 90, 255};
    const Rgba8 seen = over_grey(reference);
    const auto level = static_cast<uint8_t>((seen.r + 2 * seen.g + seen.b) / 14);
    return {level, level, level, 255};
}

Image draw_heat_map(const PicturePair& pair, const Differences& differences, const Tolerance& tolerance) {
    const auto error_at = [&, steps = pair.steps_per_level()](int x, int y) {
        return static_cast<size_t>((pixel_error(pair, x, y) + steps - 1) / steps);
    };
    const PixelView background = pair.visible(pair.reference);
    Image map(pair.size);
    pair.for_each(static_cast<size_t>(pair.size.height), [&](size_t row) {
        const int y = static_cast<int>(row);
        for (int x = 0; x < pair.size.width; ++x) {
            const size_t error = error_at(x, y);
            map.at(x, y) = error > 0 ? heat_color(error, differences.wrong_map[pair.index_of(x, y)] != 0)
                                     : heat_background(pixel_at(background, x, y), pair.is_ignored(x, y), x, y);
        }
    });
    for (const TileDrift& drift : differences.drifts) {
        if (!tolerance.drift || drift.amount <= *tolerance.drift) continue;
        for (int y = drift.tile.y; y < drift.tile.y + drift.tile.height; ++y)
            for (int x = drift.tile.x; x < drift.tile.x + drift.tile.width; ++x)
                if (const size_t error = error_at(x, y); error > 0) map.at(x, y) = heat_color(error, true);
    }
    return map;
}

} // namespace frameproof
