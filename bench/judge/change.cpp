#include "bench/judge/change.h"

#include "renderer/core/format.h"

#include <algorithm>
#include <cmath>

namespace frameproof::bench {
namespace {

/// How to ask the program that measured a benchmark for so many runs. Only frameproof records an input.
std::string runs_option(const Benchmark& benchmark, size_t runs) {
    return format_text("{}{}", benchmark.input.empty() ? "--benchmark_repetitions=" : "--runs ", runs);
}

/// Why a side gives no estimate of a measure. Empty when it gives one.
std::string lack_of_evidence(const Benchmark& benchmark, const std::string& measure, std::string_view side) {
    if (!benchmark.error.empty()) return format_text("the {} was not measured: {}", side, benchmark.error);
    const std::vector<double> times = benchmark.series(measure);
    const Aggregates& aggregates = benchmark.aggregates;
    const bool usable = benchmark.runs.empty()
                            ? aggregates.mean.find(measure) > 0.0 && aggregates.deviation.find(measure)
                            : times.size() == benchmark.runs.size() && std::ranges::min(times) > 0;
    if (!usable) return format_text("the {} has a run whose time is zero or missing", side);
    if (benchmark.run_count() >= fewest_runs) return "";
    return format_text("a verdict needs at least {} runs, and the {} has {}; measure with {}", fewest_runs, side,
                       benchmark.run_count(), runs_option(benchmark, 10));
}

LogEstimate side_estimate(const Benchmark& benchmark, const std::string& measure) {
    if (!benchmark.runs.empty()) return estimate_time(benchmark.series(measure));
    const Aggregates& aggregates = benchmark.aggregates;
    return estimate_from_moments(*aggregates.mean.find(measure), *aggregates.deviation.find(measure), aggregates.runs);
}

std::string advice_for(const Benchmark& candidate, const LogEstimate& ratio, const Standard& standard) {
    const auto runs = runs_to_settle(ratio, standard);
    std::string advice =
        runs ? format_text("with this noise, {} on both sides should settle it", runs_option(candidate, *runs))
             : "more runs are unlikely to settle it; a quieter machine might";
    const Interval interval = confidence_interval(ratio, standard.unchanged_risk);
    if (interval.high <= 1 + standard.threshold) return "no regression, but it may be an improvement; " + advice;
    if (const double widest = std::max(interval.high, 1 / interval.low); widest < 2)
        advice += format_text("; a change of over {}% is unlikely", std::ceil(100 * (widest - 1)));
    return advice;
}

MetricChange judge_metric(const Benchmark& baseline, const Benchmark& candidate, const std::string& metric,
                          const Standard& standard, const Evidence& evidence) {
    const std::string measure = metric + "_ms";
    MetricChange change{.time = {metric, baseline.value(measure), candidate.value(measure)}};
    change.advice = lack_of_evidence(candidate, measure, "candidate");
    if (change.advice.empty()) change.advice = lack_of_evidence(baseline, measure, "baseline");
    if (!change.advice.empty()) return change;

    const LogEstimate before = side_estimate(baseline, measure);
    const LogEstimate after = side_estimate(candidate, measure);
    const LogEstimate ratio = evidence.paired ? paired_ratio(baseline.series(measure), candidate.series(measure))
                                              : independent_ratio(before, after);
    change.time = {metric, std::exp(before.centre), std::exp(after.centre)};
    const Ruling ruling = rule_on(ratio, standard);
    change.verdict = ruling.verdict;
    change.interval = ruling.interval;
    change.confidence = ruling.confidence;
    if (change.verdict == Verdict::inconclusive && evidence.complete)
        change.advice = advice_for(candidate, ratio, standard);
    return change;
}

std::vector<MetricChange> judge_metrics(const Benchmark& baseline, const Benchmark& candidate, const Rules& rules,
                                        const Evidence& evidence) {
    std::vector<std::string> metrics = rules.metrics;
    if (metrics.empty()) {
        metrics.emplace_back("frame");
        if (baseline.value("gpu_ms") && candidate.value("gpu_ms")) metrics.emplace_back("gpu");
    }
    const auto comparisons = static_cast<double>(evidence.benchmarks * metrics.size());
    const Standard standard{rules.threshold, evidence.share * false_alarm_risk / comparisons,
                            evidence.share * missed_change_risk};
    std::vector<MetricChange> changes;
    changes.reserve(metrics.size());
    for (const std::string& metric : metrics)
        changes.push_back(judge_metric(baseline, candidate, metric, standard, evidence));
    return changes;
}

/// The metrics are views of one piece of work, so a change that any of them shows is the benchmark's. But a gain in
/// one must not hide a loss that another has yet to rule out.
Verdict verdict_of_metrics(const std::vector<MetricChange>& metrics, double threshold) {
    const auto any_is = [&](Verdict verdict) {
        return std::ranges::find(metrics, verdict, &MetricChange::verdict) != metrics.end();
    };
    const auto may_be_slower = [&](const MetricChange& metric) {
        return !metric.interval || metric.interval->high > 1 + threshold;
    };
    if (any_is(Verdict::regression)) return Verdict::regression;
    if (any_is(Verdict::improvement) && std::ranges::none_of(metrics, may_be_slower)) return Verdict::improvement;
    return any_is(Verdict::inconclusive) ? Verdict::inconclusive : Verdict::unchanged;
}

std::vector<ValueChange> pass_changes(const Benchmark& baseline, const Benchmark& candidate) {
    std::vector<std::string> dropped = baseline.pass_names();
    std::erase_if(dropped, [&](const std::string& pass) { return candidate.pass_ms(pass).has_value(); });

    std::vector<ValueChange> passes;
    for (const std::string& pass : candidate.pass_names())
        passes.push_back({pass, baseline.pass_ms(pass), candidate.pass_ms(pass)});
    // One pass gone and one new is a renamed pass, as when two shader files are compared.
    const auto is_new = [](const ValueChange& pass) { return !pass.baseline; };
    if (dropped.size() == 1 && std::ranges::count_if(passes, is_new) == 1) {
        std::ranges::find_if(passes, is_new)->baseline = baseline.pass_ms(dropped.front());
        return passes;
    }
    for (const std::string& pass : dropped) passes.push_back({pass, baseline.pass_ms(pass), std::nullopt});
    return passes;
}

/// The part of the frame that grew most, if that accounts for much of the regression.
std::optional<ValueChange> find_culprit(const Benchmark& baseline, const Benchmark& candidate,
                                        const BenchmarkChange& change) {
    if (change.passes.empty()) return std::nullopt;
    std::vector<ValueChange> parts = change.passes;
    parts.push_back({std::string(cpu_part), baseline.value("cpu_ms"), candidate.value("cpu_ms")});
    const ValueChange worst = std::ranges::max(parts, {}, &ValueChange::added);
    const auto regressed = std::ranges::find(change.metrics, Verdict::regression, &MetricChange::verdict);
    return worst.added() > regressed->time.added() / 4 ? std::optional(worst) : std::nullopt;
}

} // namespace

BenchmarkChange compare_benchmark(const Benchmark& baseline, const Benchmark& candidate, const Rules& rules,
                                  const Evidence& evidence) {
    BenchmarkChange change{.name = candidate.name,
                           .baseline_name = baseline.name,
                           .baseline_runs = baseline.run_count(),
                           .candidate_runs = candidate.run_count(),
                           .metrics = judge_metrics(baseline, candidate, rules, evidence),
                           .passes = pass_changes(baseline, candidate)};
    change.verdict = verdict_of_metrics(change.metrics, rules.threshold);
    if (change.verdict == Verdict::regression) change.culprit = find_culprit(baseline, candidate, change);
    for (const std::string_view name : counter_names) {
        const ValueChange counter{std::string(name), baseline.value(name), candidate.value(name)};
        if (counter.baseline && counter.candidate && counter.added() != 0) change.counters.push_back(counter);
    }
    if (!baseline.picture.empty() && !candidate.picture.empty() && baseline.picture != candidate.picture)
        change.picture_difference = "their hashes are not the same; --against would say by how much";
    return change;
}

} // namespace frameproof::bench
