#include "renderer/lighting/image_based.h"

#include <glm/gtc/packing.hpp>
#include <gtest/gtest.h>

#include <cmath>
#include <cstring>

namespace frameproof {
namespace {

constexpr int last_texel = albedo_table_side - 1;

glm::vec3 load_half_texel(std::string_view texels, size_t index) {
    uint64_t packed = 0;
    std::memcpy(&packed, texels.data() + index * sizeof packed, sizeof packed);
    return glm::unpackHalf4x16(packed);
}

TEST(AlbedoTable, ASmoothSurfaceReflectsBySchlicksFormula) {
    const std::string table = compute_albedo_table();
    for (int column = 2; column <= last_texel; ++column) {
        const double grazing = std::pow(1 - static_cast<double>(column) / last_texel, 5);
        EXPECT_NEAR(load_half_texel(table, column).r, 1 - grazing, 0.005);
        EXPECT_NEAR(load_half_texel(table, column).g, grazing, 0.005);
    }
}

TEST(AlbedoTable, TheRoughestLobeMatchesItsClosedForm) {
    // With alpha 1, D is 1 / pi and V is 1 / (2 (l + v)), so the albedo is 1 - v ln(1 + 1 / v).
    const std::string table = compute_albedo_table();
    for (int column = 4; column <= last_texel; ++column) {
        const double cosine = static_cast<double>(column) / last_texel;
        const glm::vec3 texel = load_half_texel(table, last_texel * albedo_table_side + column);
        EXPECT_NEAR(texel.r + texel.g, 1 - cosine * std::log(1 + 1 / cosine), 0.01);
    }
}

} // namespace
} // namespace frameproof
