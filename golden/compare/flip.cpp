#include "golden/compare/perceptual.h"

#include "golden/compare/filter.h"
#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/image/color.h"

#include <array>
#include <cmath>
#include <numbers>

namespace frameproof {
namespace {

/// A derivative of a Gaussian, scaled so that its positive weights sum to 1 and its negative ones to -1.
Taps feature_detector(double sigma, int radius, int order) {
    Taps taps{.mirror = order == 1 ? -1.0F : 1.0F};
    double positive = 0;
    double negative = 0;
    for (int x = -radius; x <= radius; ++x) {
        const double spread = x * x / (sigma * sigma);
        const double weight = (order == 1 ? x : spread - 1) * std::exp(-spread / 2);
        (weight > 0 ? positive : negative) += std::abs(weight);
        if (x >= 0) taps.weights.push_back(static_cast<float>(weight));
    }
    for (float& weight : taps.weights) weight = static_cast<float>(weight / (weight > 0 ? positive : negative));
    return taps;
}

/// The paper's two-dimensional filters, each as products of one-dimensional ones.
struct FlipFilters {
    explicit FlipFilters(double pixels_per_degree) {
        // Contrast sensitivity is a sum of terms a * sqrt(pi / b) * exp(-pi^2 * degrees^2 / b).
        const auto sigma_of = [&](double b) { return std::sqrt(b / 2) / std::numbers::pi * pixels_per_degree; };
        radius = static_cast<int>(std::ceil(3 * sigma_of(0.04)));
        achromatic = Taps::gaussian(sigma_of(0.0047), radius);
        red_green = Taps::gaussian(sigma_of(0.0053), radius);
        blue_yellow_wide = Taps::gaussian(sigma_of(0.04), radius);
        blue_yellow_narrow = Taps::gaussian(sigma_of(0.025), radius);

        // Blue-yellow has two terms, which share a total weight of 1; each of the two passes applies its root.
        const auto volume = [](double a, double b, const Taps& taps) {
            return a / std::sqrt(b) / (taps.weights[0] * taps.weights[0]);
        };
        const double wide = volume(34.1, 0.04, blue_yellow_wide);
        const double wide_share = wide / (wide + volume(13.5, 0.025, blue_yellow_narrow));
        for (float& weight : blue_yellow_wide.weights) weight *= static_cast<float>(std::sqrt(wide_share));
        for (float& weight : blue_yellow_narrow.weights) weight *= static_cast<float>(std::sqrt(1 - wide_share));

        const double feature_sigma = 0.5 * 0.082 * pixels_per_degree;
        const int feature_radius = static_cast<int>(std::ceil(3 * feature_sigma));
        smooth = Taps::gaussian(feature_sigma, feature_radius);
        edge = feature_detector(feature_sigma, feature_radius, 1);
        point = feature_detector(feature_sigma, feature_radius, 2);
        for (size_t level = 0; level < linear.size(); ++level) linear[level] = from_srgb8(static_cast<uint8_t>(level));
    }

