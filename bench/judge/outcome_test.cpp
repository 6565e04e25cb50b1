#include "bench/judge/outcome.h"

#include "renderer/core/document.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"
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

/// The kinds of the findings that fail, with spaces between them.
std::string failures(const Outcome& outcome) {
    std::vector<std::string> kinds;
    for (const Diagnostic& finding : outcome.findings)
        if (finding.fails()) kinds.emplace_back(name_of(finding.kind));
    return join(kinds, " ");
}

Criteria allowing(std::string_view kinds) {
    return {.policy = Policy().allow(kinds)};
}

/// Folders of captures, "old" and "new".
class CaptureVerdict : public testing::Test {
protected:
    /// Each capture has 400 rows, which `row` makes from their numbers and a scale that differs a little.
    void write(const std::string& side, const std::string& header, const std::function<std::string(int, double)>& row,
               const std::vector<double>& scales = {1, 1.001, 1.002}) {
        for (const double scale : scales) {
            std::string text = header + '\n';
            for (int frame = 0; frame < 400; ++frame) text += row(frame, scale + 1e-5 * (written + frame % 7)) + '\n';
            folder.write(format_text("{}/{}.csv", side, ++written), text);
        }
    }

    void write_steady(const std::string& side, double frame_ms, const std::vector<double>& scales = {1, 1.001, 1.002}) {
        write(
            side, "frame_ms", [=](int, double scale) { return std::to_string(frame_ms * scale); }, scales);
    }

    void write_program(const std::string& side, const std::string& program) {
        write(side, "Application,FrameTime",
              [=](int, double scale) { return format_text("{},{}", program, 10 * scale); });
    }

    std::string judge(const Criteria& criteria = {}, const char* baseline = "old", const char* candidate = "new") {
        return failures(judge_files(folder / baseline, folder / candidate, {}, criteria));
    }

    TempFolder folder;
    int written = 0;
};

TEST_F(CaptureVerdict, LikeCapturesPass) {
    write_steady("old", 10);
    write_steady("new", 10);
    EXPECT_EQ(judge(), "");
}

TEST_F(CaptureVerdict, TenTimesSlowerFailsWithOneCaptureASide) {
    write_steady("old", 10, {1});
    write_steady("new", 100, {1});
    EXPECT_EQ(judge(), "inconclusive");
    EXPECT_EQ(judge({}, "old/1.csv", "new/2.csv"), "inconclusive");
    EXPECT_EQ(judge(allowing("inconclusive")), "");
}

TEST_F(CaptureVerdict, HalfAsSlowAgainFailsWithThreeNoisyCaptures) {
    write_steady("old", 10, {0.9, 1, 1.1});
    write_steady("new", 15, {0.9, 1, 1.1});
    EXPECT_EQ(judge(), "inconclusive");
}

TEST_F(CaptureVerdict, OneMeasurementOnBothSidesChecksNothing) {
    write_steady("old", 10);
    write_steady("new", 10);
    EXPECT_EQ(judge({}, "old", "old"), "inconclusive");
    for (const char* side : {"old", "new"}) {
        copy_file(folder / "old/2.csv", folder / side / "stale.csv");
        EXPECT_EQ(judge(), "inconclusive");
        remove(folder / side / "stale.csv");
    }

    const std::string stored = R"({"benchmarks": [{"name": "a", "real_time": 1000}, {"name": "a", "real_time": 1001},
                                                  {"name": "a", "real_time": 1002}]})";
    folder.write("a.json", stored);
    folder.write("copy.json", stored + '\n');
    folder.write("b.json", replace_all(stored, "1001", "1003"));
    EXPECT_EQ(judge({}, "a.json", "copy.json"), "inconclusive");
    EXPECT_EQ(judge({}, "a.json", "b.json"), "");
    EXPECT_EQ(judge({.rules = {.metrics = {"none"}}, .budgets = {parse_budget("frame_ms=1")}}, "a.json", "a.json"), "");
}

TEST_F(CaptureVerdict, CapturesWithTheSameSummaryAreNotOneMeasurement) {
    for (const char* side : {"old", "new"})
        write(side, "frame_ms", [&](int frame, double) { return frame == written ? "9" : "8"; });
    EXPECT_EQ(judge(), "");
}

TEST_F(CaptureVerdict, AGameThatOneCaptureLacksIsMissing) {
    for (const char* side : {"old", "new", "lacks"})
        write(side, "Application,FrameTime", [](int frame, double scale) {
            return format_text("{},{}", frame % 2 == 0 ? "game.exe" : "chat.exe", 10 * scale);
        });
    folder.write("lacks/9.csv", "Application,FrameTime\nchat.exe,10\n");
    EXPECT_EQ(judge(), "");
    EXPECT_EQ(judge({}, "old", "lacks"), "missing");
    EXPECT_EQ(judge({}, "lacks", "new"), "missing");
    EXPECT_EQ(judge(allowing("missing"), "old", "lacks"), "");
}

