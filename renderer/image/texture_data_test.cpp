#include "renderer/image/texture_data.h"

#include "renderer/testing/testing.h"

namespace frameproof {
namespace {

TEST(Mips, ColoursAverageInLinearLightAndDataAsItIs) {
    Image image({2, 2}, {0, 0, 0, 0});
    image.at(0, 0) = image.at(1, 1) = {255, 255, 255, 255};
    EXPECT_EQ(smaller_mips(image, true).at(0).at(0, 0), (Rgba8{188, 188, 188, 128}));
    EXPECT_EQ(smaller_mips(image, false).at(0).at(0, 0), (Rgba8{128, 128, 128, 128}));
}

TEST(Mips, AFlatImageKeepsItsLevelThroughOddSizes) {
    for (int level = 0; level < 256; ++level) {
        const Rgba8 fill{uint8_t(level), uint8_t(level), uint8_t(level), uint8_t(level)};
        const std::vector expected{Image({6, 1}, fill), Image({3, 1}, fill), Image({1, 1}, fill)};
        for (const bool srgb : {false, true}) ASSERT_EQ(smaller_mips(Image({13, 3}, fill), srgb), expected);
    }
}

} // namespace
} // namespace frameproof
