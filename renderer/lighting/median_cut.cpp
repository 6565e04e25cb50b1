#include "renderer/lighting/median_cut.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

namespace frameproof {
namespace {

/// In texels.
struct Region {
    glm::dvec2 least;
    glm::dvec2 most;
};

/// The y of the directions at a height in the image. It is linear within a row, so that a texel is uniform in it.
double height_of_row(double row, int rows) {
    const double whole = std::floor(row);
    return std::lerp(std::cos(whole * std::numbers::pi / rows), std::cos((whole + 1) * std::numbers::pi / rows),
                     row - whole);
}

double texel_solid_angle(int row, Size size) {
    return (height_of_row(row, size.height) - height_of_row(row + 1, size.height)) * 2 * std::numbers::pi / size.width;
}

/// The mean of the bilinearly filtered image over each texel: a small sun spreads into its neighbours.
std::vector<float> filtered_brightness(const Pixels& image) {
    const auto width = static_cast<size_t>(image.size.width);
    const auto height = static_cast<size_t>(image.size.height);
    std::vector<float> filtered(width * height);
    std::vector<float> row(width);
    for (size_t y = 0; y < height; ++y) {
        const auto brightness = [&](size_t x, size_t at_y) {
            const float* rgb = &image.floats()[3 * (at_y * width + x)];
            return rgb[0] + rgb[1] + rgb[2];
        };
        const size_t above = std::max<size_t>(y, 1) - 1;
        const size_t below = std::min(y + 1, height - 1);
        for (size_t x = 0; x < width; ++x) row[x] = brightness(x, above) + 6 * brightness(x, y) + brightness(x, below);
        for (size_t x = 0; x < width; ++x)
            filtered[y * width + x] = (row[(x > 0 ? x : width) - 1] + 6 * row[x] + row[x + 1 < width ? x + 1 : 0]) / 64;
    }
    return filtered;
}

class SummedAreaTable {
public:
    SummedAreaTable(const std::vector<float>& brightness, Size size, float threshold)
        : size_(size), stride_(static_cast<size_t>(size.width) + 1), sums_(stride_ * (size.height + 1)) {
        const float* texel = brightness.data();
        for (int y = 0; y < size.height; ++y) {
            const double solid_angle = texel_solid_angle(y, size);
            double row = 0;
            for (size_t x = 1; x < stride_; ++x) {
                row += std::max(*texel++ - threshold, 0.0F) * solid_angle;
                sums_[(y + 1) * stride_ + x] = sums_[y * stride_ + x] + row;
            }
        }
    }

    [[nodiscard]] double sum(const Region& region) const {
        return up_to(region.most) - up_to({region.least.x, region.most.y}) - up_to({region.most.x, region.least.y}) +
               up_to(region.least);
    }

private:
    [[nodiscard]] double up_to(const glm::dvec2& point) const {
        const glm::ivec2 texel = min(glm::ivec2(point), glm::ivec2(size_.width, size_.height) - 1);
        const glm::dvec2 within = point - glm::dvec2(texel);
        const double* corner = &sums_[texel.y * stride_ + texel.x];
        return glm::mix(glm::mix(corner[0], corner[1], within.x),
                        glm::mix(corner[stride_], corner[stride_ + 1], within.x), within.y);
    }

    Size size_;
    size_t stride_;
    std::vector<double> sums_;
};

/// Cuts across the side that is longer on the sphere.
std::array<Region, 2> halve_region(const Region& region, const SummedAreaTable& table, Size size) {
    const glm::dvec2 sides = (region.most - region.least) / glm::dvec2(size.width / 2.0, size.height);
    const double sine = std::sin((region.least.y + region.most.y) / 2 * std::numbers::pi / size.height);
    const int axis = sides.x * sine >= sides.y ? 0 : 1;
    const double half = table.sum(region) / 2;
    std::array halves{region, region};
    double low = region.least[axis];
    double high = region.most[axis];
    for (int step = 0; step < 16; ++step) {
        halves[0].most[axis] = halves[1].least[axis] = (low + high) / 2;
        (table.sum(halves[0]) < half ? low : high) = halves[0].most[axis];
    }
    return halves;
}

} // namespace

MedianCut median_cut(const Pixels& image, int levels) {
    const Size size = image.size;
    const std::vector<float> brightness = filtered_brightness(image);
    double total = 0;
    for (int y = 0; y < size.height; ++y) {
        const auto row = brightness.begin() + ptrdiff_t{y} * size.width;
        total += std::accumulate(row, row + size.width, 0.0) * texel_solid_angle(y, size);
    }
    MedianCut cut{.threshold = static_cast<float>(total / (4 * std::numbers::pi))};
    const SummedAreaTable table(brightness, size, cut.threshold);
    std::vector<Region> regions{{{0, 0}, {size.width, size.height}}};
    if (const double above = table.sum(regions.front()); above > total / 1000) cut.integral = static_cast<float>(above);

    for (int level = 0; level < levels; ++level) {
        std::vector<Region> halves;
        for (const Region& region : regions)
            for (const Region& half : halve_region(region, table, size)) halves.push_back(half);
        regions = std::move(halves);
    }
    for (const auto& [least, most] : regions)
        cut.cells.emplace_back(least.x / size.width, most.x / size.width, height_of_row(least.y, size.height),
                               height_of_row(most.y, size.height));
    return cut;
}

} // namespace frameproof
