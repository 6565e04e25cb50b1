#include "golden/compare/compare.h"

#include "golden/compare/tolerance.h"
#include "golden/compare/value_tolerance.h"
#include "renderer/scene/math.h"
#include "renderer/testing/testing.h"

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace frameproof {
namespace {

template <class Stored>
Pixels buffer_of(NumberType type, const std::vector<Stored>& values) {
    return {{static_cast<int>(values.size()), 1},
            true,
            {{"", type}},
            std::string(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Stored))};
}

Pixels floats_of(const std::vector<float>& values) {
    return buffer_of(NumberType::float32, values);
}

Pixels rgba16_pixel(const std::vector<uint16_t>& channels) {
    return make_pixels(PixelFormat::rgba16, {1, 1}, buffer_of(NumberType::uint16, channels).bytes);
}

Comparison compare_under(std::string_view tolerance, const Pixels& reference, const Pixels& test) {
    return compare_numbers(reference, test, {.tolerance = Tolerance::parse(tolerance), .heat_map = true});
}

bool forgives(std::string_view tolerance, float expected, float found) {
    return compare_under(tolerance, floats_of({expected}), floats_of({found})).metrics->values->wrong == 0;
}

TEST(CompareNumbers, AnyLimitThatIsGivenForgives) {
    const float next = std::nextafter(1.0F, 2.0F);
    EXPECT_FALSE(forgives("exact", 1, next));
    EXPECT_TRUE(forgives("default", 1, next));
    EXPECT_FALSE(forgives("default", 1, 1 + 2 * FLT_EPSILON));
    EXPECT_FALSE(forgives("absolute=1e-9", 1, next));
    EXPECT_TRUE(forgives("absolute=0.5", 1, 1.5));
    EXPECT_FALSE(forgives("absolute=0.49", 1, 1.5));
    EXPECT_TRUE(forgives("relative=0.25", -8, -6));
    EXPECT_FALSE(forgives("relative=0.25", -6, -8)); // it is a fraction of the reference
    EXPECT_TRUE(forgives("ulps=3", 1, 1 + 3 * FLT_EPSILON));
    EXPECT_FALSE(forgives("ulps=3", 1, 1 + 4 * FLT_EPSILON));
    EXPECT_TRUE(forgives("absolute=0.001,relative=0.01,ulps=0", 1000, 1009));
    EXPECT_TRUE(forgives("absolute=0.001,relative=0.01,ulps=0", 0, 0.0009F));
    EXPECT_EQ(to_text(Tolerance::parse("ulps=4,alpha=data,absolute=1e-7")), "default,alpha=data,absolute=1e-07,ulps=4");
}

TEST(CompareNumbers, NanInfinityAndZeroMatchOnlyTheirLike) {
    EXPECT_TRUE(forgives("exact", 0.0F, -0.0F));
    EXPECT_TRUE(forgives("exact", INFINITY, INFINITY));
    for (const char* loose : {"absolute=1e38,relative=1e38,ulps=4294967295", "levels=255"}) {
        EXPECT_FALSE(forgives(loose, 1, NAN));
        EXPECT_FALSE(forgives(loose, NAN, 1));
        EXPECT_FALSE(forgives(loose, FLT_MAX, INFINITY));
        EXPECT_FALSE(forgives(loose, INFINITY, -INFINITY));
    }
    const Comparison both = compare_under("exact", floats_of({NAN, 1}), floats_of({-NAN, 1}));
    EXPECT_EQ(both.metrics->values->wrong, 0U);
    EXPECT_TRUE(contains(both.reasons.at(0), "1 value is NaN in both"));
}

TEST(CompareNumbers, CountsUlpsAsTheFormatsDefineThem) {
    const ValueTolerance singles({}, NumberType::float32);
    EXPECT_EQ(singles.steps_between(1, 2), 1 << 23);
    EXPECT_EQ(singles.steps_between(-FLT_TRUE_MIN, FLT_TRUE_MIN), 2);
    EXPECT_EQ(singles.steps_between(0, FLT_MAX), 0x7F7FFFFF);
    EXPECT_EQ(singles.steps_between(0.1, 0.1F), 0);
    EXPECT_EQ(ValueTolerance({}, NumberType::float64).steps_between(1, 1 + DBL_EPSILON), 1);
    const ValueTolerance halves({}, NumberType::float16);
    for (uint16_t code = 0; code < 0x7C00; code += 7)
        ASSERT_EQ(halves.steps_between(0, buffer_of(NumberType::float16, std::vector{code}).at(0, 0)), code);
    EXPECT_EQ(halves.steps_between(2048, 2049), 0); // a tie rounds to the even half
    EXPECT_EQ(halves.steps_between(2048, 2051), 2);
}

TEST(CompareNumbers, TheKernelAgreesWithTheRuleOnValuesOfEverySize) {
    SeededRandom random(5);
    for (const auto& [kernels, type] : {std::pair{portable_kernels(), NumberType::float16},
                                        {portable_kernels(), NumberType::float32},
                                        {fastest_kernels(), NumberType::float16},
                                        {fastest_kernels(), NumberType::float32}})
        for (const char* text : {"exact", "ulps=3", "absolute=1e-5,relative=1e-4"}) {
            const ValueTolerance rule(Tolerance::parse(text), type);
            std::vector<double> expected;
            std::vector<double> found;
            for (int i = 0; i < 1000; ++i) {
                const int exponent = type == NumberType::float16 ? random.below(50) - 30 : random.below(290) - 155;
                expected.push_back(i % 50 == 0 ? 0 : std::ldexp(random.below(8193) - 4096, exponent - 12));
                found.push_back(expected.back() + std::ldexp(random.below(9) - 4, exponent - random.below(28)));
            }
            std::vector<int> marks(expected.size());
            const FloatSums sums =
                kernels.sum_float_errors(expected.data(), found.data(), 1000, *rule.float_limits(), marks.data());
            double max_steps = 0;
            double squares = 0;
            for (size_t i = 0; i < marks.size(); ++i) {
                ASSERT_EQ(marks[i] < Kernels::wrong_mark, rule.forgives(expected[i], found[i])) << expected[i];
                ASSERT_EQ(marks[i] == 0, expected[i] == found[i]);
                max_steps = std::max(max_steps, rule.steps_between(expected[i], found[i]));
                squares += (found[i] - expected[i]) * (found[i] - expected[i]);
            }
            EXPECT_EQ(sums.max_steps, max_steps);
            EXPECT_NEAR(sums.squared_error / squares, 1, 1e-12);
        }
}

TEST(CompareNumbers, IntegersMustBeEqual) {
    const Pixels counts = buffer_of<uint32_t>(NumberType::uint32, {5, 4'000'000'000, 7});
    const Comparison result =
        compare_under("cross-device,relative=1", buffer_of<int64_t>(NumberType::int64, {5, 4'000'000'001, 8}), counts);
    EXPECT_EQ(result.reasons.at(0), "[1]: expected 4000000001, found 4000000000; 1 more value is wrong");
    EXPECT_FALSE(
        compare_under("default", buffer_of<double>(NumberType::float64, {5, 4'000'000'001, 7}), counts).passed());
    EXPECT_TRUE(compare_under("exact", buffer_of<double>(NumberType::float64, {5, 4e9, 7}), counts).passed());
}

TEST(CompareNumbers, NamesTheFieldOfAFlatReference) {
    const Pixels points = make_buffer({{"at.x"}, {"at.y"}}, floats_of({1, 2, 3, 4.5}).bytes);
    const Comparison result = compare_under("exact", floats_of({1, 2, 3, 4}), points);
    EXPECT_EQ(result.reasons.at(0), "[1].at.y: expected 4, found 4.5; no other value is wrong");
    EXPECT_EQ(compare_under("exact", floats_of({1, 2, 3}), floats_of({1, 2})).reasons.at(0),
              "the sizes differ: expected 3 values, found 2 values");
}

TEST(CompareNumbers, FieldsInAnotherOrderDiffer) {
    const auto record = [](const char* first, const char* second) {
        return make_buffer({{first}, {second}}, floats_of({1, 2}).bytes);
    };
    EXPECT_FALSE(compare_under("exact", record("x", "y"), record("y", "x")).passed());
    EXPECT_TRUE(compare_under("exact", record("x", "y"), record("at.x", "at.y")).passed());
}

TEST(CompareNumbers, FlipAloneChecksNothingBeyondWhite) {
    const auto flat = [](float value) { return float_pixels({16, 16}, std::vector<float>(768, value)); };
    EXPECT_TRUE(compare_under("flip=0.05,levels=255", flat(0.5), flat(0.5)).passed());
    EXPECT_FALSE(compare_under("flip=0.05,levels=255", flat(5.5), flat(9.5)).passed());
}

TEST(CompareNumbers, FindsOneValueInALargePicture) {
    constexpr Size size{400, 200};
    std::vector<float> values(4 * size.area(), 16);
    const Pixels reference = float_pixels(size, values);
    values[4 * (199 * 400 + 321) + 2] = 17;
    const Pixels test = float_pixels(size, values);
    const Comparison result = compare_under("default", reference, test);
    EXPECT_EQ(result.reasons.at(0), "(321, 199) B: expected 16, found 17; no other value is wrong");
    EXPECT_EQ(result.where, (Region{321, 199, 1, 1}));
    EXPECT_EQ(result.metrics->values->max_relative, 0.0625);
    EXPECT_EQ(result.metrics->values->max_ulps, 1 << 19);
    EXPECT_GT(result.heat_map->at(321, 199).r, 200);
    EXPECT_TRUE(compare_numbers(reference, test, {.ignore = {{321, 199, 1, 1}}}).passed());
}

TEST(CompareNumbers, CrossDeviceForgivesEdgesAndSpecksButNotNan) {
    const auto picture = [](int edge, float speck) {
        std::vector<float> values(size_t{16} * 16);
        for (size_t i = 0; i < values.size(); ++i) values[i] = static_cast<int>(i % 16) < edge ? 2.0F : 50.0F;
        values[17] = speck;
        return float_pixels({16, 16}, values);
    };
    EXPECT_TRUE(compare_under("cross-device", picture(8, 2), picture(9, 3)).passed());
    EXPECT_FALSE(compare_under("cross-device", picture(8, 2), picture(11, 2)).passed());
    EXPECT_FALSE(compare_under("cross-device", picture(8, 2), picture(8, NAN)).passed());
}

TEST(CompareNumbers, RgbHasAnAlphaOfOne) {
    const Pixels rgb = float_pixels({1, 1}, std::array{1.0F, 2.0F, 3.0F});
    EXPECT_TRUE(compare_under("exact", rgb, float_pixels({1, 1}, std::array{1.0F, 2.0F, 3.0F, 1.0F})).passed());
    EXPECT_FALSE(compare_under("exact", rgb, float_pixels({1, 1}, std::array{1.0F, 2.0F, 3.0F, 0.0F})).passed());
}

TEST(CompareNumbers, SixteenBitsCountInFullAndGetOneOfTheirOwnSteps) {
    const Pixels grey = rgba16_pixel({32768, 32768, 32768, 65535});
    const auto red_of = [](uint16_t red) { return rgba16_pixel({red, 32768, 32768, 65535}); };
    EXPECT_TRUE(contains(compare_under("exact", grey, red_of(32769)).reasons.at(0),
                         "1 of 65535 off at (0, 0): expected 32768 32768 32768 65535, found 32769 "));
    EXPECT_TRUE(compare_under("default", grey, red_of(32769)).passed());
    EXPECT_FALSE(compare_under("default", grey, red_of(32770)).passed());
    EXPECT_TRUE(compare_under("levels=2", grey, red_of(32768 + 514)).passed());
    EXPECT_FALSE(compare_under("levels=2", grey, red_of(32768 + 515)).passed());
    EXPECT_FALSE(compare_under("ulps=2", grey, red_of(32771)).passed());
    const Comparison mixed = compare_under("exact", to_numbers(Image({1, 1}, {128, 128, 128, 255})), red_of(33000));
    EXPECT_EQ(mixed.metrics->wrong_pixels, 0U);
    EXPECT_TRUE(contains(mixed.reasons.at(0), "at the lower depth"));
}

TEST(CompareNumbers, ColourUnderAlphaCountsUnlessAlphaIsSaidToBeOpacity) {
    const Pixels red = to_numbers(Image({4, 4}, {255, 0, 0, 0}));
    const Pixels green = to_numbers(Image({4, 4}, {0, 255, 0, 0}));
    EXPECT_TRUE(contains(compare_under("exact", red, green).reasons.back(), "alpha=opacity"));
    EXPECT_TRUE(compare_under("alpha=opacity", red, green).passed());
    EXPECT_FALSE(compare_under("alpha=data", red, green).passed());
    EXPECT_FALSE(compare_under("cross-device,alpha=data", red, green).passed());
    EXPECT_FALSE(compare_under("levels=255,flip=0.1,alpha=data", red, green).passed());
    const Pixels faint = to_numbers(Image({1, 1}, {200, 0, 0, 1}));
    EXPECT_FALSE(compare_under("default", faint, to_numbers(Image({1, 1}, {0, 0, 0, 1}))).passed());
}

TEST(CompareNumbers, SaysHowToJudgeByFlipAndFailsAToleranceThatCannotFail) {
    Image speck({64, 64}, {90, 90, 90, 255});
    const Pixels flat = to_numbers(speck);
    speck.at(3, 3).r = 200;
    EXPECT_TRUE(
        contains(compare_under("flip=0.05", flat, to_numbers(speck)).reasons.back(), "by FLIP only, add levels=255"));
    const Comparison by_flip = compare_under("flip=0.05,levels=255", flat, to_numbers(speck));
    EXPECT_TRUE(by_flip.passed() && by_flip.warnings.empty());
    for (const char* loose : {"levels=255", "pixels=4096"})
        EXPECT_TRUE(contains(compare_under(loose, flat, flat).reasons.at(0), "nothing was checked"));
}

} // namespace
} // namespace frameproof
