#include "renderer/lighting/median_cut.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace frameproof {
namespace {

/// Of 64x32 texels: the rows above `bright_rows` have a brightness of 3, and the rest are black.
Pixels bright_cap(size_t bright_rows) {
    std::vector<float> rgb(bright_rows * 64 * 3, 1);
    rgb.resize(size_t{64} * 32 * 3);
    return float_pixels({64, 32}, rgb);
}

TEST(MedianCut, CellsCoverTheSphereAndGatherWhereTheLightIs) {
    const MedianCut cut = median_cut(bright_cap(16), 8);
    EXPECT_NEAR(cut.threshold, 1.5, 1e-3);
    EXPECT_NEAR(cut.integral, 1.5 * 2 * std::numbers::pi, 0.3);
    ASSERT_EQ(cut.cells.size(), 256U);
    double sphere = 0;
    for (const glm::vec4& cell : cut.cells) {
        sphere += (cell.y - cell.x) * (cell.z - cell.w) / 2;
        // The filter dims the row at the horizon.
        EXPECT_NEAR(256 * (cell.y - cell.x) * (cell.z - std::max(cell.w, 0.0F)), 1, 0.35);
    }
    EXPECT_NEAR(sphere, 1, 1e-5);
}

TEST(MedianCut, UniformLightIsLeftToTheBsdf) {
    EXPECT_EQ(median_cut(bright_cap(32), 4).integral, 0);
    EXPECT_EQ(median_cut(bright_cap(0), 4).integral, 0);
}

} // namespace
} // namespace frameproof
