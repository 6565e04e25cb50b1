#include "bench/judge/outcome.h"

#include "renderer/core/document.h"
#include "renderer/testing/testing.h"

namespace frameproof::bench {
namespace {

/// Runs that differ from `typical` by up to half a percent, but for the count of draws.
Benchmark steady(const std::string& name, const Measures& typical, int runs = 10) {
    Benchmark benchmark{.name = name};
    for (int run = 0; run < runs; ++run) {
        Measures& measures = benchmark.runs.emplace_back().measures;
        for (const auto& [measure, value] : typical.entries())
            measures.set(measure, measure == "draws" ? value : value * (1 + 0.005 * (run % 3 - 1)));
    }
    return benchmark;
}

Result result_of(std::vector<Benchmark> benchmarks) {
    return {.source = "result.json", .benchmarks = std::move(benchmarks)};
}

Outcome judge_pair(const Measures& baseline, const Measures& candidate, const Criteria& criteria = {}) {
    return judge_results(result_of({steady("a", baseline)}), result_of({steady("a", candidate)}), criteria);
}

BenchmarkChange only_change(const Outcome& outcome) {
    return outcome.comparison.value_or(Comparison{}).changes.at(0);
}

TEST(Outcome, NamesThePassThatGrewMost) {
    const Outcome outcome = judge_pair({{"frame_ms", 10}, {"pass_ms/sky", 0.1}, {"pass_ms/opaque", 9}},
                                       {{"frame_ms", 12}, {"pass_ms/sky", 0.2}, {"pass_ms/opaque", 10.9}});
    EXPECT_EQ(outcome.exit_code(), ExitCode::check_failed);
    EXPECT_EQ(only_change(outcome).culprit.value_or(ValueChange{}).name, "opaque");
}

TEST(Outcome, BlamesTheCpuWhenNoPassGrew) {
    const Outcome outcome = judge_pair({{"frame_ms", 10}, {"cpu_ms", 1}, {"pass_ms/opaque", 9}},
                                       {{"frame_ms", 12}, {"cpu_ms", 3}, {"pass_ms/opaque", 9}});
    EXPECT_EQ(only_change(outcome).culprit.value_or(ValueChange{}).name, cpu_part);
}

TEST(Outcome, AGpuRegressionShowsInAFrameThatTheCpuFills) {
    const Outcome outcome = judge_pair({{"frame_ms", 10}, {"gpu_ms", 0.2}}, {{"frame_ms", 10.1}, {"gpu_ms", 0.3}});
    EXPECT_EQ(only_change(outcome).verdict, Verdict::regression);
}

TEST(Outcome, AGpuGainDoesNotHideAFrameThatMayBeSlower) {
    const Outcome outcome = judge_pair({{"frame_ms", 10}, {"gpu_ms", 4}}, {{"frame_ms", 10.5}, {"gpu_ms", 2}});
    EXPECT_EQ(only_change(outcome).verdict, Verdict::inconclusive);
}

TEST(Outcome, TooFewRunsAreInconclusiveAndFailOnlyOnRequest) {
    const Result baseline = result_of({steady("a", {{"frame_ms", 1}}, 2)});
    const Result candidate = result_of({steady("a", {{"frame_ms", 9}}, 2)});
    const Outcome outcome = judge_results(baseline, candidate, {});
    EXPECT_EQ(only_change(outcome).verdict, Verdict::inconclusive);
    EXPECT_TRUE(contains(only_change(outcome).metrics[0].advice, "--benchmark_repetitions=10"));
    EXPECT_EQ(outcome.exit_code(), ExitCode::ok);
    EXPECT_EQ(judge_results(baseline, candidate, {.fail_on = {.inconclusive = true}}).exit_code(),
              ExitCode::check_failed);
}

TEST(Outcome, ReportsWhatOneSideLacks) {
    const Measures times{{"frame_ms", 1}};
    const Result baseline = result_of({steady("kept", times), steady("gone", times)});
    const Result candidate = result_of({steady("new", times), steady("kept", times)});
    const Outcome outcome = judge_results(baseline, candidate, {});
    const Comparison comparison = outcome.comparison.value_or(Comparison{});
    EXPECT_EQ(comparison.only_in_baseline, std::vector<std::string>{"gone"});
    EXPECT_EQ(comparison.only_in_candidate, std::vector<std::string>{"new"});
    EXPECT_EQ(outcome.exit_code(), ExitCode::ok);
    EXPECT_EQ(judge_results(baseline, candidate, {.fail_on = {.missing = true}}).exit_code(), ExitCode::check_failed);
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"no benchmark is on both sides", "other"},
                           [&] { judge_results(baseline, result_of({steady("other", times)}), {}); }));
}

