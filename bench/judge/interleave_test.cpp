#include "bench/judge/interleave.h"

#include "bench/judge/statistics.h"
#include "bench/judge/test_random.h"
#include "renderer/core/format.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <random>

namespace frameproof::bench {
namespace {

/// A noisy machine. Neighbouring frames are alike, each process has a level of its own, a neighbour now and then
/// slows a whole run, and all of it drifts by 20% in 24 seconds, and back.
class SimulatedMachine {
public:
    explicit SimulatedMachine(double run_spread) : run_spread_(run_spread) {}

    BenchmarkChange compare(double true_ratio, double threshold, size_t benchmarks, double seconds_a_run) {
        const Schedule schedule;
        const double drift = random_.uniform() < 0.5 ? 1.2 : 1 / 1.2;
        double elapsed = 0;
        const auto run_side = [&](Side side) {
            elapsed += seconds_a_run;
            return run((side == Side::candidate ? true_ratio : 1) *
                       std::pow(drift, std::abs(std::remainder(elapsed / 24, 2))));
        };
        Benchmark baseline;
        Benchmark candidate;
        return interleave(baseline, candidate, {threshold}, benchmarks, schedule, {run_side, [&] { return elapsed; }});
    }

    /// Measured apart, on a machine that does not drift.
    BenchmarkChange compare_stored(double true_ratio, double threshold, size_t benchmarks) {
        Benchmark baseline;
        Benchmark candidate;
        for (Benchmark* side : {&baseline, &candidate})
            while (side->runs.size() < 10 || needs_more_runs(*side, threshold))
                side->runs.push_back(run(side == &baseline ? 1 : true_ratio));
        return compare_benchmark(baseline, candidate, {threshold}, {.benchmarks = benchmarks});
    }

private:
    Run run(double level) {
        constexpr double correlation = 0.8;
        level *= std::exp(run_spread_ * random_.normal());
        if (random_.uniform() < 0.03) level *= 1.5;
        std::array<double, 15> frames{};
        double noise = random_.normal();
        for (double& frame : frames) {
            noise = correlation * noise + std::sqrt(1 - correlation * correlation) * random_.normal();
            frame = level * std::exp(run_spread_ * noise);
        }
        const double frame_ms = median(frames);
        return {{{"frame_ms", frame_ms},
                 {"mean_ms", mean(frames)},
                 {"gpu_ms", 0.9 * frame_ms * std::exp(run_spread_ / 2 * random_.normal())}}};
    }

