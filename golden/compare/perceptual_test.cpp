#include "golden/compare/perceptual.h"

#include "renderer/core/document.h"
#include "renderer/image/png.h"
#include "renderer/scene/math.h"
#include "renderer/testing/testing.h"

#include <algorithm>
#include <cmath>

namespace frameproof {
namespace {

class Perceptual : public testing::TestWithParam<Kernels (*)()> {};
INSTANTIATE_TEST_SUITE_P(Kernels, Perceptual, testing::Values(portable_kernels, fastest_kernels),
                         [](const auto& kernels) { return kernels.index == 0 ? "portable" : "fastest"; });

TEST_P(Perceptual, FlipMatchesNvidiasTool) {
    SKIP_WITHOUT_TEST_DATA();
    const Document expected = Document::load(*test_data("flip/expected.json"));
    for (const Field& item : expected.root().at("cases").items()) {
        SCOPED_TRACE(item.at("name").text());
        const Image reference = read_png(item.at("reference").path());
        const Image test = read_png(item.at("test").path());
        const FlipError error = measure_flip(PicturePair(reference, test, {}), item.at("ppd").number(), GetParam()());
        EXPECT_NEAR(error.mean, item.at("mean").number(), 0.00002);
        EXPECT_NEAR(error.max, item.at("max").number(), 0.0005);
        const Image map = read_png(item.at("errorMap").path());
        double worst = 0;
        for (size_t i = 0; i < map.pixels.size(); ++i)
            worst = std::max(worst, std::abs(255.0 * error.map[i] - map.pixels[i].r));
        EXPECT_LT(worst, 1);
    }
}

TEST_P(Perceptual, FlipOfFlatColoursFollowsThePaper) {
    const auto flip_of = [&](Rgba8 one, Rgba8 other) {
        return measure_flip(PicturePair(Image({300, 70}, one), Image({300, 70}, other), {}), 67, GetParam()()).mean;
    };
    // Green against blue defines the largest error. Black against white is 100 in L*, where that largest is 41.2761.
    EXPECT_NEAR(flip_of({0, 255, 0, 255}, {0, 0, 255, 255}), 1, 1e-4);
    EXPECT_NEAR(flip_of({0, 0, 0, 255}, {255, 255, 255, 255}), 0.95 + 0.05 * (std::pow(100, 0.7) / 41.2761 - 0.4) / 0.6,
                1e-4);
}

/// The formula of the paper, window by window, for grey pictures.
double ssim_by_definition(const Image& one, const Image& other) {
    double total = 0;
    for (int top = 0; top + 11 <= one.size.height; ++top)
        for (int left = 0; left + 11 <= one.size.width; ++left) {
            const auto mean = [&](auto value) {
                double sum = 0;
                double weights = 0;
                for (int i = 0; i < 121; ++i) {
                    const int across = i % 11 - 5;
                    const int down = i / 11 - 5;
                    const double weight = std::exp(-(across * across + down * down) / 4.5);
                    const int x = left + 5 + across;
                    const int y = top + 5 + down;
                    sum += weight * value(one.at(x, y).g, other.at(x, y).g);
                    weights += weight;
                }
                return sum / weights;
            };
            const double x = mean([](double a, double) { return a; });
            const double y = mean([](double, double b) { return b; });
            const double variances = mean([&](double a, double b) { return (a - x) * (a - x) + (b - y) * (b - y); });
            const double covariance = mean([&](double a, double b) { return (a - x) * (b - y); });
            total +=
                (2 * x * y + 6.5025) * (2 * covariance + 58.5225) / ((x * x + y * y + 6.5025) * (variances + 58.5225));
        }
    return total / ((one.size.width - 10) * (one.size.height - 10));
}

TEST_P(Perceptual, SsimFollowsThePaper) {
    SeededRandom random(5);
    for (const Size size : {Size{275, 13}, Size{12, 80}}) {
        Image one(size);
        Image other(size);
        for (size_t i = 0; i < size.area(); ++i) {
            const auto level = static_cast<uint8_t>(random.below(100));
            const auto changed = static_cast<uint8_t>(level + random.below(60));
            one.pixels[i] = {level, level, level, 255};
            other.pixels[i] = {changed, changed, changed, 255};
        }
        EXPECT_NEAR(measure_ssim(PicturePair(one, other, {}), GetParam()()), ssim_by_definition(one, other), 1e-5);
    }
}

} // namespace
} // namespace frameproof
