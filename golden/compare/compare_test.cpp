#include "golden/compare/compare.h"

#include "golden/compare/kernels.h"
#include "golden/compare/operand.h"
#include "golden/compare/tolerance.h"
#include "renderer/image/png.h"
#include "renderer/image/png_chunks.h"
#include "renderer/scene/math.h"
#include "renderer/testing/testing.h"

#include <algorithm>
#include <cmath>

namespace frameproof {
namespace {

constexpr Rgba8 grey{100, 100, 100, 255};

Image with_block(Image image, Region block, Rgba8 color) {
    for (int y = block.y; y < block.y + block.height; ++y)
        for (int x = block.x; x < block.x + block.width; ++x) image.at(x, y) = color;
    return image;
}

Image noise(SeededRandom& random, Size size, bool opaque) {
    Image image(size);
    const auto level = [&] { return static_cast<uint8_t>(random.below(256)); };
    for (Rgba8& pixel : image.pixels) pixel = {level(), level(), level(), opaque ? uint8_t{255} : level()};
    return image;
}

bool passes_under(std::string_view tolerance, const Image& reference, const Image& test) {
    return compare_images(reference, test, {.tolerance = Tolerance::parse(tolerance)}).passed();
}

TEST(Compare, SaysWhyAndWhere) {
    const Image reference({100, 80}, grey);
    Image test = with_block(reference, {30, 28, 8, 6}, {110, 100, 100, 255});
    test.at(33, 32) = {100, 100, 0, 255};
    const Comparison result = compare_images(reference, test);
    ASSERT_EQ(result.reasons.size(), 1U);
    EXPECT_EQ(result.reasons[0], "48 pixels are wrong (0.6%), within 8x6 at (30, 28); the worst is 100 levels off at "
                                 "(33, 32): expected #646464, found #646400");
    EXPECT_EQ(result.where, (Region{30, 28, 8, 6}));
}

TEST(Compare, DifferentSizesAreAMismatch) {
    const Comparison result = compare_images(Image({4, 3}), Image({3, 4}));
    EXPECT_EQ(result.reasons, std::vector<std::string>{"the sizes differ: expected 4x3, found 3x4"});
    EXPECT_FALSE(result.metrics);
}

TEST(Compare, AsOpacityAlphaHidesColour) {
    const Comparison result =
        compare_images(Image({20, 20}, {255, 0, 0, 0}), Image({20, 20}, {0, 9, 200, 0}),
                       {.tolerance = Tolerance::parse("exact,alpha=opacity"), .ssim = true, .flip = true});
    EXPECT_TRUE(result.passed());
    EXPECT_EQ(result.metrics->differing_pixels, 0U);
    EXPECT_EQ(result.metrics->flip->max, 0);
    EXPECT_NEAR(*result.metrics->ssim, 1, 1e-9);
    EXPECT_FALSE(passes_under("exact", Image({1, 1}, {1, 0, 0, 1}), Image({1, 1}, {0, 0, 0, 1})));
    EXPECT_TRUE(passes_under("alpha=opacity", Image({1, 1}, {255, 0, 0, 1}), Image({1, 1}, {0, 0, 0, 0})));
}

TEST(Compare, MasksAndRegionsHideOnlyWhatTheyCover) {
    const Image reference({40, 40}, grey);
    const Image test = with_block(reference, {10, 10, 4, 4}, {255, 0, 0, 255});
    const Image mask = with_block(Image({40, 40}, {0, 0, 0, 255}), {10, 10, 4, 2}, {255, 255, 255, 255});
    EXPECT_EQ(compare_images(reference, test, {.mask = mask}).where, (Region{10, 12, 4, 2}));

    const Comparison hidden =
        compare_images(reference, test, {.ignore = {{10, 12, 4, 999}}, .mask = mask, .flip = true});
    EXPECT_TRUE(hidden.passed());
    EXPECT_EQ(hidden.metrics->compared_pixels, 1600U - 4 * 30);
    EXPECT_EQ(hidden.metrics->flip->max, 0);
}

TEST(Compare, OptionsKeepTheirMask) {
    Image mask = with_block(Image({8, 8}, {0, 0, 0, 255}), {0, 0, 4, 8}, {255, 255, 255, 255});
    const CompareOptions options{.mask = mask};
    mask.at(0, 0) = {};
    EXPECT_EQ(compare_images(mask, mask, options).metrics->compared_pixels, 32U);
}

TEST(Compare, RefusesAMaskThatMakesNoSense) {
    const Image image({8, 8}, grey);
    const auto refuses = [&](const CompareOptions& options, std::string_view cause) {
        return fails_with(ExitCode::bad_input, {cause}, [&] { compare_images(image, image, options); });
    };
    EXPECT_TRUE(refuses({.mask = Image({4, 4})}, "the mask is 4x4"));
    EXPECT_TRUE(refuses({.ignore = {{0, 0, 8, 8}}}, "nothing would be compared"));
    EXPECT_TRUE(refuses({.ignore = {{8, 0, 2, 2}}}, "has no pixel"));
}

TEST(Compare, EachAdjustmentMovesTheVerdict) {
    const Image reference({64, 64}, grey);
    const Image test = with_block(reference, {8, 8, 2, 2}, {132, 100, 100, 255});
    // The tile's red moves by 4 * 32 / 1024, and PSNR is 20 log10(255 / sqrt(4 * 32^2 / (3 * 4096))) = 52.9.
    for (const char* loose : {"levels=32", "pixels=4", "specks=4", "levels=255,drift=0.125", "levels=255,psnr=52.8",
                              "levels=255,flip=0.01", "levels=255,ssim=0.9"})
        EXPECT_TRUE(passes_under(loose, reference, test)) << loose;
    for (const char* tight : {"levels=31", "pixels=3", "specks=3", "levels=255,drift=0.12", "levels=255,psnr=53",
                              "levels=255,flip=0.00001", "levels=255,ssim=0.99999"})
        EXPECT_FALSE(passes_under(tight, reference, test)) << tight;
}

TEST(Compare, TheHeatMapTellsWrongFromForgiven) {
    const Image reference({8, 8}, grey);
    const Image test = with_block(with_block(reference, {1, 1, 1, 1}, {101, 100, 100, 255}), {5, 5, 1, 1}, {});
    const Image map = compare_images(reference, test, {.heat_map = true}).heat_map.value();
    EXPECT_GT(map.at(1, 1).b, 2 * map.at(1, 1).r);
    EXPECT_EQ(map.at(5, 5).r, 255);
    EXPECT_EQ(map.at(3, 3).r, map.at(3, 3).b);
}

TEST(Compare, ReadsAReadbackHeapInPlace) {
    const Image heap = with_block(Image({64, 9}, {1, 2, 3, 4}), {0, 0, 50, 9}, {100, 100, 100, 7});
    const PixelView view(heap.pixels.data(), {50, 9}, 64, PixelView::Alpha::ignored);
    EXPECT_TRUE(compare_images(Image({50, 9}, grey), view, {.tolerance = Tolerance::exact()}).passed());
    EXPECT_FALSE(compare_images(Image({50, 9}, {100, 100, 100, 7}), view).passed());
}

TEST(Compare, AgreesWithTheDefinitionsOnRandomPairs) {
    SeededRandom random(3);
    for (int round = 0; round < 60; ++round) {
        // The last round is large enough for threads.
        const Size size = round == 59 ? Size{701, 403} : Size{1 + random.below(90), 1 + random.below(90)};
        const Image reference = noise(random, size, true);
        Image test = reference;
        for (int changes = random.below(50); changes > 0; --changes)
            test.at(random.below(size.width), random.below(size.height)).g += static_cast<uint8_t>(random.below(9));
        Metrics expected;
        for (size_t i = 0; i < size.area(); ++i) {
            const int error = std::abs(test.pixels[i].g - reference.pixels[i].g);
            expected.differing_pixels += error > 0 ? 1 : 0;
            expected.wrong_pixels += error > 1 ? 1 : 0;
            expected.max_error = std::max(expected.max_error, error);
            expected.rmse += error * error / (3.0 * static_cast<double>(size.area()));
        }
        const Comparison result = compare_images(reference, test);
        EXPECT_EQ(result.metrics->differing_pixels, expected.differing_pixels);
        EXPECT_EQ(result.metrics->wrong_pixels, expected.wrong_pixels);
        EXPECT_EQ(result.metrics->max_error, expected.max_error);
        EXPECT_NEAR(result.metrics->rmse, std::sqrt(expected.rmse), 1e-9);
        EXPECT_EQ(result.passed(), expected.wrong_pixels == 0);
    }
}

TEST(Compare, EachKernelScalesEveryChangeByEveryOpacityAndRoundsUp) {
    for (const Kernels& kernels : {portable_kernels(), fastest_kernels()})
        for (uint32_t opacity = 0; opacity < 256; ++opacity) {
            const std::vector<uint32_t> black(256, opacity << 24);
            const std::vector<uint64_t> black16(256, uint64_t{opacity} * 257 << 48);
            std::vector<uint32_t> green;
            std::vector<uint64_t> green16;
            std::vector<int> expected;
            std::vector<int> expected16;
            for (uint32_t level = 0; level < 256; ++level) {
                green.push_back(black[0] | level << 8);
                green16.push_back(black16[0] | uint64_t{level} * 257 << 16);
                expected.push_back(static_cast<int>(std::ceil(level * opacity / 255.0)));
                expected16.push_back(static_cast<int>(std::ceil(level * 257 * opacity / 255.0)));
            }
            std::vector<int> errors(256);
            kernels.sum_errors8(green.data(), black.data(), 256, false, 0, errors.data());
            ASSERT_EQ(errors, expected);
            kernels.sum_errors16(black16.data(), green16.data(), 256, false, 0, errors.data());
            ASSERT_EQ(errors, expected16);
        }
}

TEST(Compare, IsReflexiveAndSymmetric) {
    SeededRandom random(4);
    for (int round = 0; round < 30; ++round) {
        const Size size{1 + random.below(50), 1 + random.below(50)};
        const Image one = noise(random, size, false);
        const Image other = noise(random, size, false);
        EXPECT_TRUE(passes_under("exact,flip=0,ssim=0.999999", one, one));
        const CompareOptions options{.tolerance = Tolerance::cross_device(), .ssim = true, .flip = true};
        const Metrics there = *compare_images(one, other, options).metrics;
        const Metrics back = *compare_images(other, one, options).metrics;
        EXPECT_EQ(there.wrong_pixels, back.wrong_pixels);
        EXPECT_EQ(there.drift, back.drift);
        EXPECT_NEAR(*there.ssim, *back.ssim, 1e-6);
        EXPECT_NEAR(there.flip->mean, back.flip->mean, 1e-6);
        EXPECT_LE(there.flip->max, 1.00001);
    }
}

TEST(Tolerance, GoesToTextAndBack) {
    for (const char* text : {"exact", "default", "cross-device", "default,levels=3,pixels=20,flip=0.05",
                             "cross-device,specks=0,drift=none", "exact,ssim=0.98,psnr=40"})
        EXPECT_EQ(to_text(Tolerance::parse(text)), text);
}

TEST(Tolerance, RefusesMistakes) {
    const auto refuses = [](std::string_view text, std::string_view cause) {
        return fails_with(ExitCode::bad_input, {cause}, [&] { Tolerance::parse(text); });
    };
    EXPECT_TRUE(refuses("crossdevice", "did you mean 'cross-device'"));
    EXPECT_TRUE(refuses("level=2", "did you mean 'levels'"));
    EXPECT_TRUE(refuses("levels=1.5", "whole number"));
    EXPECT_TRUE(refuses("levels=2,exact", "KEY=VALUE"));
}

TEST(Operand, AnAnimatedPngIsRefused) {
    const std::string still = encode_png(Image({2, 2}, grey));
    std::vector<PngChunk> chunks = read_png_chunks(still, "");
    chunks.insert(chunks.begin() + 1, {"acTL", {"\0\0\0\2\0\0\0\0", 8}});
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"a.png", "animated"},
                           [&] { Operand::decode(write_png_chunks(chunks), "a.png"); }));
}

} // namespace
} // namespace frameproof
