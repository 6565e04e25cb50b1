#include "bench/judge/result_file.h"

#include "bench/judge/outcome.h"
#include "renderer/testing/testing.h"

namespace frameproof::bench {
namespace {

Result read_result(std::string_view text) {
    return parse_result(text, "result.json");
}

TEST(ResultFile, KeepsAllButTheFrames) {
    Benchmark benchmark{.name = "a \"b\"", .input = "a.glb", .settings = {{"msaa", "4"}}, .picture = "00ff"};
    benchmark.runs = {{{{"frame_ms", 1.25}, {"cpu_ms", 0.1}, {"pass_ms/sky", 0.3}}, 7},
                      {{{"frame_ms", 1.5}, {"cpu_ms", 0.2}, {"pass_ms/sky", 0.4}}, 6}};
    benchmark.overall = {{"p99_ms", 3}};
    const Result written{.context = {{"adapter", "GPU"}, {"num_cpus", "2"}},
                         .benchmarks = {benchmark, {.name = "broken", .error = "no such file"}}};

    const Result read = read_result(to_json_text(result_json(written)));
    EXPECT_EQ(read.context, written.context);
    ASSERT_EQ(read.benchmarks.size(), 2U);
    const Benchmark& first = read.benchmarks[0];
    EXPECT_EQ(std::tie(first.name, first.input, first.settings, first.picture, first.overall),
              std::tie(benchmark.name, benchmark.input, benchmark.settings, benchmark.picture, benchmark.overall));
    ASSERT_EQ(first.runs.size(), 2U);
    EXPECT_EQ(first.runs[1].measures, benchmark.runs[1].measures);
    EXPECT_EQ(first.runs[1].frame_count, 6U);
    EXPECT_EQ(read.benchmarks[1].error, "no such file");
}

TEST(ResultFile, ReadsVersion1) {
    const Result result = read_result(read_file(source_path("bench/judge/samples/result_v1.json")));
    EXPECT_TRUE(result.times_frames);
    EXPECT_EQ(result.context.at("frameproof_version"), "1.0.0");
    ASSERT_EQ(result.benchmarks.size(), 1U);
    const Benchmark& loop = result.benchmarks[0];
    EXPECT_FALSE(loop.is_named);
    EXPECT_EQ(loop.run_count(), 3U);
    EXPECT_EQ(loop.settings.at("size"), "64x64");
    EXPECT_EQ(loop.picture, "9a4c66bd19cb79cf");
    EXPECT_EQ(loop.value("frame_ms"), 0.795686);
    EXPECT_EQ(loop.value("pixel_invocations"), 4352);
    EXPECT_EQ(loop.value("frames"), 117);
    EXPECT_EQ(loop.pass_names(), (std::vector<std::string>{"clear", "loop"}));
}

TEST(ResultFile, FindsTheMedianThatGoogleBenchmarkFound) {
    const Result result = read_result(read_file(source_path("bench/judge/samples/google_benchmark_1.7.json")));
    ASSERT_EQ(result.benchmarks.size(), 1U);
    EXPECT_EQ(result.benchmarks[0].name, "encode_png/real_time");
    EXPECT_EQ(result.benchmarks[0].run_count(), 3U);
    EXPECT_NEAR(result.benchmarks[0].value("frame_ms").value_or(0), 0.192565720, 1e-9);
}

TEST(ResultFile, ReadsOtherProgramsUnitsAndNonFiniteCounters) {
    const Result result = read_result(R"({"benchmarks": [
        {"name": "NaN/8", "real_time": 1500, "cpu_time": 1000, "time_unit": "us", "rate": NaN, "bytes": 8},
        {"name": "old", "real_time": 2e6, "limit": -Infinity},
        {"name": "fit_BigO", "run_type": "aggregate", "big_o": "N"}]})");
    ASSERT_EQ(result.benchmarks.size(), 2U);
    EXPECT_EQ(result.benchmarks[0].name, "NaN/8");
    EXPECT_EQ(result.benchmarks[0].runs[0].measures, (Measures{{"frame_ms", 1.5}, {"cpu_ms", 1}, {"bytes", 8}}));
    EXPECT_EQ(result.benchmarks[1].value("frame_ms"), 2);
    EXPECT_FALSE(result.times_frames);
}

TEST(ResultFile, AggregatesAloneAreEnoughForAVerdict) {
    const auto aggregates = [](const std::string& mean) {
        const std::string entry = R"({"name": "x", "run_name": "sort", "run_type": "aggregate", "repetitions": 10, )";
        return read_result(R"({"benchmarks": [)" + entry + R"("aggregate_name": "mean", "real_time": )" + mean + "}," +
                           entry + R"("aggregate_name": "stddev", "real_time": 1}]})");
    };
    EXPECT_EQ(compare_results(aggregates("100"), aggregates("101"), {}).verdict(), Verdict::unchanged);
    EXPECT_EQ(compare_results(aggregates("100"), aggregates("110"), {}).verdict(), Verdict::regression);
}

TEST(ResultFile, AnOverallTimeDoesNotStandInForAMissingMean) {
    const Result result = read_result(R"({"benchmarks": [
        {"name": "x", "run_type": "aggregate", "aggregate_name": "mean", "repetitions": 10, "real_time": NaN},
        {"name": "x", "run_type": "aggregate", "aggregate_name": "stddev", "real_time": 1}],
        "frameproof": {"version": 1, "benchmarks": {
            "x": {"input": "x.glb", "settings": {}, "picture": "", "overall": {"frame_ms": 2}}}}})");
    const Comparison comparison = compare_results(result, result, {});
    EXPECT_EQ(comparison.verdict(), Verdict::inconclusive);
    EXPECT_EQ(comparison.changes.at(0).metrics.at(0).advice,
              "the candidate has no runs, nor both a mean and a stddev above zero");
}

TEST(ResultFile, RefusesWhatIsNoResult) {
    const auto refuses = [](std::string_view text, std::string_view cause) {
        return fails_with(ExitCode::bad_input, {"result.json", cause}, [&] { read_result(text); });
    };
    EXPECT_TRUE(refuses(R"({"cases": []})", "no 'benchmarks' list"));
    EXPECT_TRUE(refuses(R"({"benchmarks": []})", "holds no benchmarks"));
    EXPECT_TRUE(refuses(R"({"benchmarks": [{"name": "a", "real_time": -1}]})", "benchmarks[0].real_time"));
    EXPECT_TRUE(refuses(R"({"benchmarks": [{"name": "a", "real_time": 1, "time_unit": "h"}]})", "time_unit"));
    EXPECT_TRUE(refuses(R"({"frameproof": {"version": 2}})", "newer"));
}

} // namespace
} // namespace frameproof::bench
