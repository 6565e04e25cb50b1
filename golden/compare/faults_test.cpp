#include "golden/compare/compare.h"

#include "renderer/core/format.h"
#include "renderer/image/png.h"
#include "renderer/testing/testing.h"

#include <algorithm>
#include <cmath>

namespace frameproof {
namespace {

/// The same part of golden/scenes/land_and_waves.json, as two real devices rendered it.
Image device_sample(std::string_view device) {
    return read_png(source_path(format_text("golden/compare/samples/{}.png", device)));
}

using Injection = std::function<void(Image&)>;

Injection each_pixel_of(Region region, const std::function<Rgba8(Rgba8)>& change) {
    return [=](Image& image) {
        for (int y = region.y; y < region.y + region.height; ++y)
            for (int x = region.x; x < region.x + region.width; ++x) image.at(x, y) = change(image.at(x, y));
    };
}

Injection filled(Region region, Rgba8 color) {
    return each_pixel_of(region, [=](Rgba8) { return color; });
}

Injection graded(Region region, double gain, std::array<int, 4> lift = {}) {
    return each_pixel_of(region, [=](Rgba8 pixel) {
        const auto level = [](double value) {
            return static_cast<uint8_t>(std::lround(std::clamp(value, 0.0, 255.0)));
        };
        return Rgba8{level(pixel.r * gain + lift[0]), level(pixel.g * gain + lift[1]), level(pixel.b * gain + lift[2]),
                     level(pixel.a + lift[3])};
    });
}

Injection moved_right(int distance) {
    return [=](Image& image) {
        for (int y = 0; y < image.size.height; ++y)
            for (int x = image.size.width - 1; x >= distance; --x) image.at(x, y) = image.at(x - distance, y);
    };
}

std::string_view verdict_on(const Image& reference, const Image& test, const Tolerance& tolerance) {
    return compare_images(reference, test, {.tolerance = tolerance}).passed() ? "passes" : "**fails**";
}

TEST(Faults, MeetTheVerdictsThatTheManualPromises) {
    constexpr Region all{0, 0, 256, 256};
    constexpr Rgba8 magenta{255, 0, 255, 255};
    const std::vector<std::pair<std::string_view, Injection>> faults{
        {"None", graded(all, 1)},
        {"Green one level up in the top half", graded({0, 0, 256, 128}, 1, {0, 1, 0, 0})},
        {"All 2% darker", graded(all, 0.98)},
        {"All 10% darker", graded(all, 0.9)},
        {"A cast of 3 levels of red", graded(all, 1, {3, 0, 0, 0})},
        {"A 48x48 patch 5% darker", graded({170, 150, 48, 48}, 0.95)},
        {"Alpha 250 everywhere", graded(all, 1, {0, 0, 0, -5})},
        {"A 4x4 block with alpha 128, in fine detail", graded({110, 190, 4, 4}, 1, {0, 0, 0, -127})},
        {"One magenta pixel", filled({200, 200, 1, 1}, magenta)},
        {"A 2x2 magenta block", filled({200, 200, 2, 2}, magenta)},
        {"A 4x4 magenta block in fine detail", filled({110, 190, 4, 4}, magenta)},
        {"A 4x4 block 5 levels lighter", graded({200, 200, 4, 4}, 1, {5, 5, 5, 0})},
        {"A 4x4 block 30 levels lighter", graded({200, 200, 4, 4}, 1, {30, 30, 30, 0})},
        {"A black line, 1x16", filled({200, 200, 1, 16}, {0, 0, 0, 255})},
        {"All moved by one pixel", moved_right(1)}};

    const Image software = device_sample("lavapipe");
    const Image gpu = device_sample("h100");
    const std::string manual = read_file(source_path("docs/compare.md"));
    for (const auto& [name, inject] : faults) {
        Image same_device = software;
        Image other_device = gpu;
        inject(same_device);
        inject(other_device);
        const std::string row = format_text(
            "| {} | {} | {} | {} | {} |", name, verdict_on(software, same_device, Tolerance::exact()),
            verdict_on(software, same_device, {}), verdict_on(software, same_device, Tolerance::cross_device()),
            verdict_on(software, other_device, Tolerance::cross_device()));
        EXPECT_NE(manual.find(row), std::string::npos) << "docs/compare.md lacks the row " << row;
    }
    EXPECT_FALSE(compare_images(software, gpu).passed());
}

TEST(Faults, DoNotHideInALargeFrame) {
    const Image reference({3840, 2160}, {90, 120, 150, 255});
    Image test = reference;
    filled({3838, 2158, 2, 2}, {90, 120, 170, 255})(test);
    for (const Tolerance& tolerance : {Tolerance{}, Tolerance::cross_device()})
        EXPECT_EQ(compare_images(reference, test, {.tolerance = tolerance}).where, (Region{3838, 2158, 2, 2}));
}

TEST(Faults, AnEdgeMayMoveByOnePixelButNotTwoAndALineMayNotVanish) {
    const auto bar = [](int width) {
        Image image({64, 64}, {0, 0, 0, 255});
        filled({20, 28, width, 8}, {255, 255, 255, 255})(image);
        return image;
    };
    const Tolerance edges = Tolerance::parse("cross-device,drift=none");
    EXPECT_EQ(verdict_on(bar(10), bar(11), edges), "passes");
    EXPECT_EQ(verdict_on(bar(10), bar(12), edges), "**fails**");
    EXPECT_EQ(verdict_on(bar(1), bar(0), edges), "**fails**");
}

} // namespace
} // namespace frameproof