    int radius; // of the widest
    Taps achromatic, red_green, blue_yellow_wide, blue_yellow_narrow;
    Taps smooth, edge, point;
    std::array<float, 256> linear{};
};

constexpr int opponent_planes = 3;
constexpr ptrdiff_t flip_pitch = FilterTile::size.width;
using FlipRows = std::array<float, flip_row_count * flip_pitch>;

/// Y, X - Y and Y - Z relative to white: YCxCz without its scales and offset, which filtering would only carry along.
void read_opponent_colors(FilterTile& tile, const PixelView& picture, int first_plane, const FlipFilters& filters) {
    tile.read(picture, first_plane, [&filters, plane = tile.plane_size()](Rgba8 pixel, float* at) {
        const float red = filters.linear[pixel.r];
        const float green = filters.linear[pixel.g];
        const float blue = filters.linear[pixel.b];
        at[0] = 0.2126368F * red + 0.7151830F * green + 0.0721802F * blue;
        at[plane] = 0.2212586F * red - 0.3389406F * green + 0.1176820F * blue;
        at[2 * plane] = 0.1948844F * red + 0.6057174F * green - 0.8006018F * blue;
    });
}

void filter_flip_row(FilterTile& tile, int first_plane, int row, const FlipFilters& filters, FlipRows& out) {
    const auto filter = [&](int plane, const Taps& down, const Taps& across, FlipRow result) {
        tile.filter_down(first_plane + plane, row, down);
        tile.filter_across(across, out.data() + result * flip_pitch);
    };
    filter(0, filters.achromatic, filters.achromatic, flip_y);
    filter(1, filters.red_green, filters.red_green, flip_cx);
    filter(2, filters.blue_yellow_wide, filters.blue_yellow_wide, flip_cz_wide);
    filter(2, filters.blue_yellow_narrow, filters.blue_yellow_narrow, flip_cz_narrow);
    filter(0, filters.edge, filters.smooth, flip_edge_y);
    filter(0, filters.point, filters.smooth, flip_point_y);
    filter(0, filters.smooth, filters.edge, flip_edge_x);
    tile.filter_across(filters.point, out.data() + flip_point_x * flip_pitch);
}

/// Fills the tile's part of the map. Returns the sum of its errors, and the largest.
std::pair<double, float> flip_tile(const PicturePair& pair, const Region& region, const FlipFilters& filters,
                                   const Kernels& kernels, std::vector<float>& map) {
    if (pair.is_equal_in(grown(region, filters.radius))) return {};
    FilterTile tile(kernels, region, filters.radius, 2 * opponent_planes);
    read_opponent_colors(tile, pair.visible(pair.reference), 0, filters);
    read_opponent_colors(tile, pair.visible(pair.test), opponent_planes, filters);

    FlipRows reference{};
    FlipRows test{};
    std::array<float, flip_pitch> errors{};
    double sum = 0;
    float largest = 0;
    for (int row = 0; row < region.height; ++row) {
        filter_flip_row(tile, 0, row, filters, reference);
        filter_flip_row(tile, opponent_planes, row, filters, test);
        kernels.flip_error(reference.data(), test.data(), flip_pitch, errors.data(), region.width);
        for (int x = 0; x < region.width; ++x) {
            if (pair.is_ignored(region.x + x, region.y + row)) continue;
            const float error = map[pair.index_of(region.x + x, region.y + row)] = errors[static_cast<size_t>(x)];
            sum += error;
            largest = std::max(largest, error);
        }
    }
    return {sum, largest};
}

} // namespace

FlipError measure_flip(const PicturePair& pair, double pixels_per_degree, const Kernels& kernels) {
    if (std::clamp(pixels_per_degree, fewest_pixels_per_degree, most_pixels_per_degree) != pixels_per_degree)
        throw InputError(format_text("FLIP needs from {} to {} pixels per degree, not {}", fewest_pixels_per_degree,
                                     most_pixels_per_degree, pixels_per_degree));
    const FlipFilters filters(pixels_per_degree);
    const std::vector<Region> tiles = pair.tiles(FilterTile::size);
    FlipError error{.map = std::vector<float>(pair.size.area())};
    std::vector<std::pair<double, float>> totals(tiles.size());
    pair.for_each(tiles.size(), [&](size_t i) { totals[i] = flip_tile(pair, tiles[i], filters, kernels, error.map); });
    for (const auto& [sum, largest] : totals) {
        error.mean += sum / static_cast<double>(pair.compared_pixels);
        error.max = std::max<double>(error.max, largest);
    }
    return error;
}

Image draw_flip_map(const FlipError& error, Size size) {
    Image image(size);
    std::ranges::transform(error.map, image.pixels.begin(), [](float value) {
        const auto level = static_cast<uint8_t>(std::lround(255 * value));
        return Rgba8{level, level, level, 255};
    });
    return image;
}

} // namespace frameproof
