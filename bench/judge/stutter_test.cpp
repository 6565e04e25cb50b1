#include "bench/judge/interleave.h"
#include "bench/judge/outcome.h"
#include "bench/judge/result_file.h"
#include "bench/judge/samples.h"
#include "bench/judge/test_random.h"
#include "renderer/core/format.h"
#include "renderer/testing/testing.h"

#include <iostream>

namespace frameproof::bench {
namespace {

/// Runs of 300 frames of about 16 ms. Neighbouring frames are alike, each run has a level of its own, and a share of
/// the frames are hitches of 60 ms. Making a run is slow, so experiments draw theirs from a pool.
class StutteringProgram {
public:
    explicit StutteringProgram(double hitches, double scale = 1) {
        while (pool_.size() < 400) {
            const double level = scale * std::exp(0.01 * random_.normal());
            std::vector<double> frames(300);
            double noise = random_.normal();
            for (double& frame : frames) {
                noise = 0.8 * noise + 0.6 * random_.normal();
                frame = level * (random_.uniform() < hitches ? 60 : 16) * std::exp(0.02 * noise);
            }
            pool_.push_back(summarise_times({{"frame_ms", frames}}).measures);
        }
    }

    Run run(TestRandom& random) const {
        return {pool_[static_cast<size_t>(random.uniform() * static_cast<double>(pool_.size()))], 300};
    }

private:
    TestRandom random_;
    std::vector<Measures> pool_;
};

/// The share of comparisons that end in a regression, or with no `metric` in that or stutter. With no `runs`, they are
/// interleaved until there is a verdict.
double regressions(const StutteringProgram& old, const StutteringProgram& next, const std::string& metric, size_t runs,
                   int trials) {
    TestRandom random;
    const Rules rules = metric.empty() ? Rules{} : Rules{.metrics = {metric}};
    int count = 0;
    for (int trial = 0; trial < trials; ++trial) {
        Benchmark baseline;
        Benchmark candidate;
        while (baseline.runs.size() < runs) {
            baseline.runs.push_back(old.run(random));
            candidate.runs.push_back(next.run(random));
        }
        const Experiment experiment{[&](Side side) { return (side == Side::baseline ? old : next).run(random); },
                                    [&] { return static_cast<double>(baseline.runs.size()); }};
        const BenchmarkChange change = runs > 0
                                           ? compare_benchmark(baseline, candidate, rules, {})
                                           : interleave(baseline, candidate, rules, 1, {.seconds = 24}, experiment);
        const bool stutters = metric.empty() && change.stutter && change.stutter->verdict == Verdict::regression;
        count += change.verdict == Verdict::regression || stutters ? 1 : 0;
    }
    std::cout << format_text("{}, {} runs: {} regressions in {}\n", metric, runs, count, trials);
    return static_cast<double>(count) / trials;
}

// The hardest case has as many hitches as lie beyond the percentile, which then jumps between 16 and 60 ms.
TEST(Simulation, APercentileAtTheThresholdIsARegressionInAtMostOnePercent) {
    for (const auto& [metric, hitches] : {std::pair{"p99", 0.0}, {"p99", 0.012}, {"p95", 0.051}}) {
        std::cout << format_text("{:g}% hitches\n", 100 * hitches);
        const StutteringProgram old(hitches);
        const StutteringProgram next(hitches, 1.05);
        for (const size_t runs : {3, 10, 0})
            EXPECT_LE(regressions(old, next, metric, runs, runs > 0 ? 1000 : 300), 0.01);
    }
}

TEST(Simulation, TheMedianAndStutterTogetherRaiseUnderOnePercentOfFalseAlarms) {
    for (const double hitches : {0.0, 0.003, 0.012, 0.051}) {
        std::cout << format_text("{:g}% hitches\n", 100 * hitches);
        const StutteringProgram old(hitches);
        const StutteringProgram next(hitches, 1.05);
        for (const size_t runs : {3, 10, 0}) EXPECT_LT(regressions(old, next, "", runs, runs > 0 ? 1000 : 300), 0.01);
    }
}

TEST(Simulation, HitchesAreCaughtWithNoMetricGiven) {
    const StutteringProgram smooth(0);
    const StutteringProgram hitching(0.03);
    for (const size_t runs : {3, 10, 0})
        EXPECT_GE(regressions(smooth, hitching, "", runs, 100), runs == 3 ? 0.7 : 0.95);
}

TEST(Simulation, APercentileCatchesHitchesThatTheMedianMisses) {
    const StutteringProgram smooth(0);
    const StutteringProgram rare(0.03);
    EXPECT_EQ(regressions(smooth, rare, "frame", 10, 100), 0);
    EXPECT_GE(regressions(smooth, rare, "p99", 10, 100), 0.95);
    EXPECT_GE(regressions(smooth, rare, "p99", 0, 100), 0.95);
    EXPECT_GE(regressions(smooth, StutteringProgram(0.1), "p95", 0, 100), 0.95);
}

/// Runs whose frames take `frame_ms`, but for one.
Benchmark with_one_hitch(size_t runs, size_t frames, double frame_ms, double hitch_ms) {
    std::vector<double> samples(frames, frame_ms);
    samples.back() = hitch_ms;
    Benchmark benchmark{.origin = Origin::capture, .runs = std::vector(runs, summarise_times({{"frame_ms", samples}}))};
    summarise_benchmark(benchmark);
    return benchmark;
}

TEST(Stutter, AUniformSlowdownIsNone) {
    const BenchmarkChange change =
        compare_benchmark(with_one_hitch(3, 500, 16, 17), with_one_hitch(3, 500, 48, 51), {}, {});
    EXPECT_EQ(change.verdict, Verdict::regression);
    EXPECT_FALSE(change.stutter);
}

TEST(Stutter, APercentileNeedsEnoughFramesInEachRun) {
    const auto judge = [](size_t frames, const char* metric) {
        return compare_benchmark(with_one_hitch(3, 500, 16, 16), with_one_hitch(3, frames, 32, 32),
                                 {.metrics = {metric}}, {})
            .metrics.at(0);
    };
    EXPECT_EQ(judge(200, "p99").verdict, Verdict::regression);
    EXPECT_EQ(judge(199, "p99").verdict, Verdict::inconclusive);
    EXPECT_TRUE(contains(judge(199, "p99").advice, "p99 needs 200 in each run, and a run of the candidate has 199"));
    EXPECT_EQ(judge(40, "p95").verdict, Verdict::regression);
    EXPECT_EQ(judge(39, "p95").verdict, Verdict::inconclusive);
}

TEST(Stutter, AVersion1ResultGetsNoVerdictButShowsAGrownTail) {
    const Benchmark released =
        parse_result(read_file(source_path("bench/judge/samples/result_v1.json")), "").benchmarks.at(0);
    Benchmark hitching = released;
    hitching.overall.set("p99_ms", 60);
    const BenchmarkChange change = compare_benchmark(released, hitching, {.metrics = {"p99"}}, {});
    EXPECT_EQ(change.verdict, Verdict::inconclusive);
    EXPECT_TRUE(contains(change.metrics.at(0).advice, "holds no p99 for each run"));
    EXPECT_EQ(change.stutter.value_or(MetricChange{}).time.candidate, 60);
    EXPECT_FALSE(compare_benchmark(released, released, {}, {}).stutter);

    // Its mean cannot be tested either, so a large growth is not ruled out.
    hitching.overall.set("mean_ms", 2.7 * released.value("mean_ms").value_or(0));
    const Outcome outcome =
        judge_results({.benchmarks = {released}}, {.benchmarks = {hitching}}, {.rules = {.threshold = 9}});
    ASSERT_EQ(outcome.findings.size(), 1U);
    EXPECT_TRUE(contains(outcome.findings[0].text(), "the mean frame time grew"));
    EXPECT_EQ(outcome.exit_code(), ExitCode::check_failed);
}

} // namespace
} // namespace frameproof::bench
