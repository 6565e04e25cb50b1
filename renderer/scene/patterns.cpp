#include "renderer/scene/patterns.h"

#include "renderer/core/parallel.h"
#include "renderer/image/color.h"
#include "renderer/scene/math.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace frameproof {
namespace {

double noise_octave(glm::dvec2 place, uint64_t seed, int64_t period) {
    const glm::dvec2 cell = glm::floor(place);
    const glm::dvec2 within = place - cell;
    const auto lattice = [&](double coordinate) {
        const auto whole = static_cast<int64_t>(std::fmod(coordinate, 0x1p32));
        return uint64_t{static_cast<uint32_t>(period > 0 ? (whole % period + period) % period : whole)};
    };
    const std::array columns{lattice(cell.x), lattice(cell.x + 1)};
    const std::array rows{lattice(cell.y), lattice(cell.y + 1)};
    const auto corner = [&](int dx, int dy) {
        const uint64_t bits = SeededRandom(seed ^ (columns[dx] << 32 | rows[dy])).next();
        const auto slope = [](uint64_t random) { return static_cast<double>(random & 0xFFFF) / 0x8000 - 1; };
        return slope(bits) * (within.x - dx) + slope(bits >> 16) * (within.y - dy);
    };
    const glm::dvec2 ease = within * within * within * (within * (within * 6.0 - 15.0) + 10.0);
    return glm::mix(glm::mix(corner(0, 0), corner(1, 0), ease.x), glm::mix(corner(0, 1), corner(1, 1), ease.x), ease.y);
}

uint8_t unorm_level(double value) {
    return static_cast<uint8_t>(std::lround(std::clamp(value, 0.0, 1.0) * 255));
}

Rgba8 srgb_pixel(const glm::vec4& color) {
    return {to_srgb8(color.r), to_srgb8(color.g), to_srgb8(color.b), unorm_level(color.a)};
}

/// `pixel_at` is given the texture coordinates of each pixel's centre.
template <class PixelAt>
Image generate_image(int side, const PixelAt& pixel_at) {
    Image image({side, side});
    parallel_for(static_cast<size_t>(side), [&](size_t row) {
        const auto y = static_cast<int>(row);
        for (int x = 0; x < side; ++x) image.at(x, y) = pixel_at((glm::dvec2(x, y) + 0.5) / static_cast<double>(side));
    });
    return image;
}

} // namespace

double Noise::at(glm::dvec2 place) const {
    SeededRandom random(seed);
    double sum = 0;
    for (int octave = 0; octave < octaves; ++octave) {
        const double fineness = 1 << octave;
        // The shift keeps the octaves' lattices, on which each is 0, from lining up.
        const double shift = random.uniform();
        sum += noise_octave(place * fineness + shift, random.next(), int64_t{period} << octave) / fineness;
    }
    // The sum is mostly within 0.5. This spreads it over the range without flattening the rare peaks.
    return 2.5 * sum / std::sqrt(1 + 6.25 * sum * sum);
}

glm::vec4 color_ramp(std::span<const glm::vec4> colors, double position) {
    const double step = std::clamp(position, 0.0, 1.0) * static_cast<double>(colors.size() - 1);
    const auto below = static_cast<size_t>(step);
    return glm::mix(colors[below], colors[std::min(below + 1, colors.size() - 1)],
                    static_cast<float>(glm::fract(step)));
}

Image checker_pattern(int side, int cells, const glm::vec4& first, const glm::vec4& second) {
    const std::array pixels{srgb_pixel(first), srgb_pixel(second)};
    return generate_image(side, [&](glm::dvec2 uv) {
        const glm::ivec2 cell(uv * static_cast<double>(cells));
        return pixels[(cell.x + cell.y) % 2];
    });
}

Image gradient_pattern(int side, std::span<const glm::vec4> colors) {
    return generate_image(side, [&](glm::dvec2 uv) {
        return srgb_pixel(color_ramp(colors, (uv.y * side - 0.5) / std::max(1, side - 1)));
    });
}

Image noise_pattern(int side, const Noise& noise, std::span<const glm::vec4> colors) {
    const double cells = noise.period;
    return generate_image(
        side, [&](glm::dvec2 uv) { return srgb_pixel(color_ramp(colors, (noise.at(uv * cells) + 1) / 2)); });
}

Image bump_pattern(int side, const Noise& noise, double strength) {
    const double cells = noise.period;
    const double pixel = cells / side;
    return generate_image(side, [&](glm::dvec2 uv) {
        const glm::dvec2 place = uv * cells - pixel / 2;
        const glm::dvec2 next(noise.at(place + glm::dvec2(pixel, 0)), noise.at(place + glm::dvec2(0, pixel)));
        const glm::dvec2 slope = strength * (next - noise.at(place)) / pixel;
        // A normal map's +Y points up the image.
        const glm::dvec3 level = glm::normalize(glm::dvec3(-slope.x, slope.y, 1)) / 2.0 + 0.5;
        return Rgba8{unorm_level(level.x), unorm_level(level.y), unorm_level(level.z), 255};
    });
}

Image fence_pattern(int side, const Fence& fence) {
    // Bars are darker at their edges, so that they look round. `offset` is 0 along the middle and 1 at the edge.
    const auto bar = [](const glm::vec4& color, double offset) {
        const auto shade = static_cast<float>(1 - 0.5 * std::min(1.0, offset * offset));
        return srgb_pixel({glm::vec3(color) * shade, offset <= 1 ? color.a : 0});
    };
    return generate_image(side, [&](glm::dvec2 uv) {
        const double to_rim = std::min({uv.x, uv.y, 1 - uv.x, 1 - uv.y});
        if (to_rim < fence.frame_width) return bar(fence.frame_color, std::abs(2 * to_rim / fence.frame_width - 1));
        const glm::dvec2 diagonals = glm::dvec2(uv.x + uv.y, uv.x - uv.y) * static_cast<double>(fence.cells);
        const glm::dvec2 to_wire = glm::abs(diagonals - glm::round(diagonals));
        return bar(fence.wire_color, 2 * std::min(to_wire.x, to_wire.y) / fence.wire_width);
    });
}

} // namespace frameproof
