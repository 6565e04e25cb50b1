#include "bench/report/report.h"

#include "bench/judge/numbers.h"
#include "bench/judge/samples.h"
#include "bench/report/overview.h"
#include "renderer/core/document.h"
#include "renderer/core/text.h"
#include "renderer/testing/testing.h"

#include <algorithm>

namespace frameproof::bench {
namespace {

/// Four runs of a valid frame and a flagged one.
Result result_with_frames(const std::string& name, const std::string& pass, double pass_ms) {
    const FrameSample valid{.frame_ms = pass_ms + 1,
                            .record = {0, 0.75},
                            .submit = {0.75, 0.25},
                            .wait = {1, pass_ms},
                            .png = {1 + pass_ms, 0},
                            .gpu = Span{1, pass_ms},
                            .passes = {{pass, {1, pass_ms}}}};
    const FrameSample flagged{.frame_ms = pass_ms + 1, .record = {50, 1}, .submit = {51}, .wait = {51}, .png = {51}};
    Benchmark benchmark{.name = name, .runs = std::vector(4, summarise_run({valid, flagged}))};
    summarise_benchmark(benchmark);
    return {.source = name, .benchmarks = {benchmark}, .times_frames = true};
}

Outcome slower_outcome(const std::string& name = "waves", const std::string& pass = "blur") {
    return judge_results(result_with_frames(name, pass, 4), result_with_frames(name, pass, 5), {});
}

TEST(Numbers, HaveTheUnitThatSuitsThem) {
    EXPECT_EQ(time_text(0.00084), "840.0 ns");
    EXPECT_EQ(time_text(0.99999), "1.00 ms");
    EXPECT_EQ(time_text(12'345), "12.35 s");
    EXPECT_EQ(count_text(1'234'567), "1,234,567");
    EXPECT_EQ(count_text(59.94), "59.94");
    EXPECT_EQ(change_text(0.9), "-10.0%");
}

TEST(Report, TheTerminalGivesTheVerdictThePassAndTheFlaggedFrames) {
    const std::string text = terminal_report(slower_outcome());
    EXPECT_TRUE(text.ends_with(
        "Verdict: regression, at a threshold of 5%. Against waves: waves is slower (frame time +20.0%).\n"));
    EXPECT_TRUE(contains(text, "+20.0% to +20.0%       99.7%"));
    EXPECT_TRUE(contains(text, "the regression is in pass 'blur': 4.00 ms to 5.00 ms (+25.0%)"));
    EXPECT_TRUE(contains(text, "4 of 8 frames had a zero or reversed timestamp"));
}

TEST(Report, ANoisyCpuIsToldApartFromAnUnchangedGpu) {
    Result noisy = result_with_frames("waves", "blur", 4);
    noisy.benchmarks.front().runs.front().measures.set("frame_ms", 7);
    const Outcome outcome = judge_results(result_with_frames("waves", "blur", 4), noisy, {});
    EXPECT_TRUE(contains(terminal_report(outcome), "the GPU time is no slower, and --metric gpu"));
}

TEST(Report, ASuiteIsCountedAndWhatItsBenchmarksShareIsSaidOnce) {
    const auto suite = [](double pass_ms) {
        Result result = result_with_frames("a", "blur", pass_ms);
        result.benchmarks.push_back(result_with_frames("b", "blur", pass_ms).benchmarks.front());
        result.benchmarks.push_back(result_with_frames("c", "blur", 1).benchmarks.front());
        return result;
    };
    const std::string text = terminal_report(judge_results(suite(4), suite(5), {}));
    EXPECT_TRUE(contains(text, "\na, b: the regression is in pass 'blur'"));
    EXPECT_TRUE(contains(text, "(2 slower, 1 unchanged)"));
}

TEST(Report, TheVerdictIsJson) {
    const Document document{"", parse_json(result_and_verdict_report(slower_outcome()), "")};
    const Field root = document.root();
    EXPECT_EQ(root.at("verdict").text(), "regression");
    EXPECT_FALSE(root.at("passed").boolean());
    const Field change = root.at("comparisons").items().at(0);
    EXPECT_EQ(change.at("culprit").text(), "blur");
    EXPECT_NEAR(change.at("metrics").items().at(0).at("ratio").number(), 1.2, 1e-12);
    EXPECT_EQ(root.at("benchmarks").items().at(0).at("real_time").number(), 6);
}

TEST(Report, CsvHasARowForEachFrameAndNoZeroForABadTimestamp) {
    const std::string csv = csv_report(slower_outcome());
    const auto rows = split(trim(csv), '\n');
    ASSERT_EQ(rows.size(), 17U);
    EXPECT_TRUE(rows[0].ends_with("gpu_ms,flagged,pass_ms/blur"));
    EXPECT_EQ(rows[1], "waves,baseline,0,0,5.000000,0.750000,0.250000,4.000000,,4.000000,0,4.000000");
    EXPECT_EQ(rows[16], "waves,candidate,3,1,6.000000,1.000000,0.000000,0.000000,,,1,");
}

TEST(Report, AnotherProgramsFramesAreLaidEndToEnd) {
    const bench::Run run = summarise_times(
        {{"frame_ms", {10, 12}}, {"gpu_ms", {not_measured, 8}}, {"pass_ms/a", {1, 2}}, {"pass_ms/b", {3, 4}}});
    const Outcome outcome{.candidate = {.benchmarks = {{.name = "game", .origin = Origin::command, .runs = {run}}}}};
    EXPECT_TRUE(csv_report(outcome).ends_with("game,candidate,0,0,10.000000,,,,,,0,1.000000,3.000000\n"
                                              "game,candidate,0,1,12.000000,,,,,8.000000,0,2.000000,4.000000\n"));
    EXPECT_TRUE(contains(trace_report(outcome), R"("name":"b","ph":"X","pid":10,"tid":12,"ts":12000,"dur":4000)"));
}

TEST(Report, AnotherProgramsCountersAreInTheTablesAndTheCsv) {
    const bench::Run run = summarise_times({{"frame_ms", {10, 12, 11}}, {"counter/draws", {1200, not_measured, 7}}});
    const Outcome outcome{.candidate = {.benchmarks = {{.name = "game", .origin = Origin::command, .runs = {run}}}}};
    EXPECT_TRUE(contains(markdown_report(outcome), "| game | draws | 1,200 |"));
    EXPECT_TRUE(csv_report(outcome).ends_with("flagged,counter/draws\n"
                                              "game,candidate,0,0,10.000000,,,,,,0,1200\n"
                                              "game,candidate,0,1,12.000000,,,,,,0,\n"
                                              "game,candidate,0,2,11.000000,,,,,,0,7\n"));
}

TEST(Report, TheTraceIsInMicrosecondsWithRunsOneAfterAnother) {
    const Document document{"", parse_json(trace_report({.candidate = result_with_frames("a", "blur", 4)}), "")};
    std::vector<double> starts;
    for (const Field& event : document.root().at("traceEvents").items()) {
        if (event.at("name").text() != "blur") continue;
        EXPECT_EQ(event.at("dur").number(), 4000);
        starts.push_back(event.at("ts").number());
    }
    EXPECT_EQ(starts, (std::vector<double>{1000, 62'000, 123'000, 184'000}));
}

TEST(Report, NamesStayText) {
    const Outcome outcome = slower_outcome("=a|<script>,\"\x1b", "<img src=x>");
    const std::string html = html_report(outcome);
    EXPECT_FALSE(contains(html, "<script"));
    EXPECT_FALSE(contains(html, "<img"));
    EXPECT_TRUE(contains(html, "&#60;img src=x&#62;</text>"));
    EXPECT_FALSE(contains(markdown_report(outcome), "a|<"));
    EXPECT_TRUE(contains(csv_report(outcome), "\n\"'=a|<script>,\"\"\x1b\",baseline"));
}

TEST(Report, PlotsSurviveTimesThatAreAllAlike) {
    const std::string html = html_report(slower_outcome());
    for (const char* title :
         {"Each frame: frame time", "Distribution", "Each run: frame time", "GPU time of each pass"})
        EXPECT_TRUE(contains(html, title));
    const std::string alone = html_report({.candidate = result_with_frames("a", "blur", 4)});
    EXPECT_FALSE(contains(alone, "nan"));
    EXPECT_FALSE(contains(alone, "inf"));
}

TEST(Report, ThePageNamesTheBaselineAndPlotsTheMetricThatDecided) {
    Result baseline = result_with_frames("waves", "blur", 4);
    baseline.source = "main.json";
    baseline.context["label"] = "a1b2c3";
    const std::string html =
        html_report(judge_results(baseline, result_with_frames("waves", "blur", 5), {.rules = {.threshold = 0.22}}));
    EXPECT_TRUE(contains(html, "Against main.json (a1b2c3): waves is slower (GPU time +25.0%)."));
    for (const char* title :
         {"Each run: GPU time", "Each frame: GPU time", "Distribution of GPU time", "candidate: 5.00 ms"})
        EXPECT_TRUE(contains(html, title));
    EXPECT_FALSE(contains(html, "median"));
}

TEST(Report, AFindingShowsItsKindInEveryFormat) {
    const auto result = [](double hitch) {
        std::vector<double> frames(200, 10);
        std::fill_n(frames.begin(), 8, hitch);
        return Result{
            .benchmarks = {{.name = "city", .runs = std::vector(3, summarise_times({{"frame_ms", frames}}))}}};
    };
    const Outcome outcome = judge_results(result(10), result(60), {});
    const std::string_view line = "city: the p99 frame time grew from 10.00 ms to 60.00 ms (+500.0%) [stutter]";
    EXPECT_TRUE(contains(terminal_report(outcome), line));
    EXPECT_TRUE(contains(terminal_report(outcome), "Failed: stutter"));
    EXPECT_TRUE(contains(html_report(outcome), "conclusion bad"));
    EXPECT_TRUE(contains(markdown_report(outcome), "stutter"));
    const Document document{"", parse_json(verdict_report(outcome), "")};
    EXPECT_FALSE(document.root().at("passed").boolean());
    EXPECT_TRUE(document.root().at("failures").items().at(0).text().starts_with(line));
    EXPECT_EQ(document.root().at("findings").items().at(0).at("kind").text(), "stutter");

    const Outcome chosen = judge_results(result(10), result(60), {.rules = {.metrics = {"frame"}}});
    EXPECT_EQ(chosen.exit_code(), ExitCode::ok);
    EXPECT_TRUE(contains(terminal_report(chosen), "(+500.0%); --metric p99 judges that"));
}

TEST(Report, ABudgetThatWasNotCheckedIsNotCalledMet) {
    const Result result = result_with_frames("a", "blur", 4);
    const Criteria criteria{.budgets = {parse_budget("draws=1")}, .policy = Policy().allow("unchecked")};
    EXPECT_FALSE(contains(terminal_report(judge_results(result, result, criteria)), "Every budget is met"));
}

TEST(Report, APassIsNeverLongerThanItsFrame) {
    // Each pass is all of its frame. The median of these runs is not their geometric mean, and the last is disturbed.
    const auto side = [](const std::string& pass, const std::vector<double>& times) {
        Benchmark benchmark{.name = "a"};
        for (const double time : times)
            benchmark.runs.push_back(summarise_times({{"frame_ms", {time}}, {"pass_ms/" + pass, {time}}}));
        return benchmark;
    };
    for (const bool paired : {false, true}) {
        const BenchmarkChange change = compare_benchmark(side("old", {1, 1, 1, 4, 4, 4, 4, 90}),
                                                         side("new", {2, 2, 2, 9, 9, 9, 9, 9}), {}, {.paired = paired});
        ASSERT_EQ(change.passes.size(), 1U);
        EXPECT_EQ(change.passes[0].baseline, change.metrics.at(0).time.baseline);
        EXPECT_EQ(change.passes[0].candidate, change.metrics.at(0).time.candidate);
    }
}

Outcome read_back(const std::string& text, const char* name) {
    return read_verdict({name, parse_json(text, name)});
}

TEST(Overview, AVerdictThatIsReadBackIsWrittenTheSame) {
    const Outcome outcome = judge_results(result_with_frames("a", "blur", 4), result_with_frames("a", "blur", 5),
                                          {.budgets = {parse_budget("gpu_ms=1")}});
    for (const auto report : {verdict_report, result_and_verdict_report})
        EXPECT_EQ(verdict_report(read_back(report(outcome), "a.json")), verdict_report(outcome));
    EXPECT_THROW(read_back(result_report(outcome), "a.json"), InputError);
    EXPECT_THROW(read_back(replace_all(verdict_report(outcome), "\n      \"verdict\": \"regression",
                                       "\n\"verdict\": \"unchanged"),
                           "a.json"),
                 InputError);
}

TEST(Overview, OpensWhatVersion1Printed) {
    const auto sample = [](const std::string& name) {
        return read_back(read_file(source_path("bench/report/samples/" + name)), name.c_str());
    };
    const Overview overview({sample("bench_v1.json"), sample("bench_compare_v1.json")});
    EXPECT_EQ(overview.tally(), "2 slower");
    EXPECT_FALSE(overview.passed());
    const Overview::Row& heavy = *std::ranges::find(overview.rows(), "heavy", &Overview::Row::name);
    EXPECT_EQ(heavy.culprit, "pass 'heavy'");
    for (const char* reason : {"grew from 116.8 us to 32.75 ms", "budget on draws", "8064 pixels are wrong"})
        EXPECT_TRUE(contains(join(heavy.reasons, "\n"), reason));
    EXPECT_TRUE(contains(overview.html(), "pass &#39;blur&#39;: 4.01 ms to 5.01 ms"));
}

TEST(Overview, TellsAnotherDeviceFromARepeatedShard) {
    const auto on = [](const char* adapter, const char* file) {
        Outcome outcome = slower_outcome();
        outcome.candidate.source = file;
        outcome.candidate.context["adapter"] = adapter;
        return outcome;
    };
    const Overview overview({on("A", "1.json"), on("B", "2.json"), on("A", "3.json")});
    EXPECT_EQ(overview.rows().at(1).name, "2.json: waves");
    EXPECT_EQ(overview.repeats(), std::vector<std::string>{"the benchmark 'waves' is in both 1.json and 3.json"});
}

TEST(Overview, AFailureOfNoOneBenchmarkFailsIt) {
    Outcome outcome{.candidate = result_with_frames("a", "blur", 4)};
    outcome.candidate.source = "a.json";
    EXPECT_TRUE(Overview({outcome}).passed());
    outcome.findings.push_back(Policy().judge(DiagnosticKind::inconclusive, "", "the same measurement"));
    EXPECT_FALSE(Overview({outcome}).passed());
    EXPECT_EQ(Overview({outcome}).tally(), "1 failed, 1 measured");
}

TEST(Report, ATrendMentionsANewestResultThatStandsApart) {
    std::vector<TrendResult> results(8, {.entries = {{"a", "", {{"frame_ms", 1}}}}});
    EXPECT_FALSE(contains(terminal_report(find_trend(results, 0.05)), "stands apart"));
    results.back().entries[0].times.set("frame_ms", 2);
    EXPECT_TRUE(contains(terminal_report(find_trend(results, 0.05)), "a: the newest result stands apart (+100"));
}

TEST(Report, ATrendNamesTheResultAndThePassOfAChange) {
    std::vector<TrendResult> results;
    for (int index = 0; index < 8; ++index) {
        results.push_back(to_trend_result(result_with_frames("<b>", "<img>", index < 5 ? 4 : 5)));
        results.back().file = std::to_string(index) + ".json";
        results.back().label = "<i>" + std::to_string(index);
    }
    results[6].entries.push_back({"gone", "", {{"frame_ms", 1}}});
    const Trend trend = find_trend(results, 0.005);
    EXPECT_TRUE(
        contains(terminal_report(trend), "gone: it has stopped running, and was last measured in <i>6 [missing]"));
    EXPECT_TRUE(contains(json_report(trend), R"("benchmark": "gone",
      "file": "6.json")"));
    const Document document{"", parse_json(json_report(trend), "")};
    const std::vector<Field> changes = document.root().at("changes").items();
    ASSERT_EQ(changes.size(), 1U);
    EXPECT_EQ(changes[0].at("benchmark").text(), "<b>");
    EXPECT_EQ(changes[0].at("file").text(), "5.json");
    EXPECT_NEAR(changes[0].at("ratio").number(), 1.2, 1e-9);
    EXPECT_TRUE(contains(terminal_report(trend), "pass <img>  4.00 ms  5.00 ms  +25.0%"));
    const std::string html = html_report(trend);
    for (const char* markup : {"<b>", "<img", "<i>", "nan"}) EXPECT_FALSE(contains(html, markup));
    EXPECT_TRUE(contains(html, "<figcaption>pass &#60;img&#62;"));
}

} // namespace
} // namespace frameproof::bench
