#include "bench/judge/interleave.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace frameproof::bench {
namespace {

/// The numbers of pairs at which a verdict ends the measurement. Each look spends a share of the risk, and the last
/// one has what is left. They grow geometrically, so a quiet machine is done in seconds and a noisy one takes at most
/// half as long again as it needs.
constexpr std::array<size_t, 12> early_looks{4, 6, 8, 12, 16, 22, 30, 42, 60, 84, 120, 170};
constexpr double share_of_a_look = 0.06;
constexpr size_t fewest_pairs = 6;
constexpr size_t most_pairs = 400;

/// The Thue-Morse order, AB BA BA AB ...: each side leads once in every two pairs, so steady drift cancels, and the
/// pattern never repeats, so a periodic disturbance cannot keep to one side.
bool baseline_leads(size_t pair) {
    return std::popcount(pair) % 2 == 0;
}

/// Once a slowdown is ruled out, only a small part of the time goes on telling an improvement from no change.
bool may_stop(const BenchmarkChange& change, const Rules& rules, size_t pairs, size_t benchmarks, bool is_early) {
    // Some machines give each process one of two speeds. A few pairs can then all fall the same way by chance, with no
    // spread to show it: four do so once in 256 times, however small the risk that the interval was given.
    const bool may_show_change = pairs >= (benchmarks <= 4 ? 6U : 14U);
    if (change.verdict == Verdict::regression) return may_show_change;
    if (rules.metrics.empty() && change.stutter && change.stutter->interval)
        return may_show_change && change.stutter->verdict == Verdict::regression;
    if (change.verdict == Verdict::inconclusive || change.may_stutter) return false;
    if (change.verdict == Verdict::improvement) return may_show_change;
    return change.verdict != Verdict::not_slower || !is_early;
}

bool is_last(size_t pairs, const Schedule& schedule, const Experiment& experiment) {
    if (schedule.runs > 0) return pairs == schedule.runs;
    if (pairs < fewest_pairs || pairs % 2 != 0) return false;
    const double two_pairs_later = experiment.elapsed_seconds() * (1 + 2 / static_cast<double>(pairs));
    return pairs == most_pairs || two_pairs_later > schedule.seconds;
}

} // namespace

BenchmarkChange interleave(Benchmark& baseline, Benchmark& candidate, const Rules& rules, size_t benchmarks,
                           const Schedule& schedule, const Experiment& experiment) {
    double unspent = 1;
    for (size_t pairs = 1;; ++pairs) {
        const bool leads = baseline_leads(pairs - 1);
        if (leads) baseline.runs.push_back(experiment.run(Side::baseline));
        candidate.runs.push_back(experiment.run(Side::candidate));
        if (!leads) baseline.runs.push_back(experiment.run(Side::baseline));

        TestDesign design{.paired = true, .benchmarks = benchmarks, .share = unspent};
        if (is_last(pairs, schedule, experiment)) return compare_benchmark(baseline, candidate, rules, design);
        if (schedule.runs > 0 || std::ranges::find(early_looks, pairs) == early_looks.end()) continue;

        design.share = share_of_a_look;
        design.complete = false;
        BenchmarkChange change = compare_benchmark(baseline, candidate, rules, design);
        if (may_stop(change, rules, pairs, benchmarks, experiment.elapsed_seconds() < schedule.seconds / 10))
            return change;
        // More runs cannot make up for one that lacks a metric.
        design.complete = true;
        if (!std::ranges::all_of(change.metrics, [](const auto& each) { return each.interval.has_value(); }))
            return compare_benchmark(baseline, candidate, rules, design);
        unspent -= share_of_a_look;
    }
}

bool needs_more_runs(const Benchmark& benchmark, double threshold) {
    // Asking after every run would often stop at a spread that is small by chance.
    if (benchmark.runs.size() % 10 != 0) return true;
    // The threshold is then over four standard errors of the ratio: two for the interval, and two for chance.
    const double wanted_error = std::log1p(threshold) / 6;
    return benchmark.runs.size() < most_pairs / 4 &&
           std::ranges::any_of(std::array{"frame_ms", "gpu_ms"}, [&](const char* measure) {
               const std::vector<double> times = benchmark.series(measure);
               return times.size() >= fewest_runs && std::ranges::min(times) > 0 &&
                      estimate_time(times).variance > wanted_error * wanted_error;
           });
}

} // namespace frameproof::bench