    TestRandom random_;
    double run_spread_;
};

struct Scenario {
    double true_ratio = 1;
    double threshold = 0.05;
    double run_spread = 0.04;
    double seconds_a_run = 0.3;
    int trials = 200;
    int benchmarks = 1;
    bool stored = false;
};

/// The share of commands that end in each verdict, with stutter as a regression. It also prints them, and
/// docs/benchmarks.md quotes some.
std::map<Verdict, double> simulate(const Scenario& scenario) {
    SimulatedMachine machine(scenario.run_spread);
    std::map<Verdict, double> shares;
    size_t pairs = 0;
    for (int trial = 0; trial < scenario.trials; ++trial) {
        Verdict verdict = Verdict::unchanged;
        for (int benchmark = 0; benchmark < scenario.benchmarks; ++benchmark) {
            const BenchmarkChange change =
                scenario.stored ? machine.compare_stored(scenario.true_ratio, scenario.threshold, scenario.benchmarks)
                                : machine.compare(scenario.true_ratio, scenario.threshold, scenario.benchmarks,
                                                  scenario.seconds_a_run);
            verdict = std::max({verdict, change.verdict, change.stutter ? change.stutter->verdict : Verdict::none});
            pairs += change.candidate_runs;
        }
        shares[verdict] += 1.0 / scenario.trials;
    }
    for (const auto& [verdict, share] : shares)
        std::cout << format_text("{} {:.1f}%, ", verdict_name(verdict), 100 * share);
    std::cout << format_text("{:.1f} pairs\n", static_cast<double>(pairs) / scenario.trials / scenario.benchmarks);
    return shares;
}

double passes(std::map<Verdict, double> shares) {
    return 1 - shares[Verdict::regression] - shares[Verdict::inconclusive];
}

TEST(Simulation, IdenticalSidesPass) {
    for (const Scenario& scenario :
         {Scenario{.trials = 500}, {.seconds_a_run = 2}, {.run_spread = 0.1, .trials = 100}, {.stored = true}}) {
        auto shares = simulate(scenario);
        EXPECT_LE(shares[Verdict::regression] + shares[Verdict::improvement], 0.002);
        EXPECT_GE(passes(shares), 0.95);
    }
}

TEST(Simulation, AChangeOfExactlyTheThresholdIsARegressionInAtMostOnePercent) {
    auto shares = simulate({.true_ratio = 1.05, .seconds_a_run = 2, .trials = 1000});
    EXPECT_LE(shares[Verdict::regression], 0.01);
    EXPECT_LE(passes(shares), 0.05);
}

TEST(Simulation, ASuiteOfTenSharesThatOnePercent) {
    EXPECT_LE(simulate({.true_ratio = 1.05, .seconds_a_run = 6, .benchmarks = 10})[Verdict::regression], 0.01);
}

TEST(Simulation, CatchesFifteenPercent) {
    EXPECT_GE(simulate({.true_ratio = 1.15})[Verdict::regression], 0.95);
    EXPECT_GE(simulate({.true_ratio = 1 / 1.15})[Verdict::improvement], 0.95);
}

TEST(Simulation, AVeryNoisyMachineCostsVerdictsButRaisesNoAlarm) {
    EXPECT_GE(simulate({.true_ratio = 1.15, .run_spread = 0.06})[Verdict::regression], 0.9);
    EXPECT_LE(passes(simulate({.true_ratio = 1.15, .run_spread = 0.2, .seconds_a_run = 2})), 0.01);
    auto shares = simulate({.run_spread = 0.2, .seconds_a_run = 2});
    EXPECT_LE(shares[Verdict::regression] + shares[Verdict::improvement], 0.01);
}

TEST(Simulation, AQuietMachineResolvesTwoPercent) {
    Scenario gpu{.threshold = 0.01, .run_spread = 0.002, .seconds_a_run = 0.6};
    EXPECT_GE(simulate(gpu)[Verdict::unchanged], 0.98);
    gpu.true_ratio = 1.02;
    EXPECT_GE(simulate(gpu)[Verdict::regression], 0.98);
}

TEST(Simulation, StoredResultsKeepTheSameRisk) {
    EXPECT_LE(simulate({.true_ratio = 1.05, .trials = 1000, .stored = true})[Verdict::regression], 0.01);
    EXPECT_GE(simulate({.true_ratio = 1.15, .run_spread = 0.02, .stored = true})[Verdict::regression], 0.95);
}

TEST(Simulation, ProcessesThatFallIntoTwoSpeedsRaiseNoAlarm) {
    constexpr int commands = 200;
    constexpr int benchmarks = 10;
    std::mt19937_64 random(1);
    const auto toss = [&](Side) { return bench::Run{{{"frame_ms", random() % 2 == 0 ? 1.0 : 1.3}}}; };
    int alarms = 0;
    for (int count = 0; count < commands * benchmarks; ++count) {
        Benchmark baseline;
        Benchmark candidate;
        const Experiment coin{toss, [&] { return 3.0 * static_cast<double>(baseline.runs.size()); }};
        const Verdict verdict = interleave(baseline, candidate, {}, benchmarks, {}, coin).verdict;
        alarms += verdict == Verdict::regression || verdict == Verdict::improvement ? 1 : 0;
    }
    std::cout << alarms << " alarms\n";
    EXPECT_LE(alarms, commands / 100);
}

/// The order of the runs, as "AB" for a pair that the baseline leads. Each takes a second.
std::string order_of_runs(const Schedule& schedule, const std::function<double(size_t, Side)>& time_of) {
    std::string order;
    const auto run_side = [&](Side side) {
        order += side == Side::baseline ? 'A' : 'B';
        return Run{{{"frame_ms", time_of(order.size(), side)}}};
    };
    Benchmark baseline;
    Benchmark candidate;
    interleave(baseline, candidate, {}, 1, schedule, {run_side, [&] { return static_cast<double>(order.size()); }});
    return order;
}

TEST(Interleave, AGivenNumberOfRunsIsMadeInBalancedOrder) {
    EXPECT_EQ(order_of_runs({.runs = 8}, [](size_t, Side) { return 1.0; }), "ABBABAABBAABABBA");
}

TEST(Interleave, StopsEarlyWhenTheAnswerIsPlain) {
    EXPECT_EQ(order_of_runs({}, [](size_t, Side) { return 1.0; }).size(), 8U);
    EXPECT_EQ(order_of_runs({}, [](size_t, Side side) { return side == Side::candidate ? 2.0 : 1.0; }).size(), 12U);
}

TEST(Interleave, SpendsLittleTimeOnAGainOnceASlowdownIsRuledOut) {
    const auto on_the_threshold = [](size_t run, Side side) {
        return side == Side::baseline ? 1.05 : 1 + 0.001 * std::sin(run);
    };
    EXPECT_EQ(order_of_runs({}, on_the_threshold).size(), 32U);
}

TEST(Interleave, GivesUpWithinTheTimeLimitButNotBeforeSixPairs) {
    const auto erratic = [](size_t run, Side) { return 1.0 + static_cast<double>(run * run % 7); };
    EXPECT_EQ(order_of_runs({.seconds = 25}, erratic).size(), 24U);
    EXPECT_EQ(order_of_runs({.seconds = 0}, erratic).size(), 12U);
}

} // namespace
} // namespace frameproof::bench