TEST(Outcome, RefusesOtherDevicesAndSettingsUnlessForced) {
    Result baseline = result_of({steady("a", {{"frame_ms", 1}})});
    Result candidate = baseline;
    baseline.context["adapter"] = "one";
    candidate.context["adapter"] = "two";
    baseline.benchmarks[0].settings["msaa"] = "1";
    candidate.benchmarks[0].settings["msaa"] = "4";
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"adapter is 'one'", "msaa of a is '1'", "--force"},
                           [&] { judge_results(baseline, candidate, {}); }));
    EXPECT_EQ(judge_results(baseline, candidate, {.force = true}).comparison.value_or(Comparison{}).differences.size(),
              2U);
}

TEST(Outcome, NamesAnotherRuntimeWithoutRefusingIt) {
    Result baseline = result_of({steady("a", {{"frame_ms", 1}})});
    Result candidate = baseline;
    baseline.context["runtime"] = "vkd3d 2.1";
    candidate.context["runtime"] = "vkd3d 2.2";
    candidate.context["compiler"] = "unknown to the baseline";
    EXPECT_EQ(judge_results(baseline, candidate, {}).comparison.value_or(Comparison{}).differences,
              std::vector<std::string>{"runtime is 'vkd3d 2.1' in the baseline and 'vkd3d 2.2' in the candidate"});
}

TEST(Outcome, ASettingThatDiffersThroughoutIsReportedOnce) {
    Result baseline = result_of({steady("a", {{"frame_ms", 1}}), steady("b", {{"frame_ms", 1}})});
    Result candidate = baseline;
    for (Benchmark& benchmark : baseline.benchmarks) benchmark.settings["msaa"] = "1";
    for (Benchmark& benchmark : candidate.benchmarks) benchmark.settings["msaa"] = "4";
    EXPECT_EQ(match_results(baseline, candidate).differences,
              std::vector<std::string>{"msaa of a, b is '1' in the baseline and '4' in the candidate"});
}

TEST(Outcome, TheTimesShownAgreeWithTheChange) {
    // The medians are equal, but the geometric means are 2 and 4.
    const auto runs = [](double slowest) {
        return result_of(
            {{.name = "a", .runs = {{{{"frame_ms", 1}}}, {{{"frame_ms", 2}}}, {{{"frame_ms", slowest}}}}}});
    };
    const MetricChange change = only_change(judge_results(runs(4), runs(32), {})).metrics.at(0);
    EXPECT_NEAR(change.time.baseline.value_or(0), 2, 1e-12);
    EXPECT_NEAR(change.time.candidate.value_or(0), 4, 1e-12);
    EXPECT_NEAR(change.interval.value_or(Interval{}).ratio, 2, 1e-12);
}

TEST(Outcome, ACandidateThatEndedInAnErrorFails) {
    const Result baseline = result_of({steady("a", {{"frame_ms", 1}})});
    EXPECT_EQ(judge_results(baseline, result_of({{.name = "a", .error = "no device"}}), {}).exit_code(),
              ExitCode::check_failed);
}

TEST(Budgets, GateOnLimitsAndOnGrowth) {
    const auto passes = [](std::string_view budget) {
        const Criteria criteria{.budgets = {parse_budget(budget)}};
        return judge_pair({{"frame_ms", 1}, {"draws", 100}}, {{"frame_ms", 1}, {"draws", 110}}, criteria)
            .failures()
            .empty();
    };
    EXPECT_TRUE(passes("draws=110"));
    EXPECT_FALSE(passes("draws=109"));
    EXPECT_TRUE(passes("draws=0.11k"));
    EXPECT_FALSE(passes("frame_ms=900us"));
    EXPECT_TRUE(passes("draws=+10%"));
    EXPECT_FALSE(passes("draws=+9%"));
    EXPECT_FALSE(passes("pass_ms/absent=100")) << "a budget that checks nothing must not pass";
}

TEST(Budgets, BadOnesAreRefused) {
    for (const char* text : {"draws", "draws=", "=4", "draws=-1", "draws=10%"})
        EXPECT_TRUE(fails_with(ExitCode::bad_input, {"MEASURE=LIMIT"}, [&] { parse_budget(text); })) << text;
    const Document suite{"suite.json", parse_json(R"({"drws": 4})", "suite.json")};
    EXPECT_TRUE(
        fails_with(ExitCode::bad_input, {"suite.json:1", "did you mean 'draws'"}, [&] { read_budgets(suite.root()); }));
}

} // namespace
} // namespace frameproof::bench
