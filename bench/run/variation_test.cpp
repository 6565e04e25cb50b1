#include "bench/run/variation.h"

#include "renderer/testing/testing.h"

namespace frameproof::bench {
namespace {

std::vector<Variation> sweep(const std::vector<std::string>& sweeps) {
    return expand_sweeps(sweeps);
}

TEST(Sweep, GivesEveryCombination) {
    const std::vector<Variation> points = sweep({"size=8x8, 16x16", "ball.radius=1,2,3"});
    ASSERT_EQ(points.size(), 6U);
    EXPECT_EQ(points[4].suffix, "/size:16x16/ball.radius:2");
    EXPECT_EQ(points[4].options, (Options{{"size", "16x16"}, {"set", "ball.radius=2"}}));
}

TEST(Sweep, TakesMacrosAndValuesWithCommas) {
    EXPECT_EQ(sweep({"define=LOOPS=8,16"}).at(1).suffix, "/LOOPS:16");
    EXPECT_EQ(sweep({"define=LOOPS=8,16"}).at(1).options, (Options{{"define", "LOOPS=16"}}));
    EXPECT_EQ(sweep({"orbit=0,90;45,60"}).at(1).options, (Options{{"orbit", "45,60"}}));
}

TEST(Sweep, RefusesMistakes) {
    const auto refuses = [](const std::vector<std::string>& sweeps, std::string_view cause) {
        return fails_with(ExitCode::bad_input, {"--sweep", cause}, [&] { sweep(sweeps); });
    };
    EXPECT_TRUE(refuses({"size"}, "NAME=VALUE"));
    EXPECT_TRUE(refuses({"sise=8x8"}, "did you mean 'size'"));
    EXPECT_TRUE(refuses({"msaa=1,,4"}, "empty"));
    EXPECT_TRUE(refuses({"msaa=1,1"}, "twice"));
    EXPECT_TRUE(refuses({"size=8x8,9x9", "size=4x4"}, "already"));
    const std::string six = "=1,2,3,4,5,6";
    EXPECT_TRUE(refuses({"a.a" + six, "a.b" + six, "a.c" + six, "a.d" + six}, "1024 combinations"));
}

TEST(Overlay, ReplacesOnlyTheSameMacroOrProperty) {
    const Options lower{{"define", "LOOPS=1"}, {"define", "FAST"}, {"set", "a.b=1"}};
    EXPECT_EQ(overlay(lower, parse_assignments(std::vector<std::string>{"define=LOOPS=2", "a.b=2", "no-batching"})),
              (Options{{"define", "FAST"}, {"define", "LOOPS=2"}, {"set", "a.b=2"}, {"no-batching", "true"}}));
}

} // namespace
} // namespace frameproof::bench
