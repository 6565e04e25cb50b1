#include "bench/judge/trend.h"

#include "bench/judge/result_file.h"
#include "bench/judge/test_random.h"
#include "renderer/core/format.h"
#include "renderer/testing/testing.h"

#include <iostream>

namespace frameproof::bench {
namespace {

/// The share of 1,000 histories of 100 results, with 2% noise, whose segments are as `holds` asks.
double share_of_histories(const std::function<double(size_t, TestRandom&)>& level_at,
                          const std::function<bool(const std::vector<Segment>&)>& holds) {
    constexpr int trials = 1000;
    TestRandom random;
    int count = 0;
    std::vector<double> times(100);
    for (int trial = 0; trial < trials; ++trial) {
        for (size_t index = 0; index < times.size(); ++index) {
            times[index] = 1 + 0.02 * random.normal();
            times[index] *= level_at(index, random);
        }
        count += holds(find_segments(times, false_change_risk, 0.005)) ? 1 : 0;
    }
    std::cout << format_text("{} of {} histories\n", count, trials);
    return static_cast<double>(count) / trials;
}

TEST(Simulation, AStepOfFivePercentIsPlacedWithinTwoResults) {
    for (const size_t step : {50, 90})
        EXPECT_GE(share_of_histories([&](size_t index, TestRandom&) { return index < step ? 1 : 1.05; },
                                     [&](const auto& segments) {
                                         return segments.size() == 2 && segments[1].first + 2 >= step &&
                                                segments[1].first <= step + 2;
                                     }),
                  0.95);
}

TEST(Simulation, AFlatHistorySeldomShowsAChangeEvenWithStrayResults) {
    for (const double strays : {0.0, 0.02})
        EXPECT_LT(share_of_histories([&](size_t, TestRandom& random) { return random.uniform() < strays ? 1.5 : 1; },
                                     [](const auto& segments) { return segments.size() > 1; }),
                  0.05);
}

TEST(Simulation, TenStepsOfOnePercentAreSeen) {
    EXPECT_GE(
        share_of_histories([](size_t index, TestRandom&) { return std::pow(1.01, static_cast<int>(index * 11 / 100)); },
                           [](const auto& segments) { return segments.back().time / segments.front().time > 1.04; }),
        0.99);
}

std::vector<size_t> starts_of(const std::vector<double>& times, double threshold = 0.005) {
    std::vector<size_t> starts;
    for (const Segment& segment : find_segments(times, false_change_risk, threshold)) starts.push_back(segment.first);
    return starts;
}

TEST(ChangePoints, ANewLevelNeedsMoreThanAStrayResult) {
    EXPECT_EQ(starts_of({5, 5, 5, 9, 9, 5, 5, 5, 5, 5, 5, 9}), (std::vector<size_t>{0}));
    EXPECT_EQ(starts_of({5, 5, 5, 9, 9, 9, 5, 5, 5, 5, 7, 7}), (std::vector<size_t>{0, 3, 6, 10}));
    EXPECT_EQ(starts_of({5}), (std::vector<size_t>{0}));
}

TEST(ChangePoints, SmallStepsAddUpToTheThreshold) {
    EXPECT_EQ(starts_of({100, 101, 102, 103, 104, 105, 106, 107}, 0.025), (std::vector<size_t>{0, 3, 6}));
}

TrendResult result_on(const std::string& driver, const Measures& times, const std::string& size = "64x64") {
    return to_trend_result({.context = {{"driver", driver}},
                            .benchmarks = {{.name = "city", .settings = {{"size", size}}, .runs = {{times}}},
                                           {.name = "broken", .error = "no device"}}});
}

TEST(Trend, AnotherDriverOrSettingIsANewSeriesAndNoChange) {
    std::vector<TrendResult> results(5, result_on("1", {{"frame_ms", 10}}));
    results.resize(10, result_on("2", {{"frame_ms", 20}}));
    results.resize(15, result_on("2", {{"frame_ms", 80}}, "128x128"));
    results.resize(20, result_on("1", {{"frame_ms", 11}}));
    const Trend trend = find_trend(results, 0.005);
    EXPECT_EQ(trend.series.size(), 3U);
    ASSERT_EQ(trend.changes.size(), 1U);
    EXPECT_EQ(trend.changes[0].result, 15U);
    EXPECT_NEAR(trend.changes[0].time.added(), 1, 1e-9);
}

TEST(Trend, APassIsAChangeOfItsOwnOnlyWhenTheFrameHidesItAndItMatters) {
    const auto times = [](double frame, double fog, double clear) {
        return result_on("1", {{"frame_ms", frame}, {"pass_ms/fog", fog}, {"pass_ms/clear", clear}});
    };
    std::vector<TrendResult> results(5, times(10, 2, 0.001));
    results.resize(10, times(11, 3, 0.001));
    results.resize(15, times(11, 4, 0.002));
    const Trend trend = find_trend(results, 0.005);
    ASSERT_EQ(trend.changes.size(), 2U);
    EXPECT_EQ(trend.changes[0].time.name, "frame_ms");
    EXPECT_EQ(trend.changes[0].parts.at(0).name, "pass_ms/fog");
    EXPECT_EQ(trend.changes[1].time.name, "pass_ms/fog");
    EXPECT_TRUE(trend.changes[1].parts.empty());
}

TEST(Trend, AFolderGoesByDateAndThenByNameInNaturalOrder) {
    const TempFolder folder;
    const auto write = [&](const std::string& name, const std::string& date, int time) {
        return folder.write(
            name, format_text(R"({{"context": {{"date": "{}"}}, "benchmarks": [{{"name": "a", "real_time": {}}}]}})",
                              date, time));
    };
    std::vector<Path> listed;
    for (int build = 1; build <= 12; ++build) {
        listed.push_back(write(format_text("undated/build-{}.json", build), "", build < 10 ? 100 : 200));
        write(format_text("one-day/build-{}.json", build), "2025-01-01T00:00:00+00:00", build < 10 ? 100 : 200);
        // The later ones have earlier names, and earlier times of day in another zone.
        write(format_text("dated/{}.json", 99 - build),
              build < 10 ? format_text("2025-01-01T12:{:02}:00+02:00", build)
                         : format_text("2025-01-01T06:{:02}:00-05:00", build),
              build < 10 ? 100 : 200);
    }
    std::ranges::sort(listed); // as a shell does
    for (const auto& paths :
         {listed, std::vector{folder / "undated"}, std::vector{folder / "one-day"}, std::vector{folder / "dated"}}) {
        const Trend trend = find_trend(read_history(paths), 0.005);
        ASSERT_EQ(trend.changes.size(), 1U) << paths[0];
        EXPECT_EQ(trend.changes[0].result, 9U);
        EXPECT_NEAR(trend.changes[0].time.added(), 100e-6, 1e-12);
    }
}

TEST(Trend, ReportsABenchmarkThatHasStoppedRunning) {
    const auto stopped = [](std::initializer_list<std::string_view> history) {
        std::vector<TrendResult> results;
        for (const std::string_view names : history) {
            TrendResult& result = results.emplace_back();
            for (const char name : names) result.entries.push_back({{name}, "", {{"frame_ms", 1}}});
        }
        std::string found;
        for (const auto& [name, last] : find_trend(results, 0.005).stopped) found += name + std::to_string(last);
        return found;
    };
    EXPECT_EQ(stopped({"ab", "ab", "a"}), "b1");
    EXPECT_EQ(stopped({"ab", "a", "ab"}), "");
    EXPECT_EQ(stopped({"a", "b", "a", "b"}), "") << "two suites take turns";
    EXPECT_EQ(stopped({"a", "b", "a", "b", "b"}), "a2");
}

TEST(Trend, ReadsFoldersByNameAndRefusesWhatIsNoResult) {
    const TempFolder folder;
    for (const char* name : {"h/2.json", "h/1.json"})
        folder.write(
            name,
            format_text(R"({{"context": {{"label": "{}"}}, "benchmarks": [{{"name": "a", "real_time": 1}}]}})", name));
    const std::vector<TrendResult> results =
        read_history(std::vector{source_path("bench/judge/samples/result_v1.json"), folder / "h"});
    ASSERT_EQ(results.size(), 3U);
    EXPECT_TRUE(results[0].entries.at(0).times.find("pass_ms/loop"));
    EXPECT_EQ(results[2].title(), "h/2.json");
    folder.write("h/3.json", "{}");
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"3.json", "no benchmark result"},
                           [&] { read_history(std::vector{folder / "h"}); }));
}

} // namespace
} // namespace frameproof::bench
