#include "bench/judge/interleave.h"

#include <algorithm>
#include <bit>

namespace frameproof::bench {
namespace {

/// The numbers of pairs at which a verdict ends the measurement. Each look spends a share of the risk, and the last
/// one has what is left. The share is small, because it is the last look that a noisy machine comes to.
constexpr std::array<size_t, 7> early_looks{4, 6, 10, 14, 20, 28, 40};
constexpr double share_of_a_look = 0.05;
constexpr size_t fewest_pairs = 6;
constexpr size_t most_pairs = 100;

/// The Thue-Morse order, AB BA BA AB ...: each side leads once in every two pairs, so steady drift cancels, and the
/// pattern never repeats, so a periodic disturbance cannot keep to one side.
bool baseline_leads(size_t pair) {
    return std::popcount(pair) % 2 == 0;
}

/// Some machines give each process one of two speeds. A few pairs can then all fall the same way by chance, with no
/// spread to show it: four do so once in 256 times, however small the risk that the interval was given.
bool may_stop(Verdict verdict, size_t pairs, size_t benchmarks) {
    if (verdict == Verdict::inconclusive) return false;
    return verdict == Verdict::unchanged || pairs >= (benchmarks <= 4 ? 6U : 14U);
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

        if (is_last(pairs, schedule, experiment))
            return compare_benchmark(baseline, candidate, rules,
                                     {.paired = true, .benchmarks = benchmarks, .share = unspent});
        if (schedule.runs > 0 || std::ranges::find(early_looks, pairs) == early_looks.end()) continue;

        const TestDesign so_far{.paired = true, .benchmarks = benchmarks, .share = share_of_a_look, .complete = false};
        BenchmarkChange change = compare_benchmark(baseline, candidate, rules, so_far);
        // More runs cannot make up for one that lacks the metric.
        const bool is_hopeless =
            std::ranges::none_of(change.metrics, [](const auto& each) { return each.interval.has_value(); });
        if (is_hopeless || may_stop(change.verdict, pairs, benchmarks)) return change;
        unspent -= share_of_a_look;
    }
}

} // namespace frameproof::bench
