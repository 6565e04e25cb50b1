#include "renderer/image/texture_data.h"

#include "renderer/testing/testing.h"

namespace frameproof {
namespace {

std::vector<Image> smaller_mips(const Image& image, bool srgb) {
    std::vector<Image> mips;
    mips.reserve(mip_count(image.size));
    for (int mip = 0; mip < mip_count(image.size); ++mip) mips.emplace_back(mip_size(image.size, mip));
    MipChain chain(image.size, srgb, [&](int mip, int top, const PixelView& band) {
        std::copy_n(band.pixels, band.size.area(), &mips[mip].at(0, top));
    });
    for (int y = 0; y < image.size.height; ++y) chain.add({&image.at(0, y), static_cast<size_t>(image.size.width)});
    EXPECT_EQ(mips.front(), image);
    return {mips.begin() + 1, mips.end()};
}

TEST(Mips, ARampStaysARampFromBandToBand) {
    Image image({2, 128});
    const auto grey = [](int level) { return Rgba8{uint8_t(level), uint8_t(level), uint8_t(level), uint8_t(level)}; };
    for (int y = 0; y < 128; ++y) image.at(0, y) = image.at(1, y) = grey(2 * y);
    int rows = 1; // of the image in a row of the level
    for (const Image& level : smaller_mips(image, false)) {
        rows *= 2;
        for (int y = 0; y < level.size.height; ++y) ASSERT_EQ(level.at(0, y), grey(2 * y * rows + rows - 1));
    }
}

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
