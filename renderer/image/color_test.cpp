#include "renderer/image/color.h"

#include "renderer/testing/testing.h"

#include <cmath>

namespace frameproof {
namespace {

TEST(Color, FollowsTheSrgbCurve) {
    EXPECT_NEAR(srgb_to_linear(0.5F), 0.214041, 1e-6);
    for (int level = 0; level < 256; ++level) EXPECT_EQ(to_srgb8(from_srgb8(static_cast<uint8_t>(level))), level);
    for (int step = 0; step <= 997; ++step)
        EXPECT_EQ(to_srgb8(static_cast<float>(step / 997.0)), encoded(step / 997.0, 0, 0).r) << step;
}

TEST(Color, ClampsWhatIsOutOfRange) {
    EXPECT_EQ(to_srgb8(-1), 0);
    EXPECT_EQ(to_srgb8(NAN), 0);
    EXPECT_EQ(to_srgb8(INFINITY), 255);
}

TEST(Color, ParsesHex) {
    EXPECT_EQ(parse_hex_color("#0a80Ff"), (Rgba8{10, 128, 255, 255}));
    EXPECT_EQ(parse_hex_color("#01020304"), (Rgba8{1, 2, 3, 4}));
    EXPECT_EQ(parse_hex_color("#f80"), (Rgba8{255, 136, 0, 255}));
    EXPECT_EQ(parse_color("White"), (Rgba8{255, 255, 255, 255}));
    EXPECT_EQ(parse_color("green"), (Rgba8{0, 128, 0, 255}));
    for (const char* text : {"", "#ff", "#ffg", "0a80ff", "#0a80fg", "#-a80ff"})
        EXPECT_EQ(parse_hex_color(text), std::nullopt);
}

TEST(Image, IsUnpremultipliedInLinearLight) {
    Rgba8 half = encoded(0.5 * 0.8, 0.5 * 0.2, 0);
    half.a = 128;
    const std::vector<Rgba8> pixels{half, {9, 9, 9, 0}};
    const Image image = to_image({pixels.data(), {2, 1}, 2, PixelView::Alpha::premultiplied});
    Rgba8 straight = encoded(0.8, 0.2, 0);
    straight.a = 128;
    EXPECT_TRUE(is_near(image.at(0, 0), straight));
    EXPECT_EQ(image.at(1, 0), Rgba8{});
}

} // namespace
} // namespace frameproof
