#include "renderer/scene/patterns.h"

#include "renderer/testing/testing.h"

#include <algorithm>
#include <cmath>

namespace frameproof {
namespace {

constexpr glm::vec4 black_and_white[] = {{0, 0, 0, 1}, {1, 1, 1, 1}};

TEST(Patterns, ACheckerAlternates) {
    const Image image = checker_pattern(8, 4, black_and_white[1], black_and_white[0]);
    for (int y = 0; y < 8; ++y)
        for (int x = 0; x < 8; ++x) EXPECT_EQ(image.at(x, y).r, (x / 2 + y / 2) % 2 == 0 ? 255 : 0);
}

TEST(Patterns, AGradientMixesInLinearLight) {
    const Image image = gradient_pattern(3, black_and_white);
    EXPECT_EQ(image.at(0, 0).r, 0);
    EXPECT_EQ(image.at(1, 1).r, 188);
    EXPECT_EQ(image.at(2, 2).r, 255);
}

TEST(Patterns, NoiseIsSmoothSeededAndPeriodic) {
    const Noise noise{.seed = 5, .octaves = 3, .period = 4};
    double difference = 0;
    for (int i = -200; i < 200; ++i) {
        const glm::dvec2 place(i * 0.037, i * -0.059);
        EXPECT_NEAR(noise.at(place), noise.at(place + glm::dvec2(4, -8)), 1e-12);
        EXPECT_NEAR(noise.at(place), noise.at(place + 1e-4), 0.01);
        difference += std::abs(noise.at(place) - Noise{6, 3, 4}.at(place));
    }
    EXPECT_GT(difference / 400, 0.2);
}

TEST(Patterns, BumpsLeanAwayFromRisingGround) {
    const Noise noise{.period = 2};
    const Image image = bump_pattern(128, noise, 0.3);
    for (int i = 0; i < 128; i += 9) {
        const glm::dvec2 place = glm::dvec2(i + 0.5, 127.5 - i) / 64.0;
        const auto rise = [&](glm::dvec2 along) {
            return 0.3 * (noise.at(place + 1e-6 * along) - noise.at(place)) / 1e-6;
        };
        const glm::dvec3 normal = glm::normalize(glm::dvec3(-rise({1, 0}), -rise({0, -1}), 1));
        EXPECT_NEAR(image.at(i, 127 - i).r, 127.5 * (normal.x + 1), 5);
        EXPECT_NEAR(image.at(i, 127 - i).g, 127.5 * (normal.y + 1), 5);
    }
}

TEST(Patterns, AFenceIsOpenBetweenItsWiresAndClosedAtItsFrame) {
    const Image image = fence_pattern(256, {.cells = 3, .wire_width = 0.25});
    EXPECT_NEAR(static_cast<double>(std::ranges::count(image.pixels, 0, &Rgba8::a)) / (256 * 256), 0.75 * 0.75, 0.01);
    const Image framed = fence_pattern(64, {.cells = 3, .wire_width = 0.1, .frame_width = 0.1});
    for (int x = 0; x < 64; ++x) EXPECT_EQ(framed.at(x, 5).a, 255);
}

} // namespace
} // namespace frameproof