TEST_F(CaptureVerdict, AGpuColumnThatBecameZerosIsMissing) {
    write("old", "frame_ms,gpu_ms", [](int, double scale) { return format_text("{},{}", 10 * scale, 8 * scale); });
    write("new", "frame_ms,gpu_ms", [](int, double scale) { return format_text("{},0", 10 * scale); });
    EXPECT_EQ(judge(), "missing");
    EXPECT_EQ(judge(allowing("missing")), "");
    EXPECT_EQ(judge({.rules = {.metrics = {"frame"}}}), "");
    EXPECT_EQ(judge({}, "new", "old"), "");
}

TEST_F(CaptureVerdict, TwoProgramsArePairedOnlyByForce) {
    write_program("old", "game.exe");
    write_program("new", "notepad.exe");
    write_program("same", "Game");
    write_steady("plain", 10);
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"game.exe", "notepad.exe"}, [&] { judge(); }));
    EXPECT_EQ(judge({.force = true}), "");
    EXPECT_EQ(judge({}, "old", "same"), "");
    EXPECT_EQ(judge({}, "old", "plain"), "");
}

TEST_F(CaptureVerdict, AFallFrom62To23FramesASecondIsStutter) {
    write_steady("old", 16);
    write("new", "frame_ms",
          [](int frame, double scale) { return std::to_string((frame % 10 == 5 ? 290 : 16) * scale); });
    // Too few hitches for any percentile.
    write("rare", "frame_ms",
          [](int frame, double scale) { return std::to_string((frame == 5 ? 11'000 : 16) * scale); });
    for (const char* candidate : {"new", "rare"}) {
        EXPECT_EQ(judge({}, "old", candidate), "stutter");
        EXPECT_EQ(judge(allowing("stutter"), "old", candidate), "");
        EXPECT_EQ(judge({.rules = {.metrics = {"frame"}}}, "old", candidate), "");
        EXPECT_EQ(judge({.rules = {.metrics = {"mean"}}}, "old", candidate), "mismatch");
    }
}

TEST_F(CaptureVerdict, ATailThatIsMerelyUncertainPasses) {
    write_steady("old", 16);
    write("new", "frame_ms",
          [&](int frame, double scale) { return std::to_string((written == 4 && frame < 9 ? 60 : 16) * scale); });
    EXPECT_EQ(judge(), "");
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

TEST(Outcome, TooFewRunsAreInconclusive) {
    const Result baseline = result_of({steady("a", {{"frame_ms", 1}}, 2)});
    const Result candidate = result_of({steady("a", {{"frame_ms", 9}}, 2)});
    const Outcome outcome = judge_results(baseline, candidate, {});
    EXPECT_EQ(only_change(outcome).verdict, Verdict::inconclusive);
    EXPECT_TRUE(contains(only_change(outcome).metrics[0].advice, "--benchmark_repetitions=10"));
    EXPECT_EQ(outcome.exit_code(), ExitCode::check_failed);
    const Criteria both{.policy = Policy().allow(DiagnosticKind::inconclusive).forbid(DiagnosticKind::inconclusive)};
    const Outcome allowed = judge_results(baseline, candidate, both);
    EXPECT_EQ(allowed.exit_code(), ExitCode::ok);
    EXPECT_EQ(allowed.findings.at(0).kind, DiagnosticKind::inconclusive);
}

TEST(Outcome, ASlowdownThatIsRuledOutPassesThoughAGainIsUncertain) {
    const Outcome outcome = judge_pair({{"frame_ms", 10.5}}, {{"frame_ms", 10}});
    EXPECT_EQ(only_change(outcome).verdict, Verdict::not_slower);
    EXPECT_EQ(failures(outcome), "");
}

TEST(Outcome, ASkippedBenchmarkIsMissingUnlessTheBaselineSkippedItToo) {
    const Benchmark kept = steady("kept", {{"frame_ms", 1}});
    const Benchmark timed = steady("a", {{"frame_ms", 1}});
    const Benchmark skipped{.name = "a", .error = "skipped: no device", .skipped = true};
    EXPECT_EQ(failures(judge_results(result_of({kept, timed}), result_of({kept, skipped}), {})), "missing");
    EXPECT_EQ(failures(judge_results(result_of({kept, timed}), result_of({kept, skipped}), allowing("missing"))), "");
    EXPECT_EQ(failures(judge_results(result_of({kept, skipped}), result_of({kept, skipped}), {})), "");
    EXPECT_EQ(failures(judge_results(result_of({skipped}), result_of({skipped}), {})), "inconclusive");
    EXPECT_EQ(failures(judge_results(result_of({{.name = "a", .error = "crashed"}}), result_of({timed}), {})),
              "inconclusive");
}

TEST(Outcome, ACandidateThatDrawsNothingIsNoImprovement) {
    const Measures before{{"frame_ms", 10}, {"pixel_invocations", 900}};
    const Measures after{{"frame_ms", 1}, {"pixel_invocations", 0}};
    EXPECT_EQ(failures(judge_pair(before, after)), "blank");
    EXPECT_EQ(judge_pair(before, after).exit_code(), ExitCode::bad_input);
    EXPECT_EQ(failures(judge_pair(before, after, allowing("blank"))), "");
    EXPECT_EQ(failures(judge_pair(after, after)), "");
}

TEST(Outcome, AnotherWayOfWaitingIsRefused) {
    Result baseline = result_of({steady("a", {{"frame_ms", 1}})});
    baseline.benchmarks[0].origin = Origin::renderer;
    Result candidate = baseline;
    candidate.context["wait"] = "busy";
    EXPECT_TRUE(
        fails_with(ExitCode::bad_input, {"busy wait", "--force"}, [&] { judge_results(baseline, candidate, {}); }));
}

TEST(Outcome, ReportsWhatOneSideLacks) {
    const Measures times{{"frame_ms", 1}};
    const Result baseline = result_of({steady("kept", times), steady("gone", times)});
    const Result candidate = result_of({steady("new", times), steady("kept", times)});
    const Outcome outcome = judge_results(baseline, candidate, {});
    const Comparison comparison = outcome.comparison.value_or(Comparison{});
    EXPECT_EQ(comparison.only_in_baseline, std::vector<std::string>{"gone"});
    EXPECT_EQ(comparison.only_in_candidate, std::vector<std::string>{"new"});
    EXPECT_EQ(failures(outcome), "missing");
    EXPECT_EQ(failures(judge_results(baseline, candidate, allowing("missing"))), "");
    const Result fewer = result_of({steady("kept", times)});
    EXPECT_EQ(failures(judge_results(baseline, fewer, {})), "missing");
    EXPECT_EQ(failures(judge_results(fewer, candidate, {})), "");
    EXPECT_EQ(failures(judge_results(fewer, candidate, {.needs_every_baseline = true})), "missing");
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

TEST(Outcome, AnEnginesTimesAreNotJudgedAgainstOurOwn) {
    Result baseline = result_of({steady("a", {{"frame_ms", 1}})});
    Result candidate = baseline;
    baseline.benchmarks[0].origin = Origin::renderer;
    for (const Origin origin : {Origin::command, Origin::capture}) {
        candidate.benchmarks[0].origin = origin;
        EXPECT_TRUE(fails_with(ExitCode::bad_input, {"only in the baseline", "--force"},
                               [&] { judge_results(baseline, candidate, {}); }));
    }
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
    EXPECT_EQ(match_results(baseline, candidate, true).differences,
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
        return judge_pair({{"frame_ms", 1}, {"draws", 100}}, {{"frame_ms", 1}, {"draws", 110}}, criteria).exit_code() ==
               ExitCode::ok;
    };
    EXPECT_TRUE(passes("draws=110"));
    EXPECT_FALSE(passes("draws=109"));
    EXPECT_TRUE(passes("draws=0.11k"));
    EXPECT_FALSE(passes("frame_ms=900us"));
    EXPECT_TRUE(passes("draws=+10%"));
    EXPECT_FALSE(passes("draws=+9%"));
    EXPECT_FALSE(passes("pass_ms/absent=100")) << "a budget that checks nothing must not pass";
}

TEST(Budgets, OneThatCannotBeCheckedForABenchmarkIsNotMet) {
    const Benchmark counted = steady("a", {{"frame_ms", 1}, {"draws", 5}});
    const Result lacking = result_of({counted, steady("b", {{"frame_ms", 1}})});
    const Outcome outcome = judge_results(lacking, lacking, {.budgets = {parse_budget("draws=5")}});
    EXPECT_EQ(failures(outcome), "unchecked");
    EXPECT_EQ(outcome.findings.at(0).place, "b");
    EXPECT_FALSE(outcome.budgets.at(1).passed());

    const Criteria growth{.budgets = {parse_budget("draws=+5%")}};
    const Result more = result_of({counted, steady("new", {{"frame_ms", 1}, {"draws", 5}})});
    EXPECT_EQ(failures(judge_results(result_of({counted}), more, growth)), "unchecked");
}

TEST(Budgets, AreAllThatMetricNoneJudges) {
    Criteria criteria{.rules = {.metrics = {"none"}}};
    const auto judge = [&] {
        return failures(judge_pair({{"frame_ms", 1}}, {{"frame_ms", 9}, {"draws", 5}}, criteria));
    };
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"no budget"}, judge));
    criteria.budgets = {parse_budget("draws=5")};
    EXPECT_EQ(judge(), "");
    criteria.budgets = {parse_budget("draws=4")};
    EXPECT_EQ(judge(), "mismatch");
    criteria.rules.metrics.emplace_back("gpu");
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"beside other metrics"}, judge));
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
