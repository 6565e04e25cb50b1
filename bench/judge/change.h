#pragma once

#include "bench/judge/result.h"
#include "bench/judge/statistics.h"

#include <algorithm>

namespace frameproof::bench {

/// The chance that one command calls any change of no more than the threshold a regression, and the same for stutter.
/// Its benchmarks share each, then the looks at a benchmark, then the metrics. They add up to under half of the 1% that
/// is promised, because the far tails of a trimmed t are somewhat heavier than Student's.
inline constexpr double false_alarm_risk = 0.003;
inline constexpr double false_stutter_risk = 0.0015;

/// The chance that a benchmark which is slower by more than the threshold passes. Only the looks share it:
/// to pass a suite takes every metric of every benchmark, so having more of them makes that no easier.
inline constexpr double missed_change_risk = 0.05;

/// What counts as a regression.
struct Rules {
    [[nodiscard]] bool judges_times() const { return std::ranges::count(metrics, "none") == 0; }

    double threshold = 0.05;
    /// Of "frame", "gpu", "cpu", "mean", "p95" and "p99", or else "none". By default the frame, the GPU where both
    /// sides timed it, and stutter.
    std::vector<std::string> metrics;
};

/// How the runs of one benchmark were gathered.
struct TestDesign {
    bool paired = false;
    size_t benchmarks = 1; // that the command judges
    double share = 1;      // of the risks, that this look at the runs spends
    bool complete = true;  // otherwise more runs may follow, and no advice is wanted yet
};

/// A measure on the two sides. Either may lack it.
struct ValueChange {
    [[nodiscard]] double added() const { return candidate.value_or(0) - baseline.value_or(0); }

    std::string name;
    std::optional<double> baseline;
    std::optional<double> candidate;
};

struct MetricChange {
    ValueChange time; // averaged as the ratio is, so that they agree
    Verdict verdict = Verdict::inconclusive;
    std::optional<Interval> interval;
    double confidence = 0; // of the interval
    std::string advice;    // why it is inconclusive, and what to do
};

/// "the GPU time grew from 4.00 ms to 5.00 ms (+25.0%)".
std::string describe_growth(const ValueChange& time);

/// Stands beside the passes for recording and submission.
inline constexpr std::string_view cpu_part = "CPU";

struct BenchmarkChange {
    /// The metric that the verdict rests on. There must be a verdict.
    [[nodiscard]] const MetricChange& deciding_metric() const;

    std::string name;
    std::string baseline_name;
    Verdict verdict = Verdict::none; // the greatest of its metrics'
    size_t baseline_runs = 0;
    size_t candidate_runs = 0;
    std::vector<MetricChange> metrics;
    std::vector<ValueChange> passes;
    std::vector<ValueChange> counters;  // those that differ
    std::optional<ValueChange> culprit; // of a regression: the pass that grew most, or cpu_part
    /// "p99", "p95" or "mean", when that grew though the median does not explain it. It has no part in the verdict. It
    /// is a regression when that is shown, and otherwise a large growth that the runs are too few to test.
    std::optional<MetricChange> stutter;
    bool may_stutter = false;       // more runs are likely to show it
    std::string picture_difference; // empty when the pictures match
};

BenchmarkChange compare_benchmark(const Benchmark& baseline, const Benchmark& candidate, const Rules& rules,
                                  const TestDesign& design);

} // namespace frameproof::bench
