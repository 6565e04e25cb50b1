#include "bench/report/report.h"

#include "bench/judge/samples.h"
#include "bench/report/numbers.h"
#include "renderer/core/document.h"
#include "renderer/core/text.h"
#include "renderer/testing/testing.h"

namespace frameproof::bench {
namespace {

/// Four runs of a sound frame and a flagged one.
Result result_with_frames(const std::string& name, const std::string& pass, double pass_ms) {
    const FrameSample sound{.frame_ms = pass_ms + 1,
                            .record = {0, 0.75},
                            .submit = {0.75, 0.25},
                            .wait = {1, pass_ms},
                            .png = {1 + pass_ms, 0},
                            .gpu = Span{1, pass_ms},
                            .passes = {{pass, {1, pass_ms}}}};
    const FrameSample flagged{.frame_ms = pass_ms + 1, .record = {50, 1}, .submit = {51}, .wait = {51}, .png = {51}};
    Benchmark benchmark{.name = name, .runs = std::vector(4, summarise_run({sound, flagged}))};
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
    EXPECT_TRUE(text.ends_with("Verdict: regression, at a threshold of 5%.\n"));
    EXPECT_TRUE(contains(text, "+20.0% to +20.0%       99.5%"));
    EXPECT_TRUE(contains(text, "the regression is in pass 'blur': 4.00 ms to 5.00 ms (+25.0%)"));
    EXPECT_TRUE(contains(text, "4 of 8 frames had a zero or reversed timestamp"));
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
    EXPECT_FALSE(contains(terminal_report(outcome), "\x1b"));
    EXPECT_TRUE(contains(csv_report(outcome), "\n\"'=a|<script>,\"\"\x1b\",baseline"));
}

TEST(Report, PlotsSurviveTimesThatAreAllAlike) {
    const std::string html = html_report(slower_outcome());
    for (const char* title : {"Time of each frame", "Distribution", "Time of each run", "GPU time of each pass"})
        EXPECT_TRUE(contains(html, title));
    const std::string alone = html_report({.candidate = result_with_frames("a", "blur", 4)});
    EXPECT_FALSE(contains(alone, "nan"));
    EXPECT_FALSE(contains(alone, "inf"));
}

} // namespace
} // namespace frameproof::bench
