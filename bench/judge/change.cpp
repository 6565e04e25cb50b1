#include "bench/judge/change.h"

#include "bench/judge/numbers.h"
#include "bench/judge/samples.h"
#include "renderer/core/format.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace frameproof::bench {
namespace {

/// How to get so many runs of a benchmark.
std::string more_runs(const Benchmark& benchmark, size_t runs) {
    if (benchmark.origin == Origin::capture) return format_text("a folder of {} captures", runs);
    return format_text("{}{}", benchmark.origin == Origin::google_benchmark ? "--benchmark_repetitions=" : "--runs ",
                       runs);
}

/// Empty when every run has the percentile.
std::string why_no_percentile(const Benchmark& benchmark, const Percentile& percentile, std::string_view side) {
    if (benchmark.series("max_ms").empty())
        return format_text("the {} holds no {} for each run; measure it again with this version of frameproof", side,
                           percentile.name);
    const size_t frames = std::ranges::min_element(benchmark.runs, {}, &Run::frame_count)->frame_count;
    if (frames >= percentile.fewest_frames) return "";
    return format_text("too few frames: {} needs {} in each run, and a run of the {} has {}; {}", percentile.name,
                       percentile.fewest_frames, side, frames,
                       benchmark.origin == Origin::renderer ? "raise --run-time" : "record more of them");
}

/// Whether each run has a positive value of the measure, or the aggregates describe them.
bool has_times(const Benchmark& benchmark, const std::string& measure) {
    const Aggregates& aggregates = benchmark.aggregates;
    if (benchmark.runs.empty()) return aggregates.mean.find(measure) > 0.0 && aggregates.deviation.find(measure);
    const std::vector<double> times = benchmark.series(measure);
    return times.size() == benchmark.runs.size() && std::ranges::min(times) > 0;
}

/// Empty when a side gives an estimate of the metric.
std::string why_no_estimate(const Benchmark& benchmark, const std::string& metric, std::string_view side) {
    if (!benchmark.error.empty()) return format_text("the {} was not measured: {}", side, benchmark.error);
    if (const auto percentile = std::ranges::find(percentiles, metric, &Percentile::name);
        percentile != percentiles.end())
        if (std::string cause = why_no_percentile(benchmark, *percentile, side); !cause.empty()) return cause;
    if (metric == "mean" && benchmark.series("mean_ms").empty())
        return format_text("the {} holds no mean for each run; measure it again with this version of frameproof", side);
    if (!has_times(benchmark, metric + "_ms"))
        return benchmark.runs.empty() ? format_text("the {} has no runs, nor both a mean and a stddev above zero", side)
                                      : format_text("the {} has a run whose {}_ms is zero or missing", side, metric);
    if (benchmark.run_count() >= fewest_runs) return "";
    return format_text("a verdict needs at least {} runs, and the {} has {}; {} {}", fewest_runs, side,
                       benchmark.run_count(),
                       benchmark.origin == Origin::capture ? "each capture is one run, so give" : "measure with",
                       more_runs(benchmark, 10));
}

LogEstimate side_estimate(const Benchmark& benchmark, const std::string& measure) {
    if (!benchmark.runs.empty()) return estimate_time(benchmark.series(measure));
    const Aggregates& aggregates = benchmark.aggregates;
    return estimate_from_moments(*aggregates.mean.find(measure), *aggregates.deviation.find(measure), aggregates.runs);
}

/// The variance that the mean of a percentile has from the frames of each run alone. Zero for other metrics.
double sampling_variance(const Benchmark& benchmark, const std::string& metric) {
    const std::vector<double> errors = benchmark.series(metric + "_error");
    const double squares = std::inner_product(errors.begin(), errors.end(), errors.begin(), 0.0);
    // As for the runs' own variance, only those that are not trimmed count.
    return errors.empty() ? 0 : squares / std::pow(side_estimate(benchmark, metric + "_ms").degrees + 1, 2);
}

LogEstimate estimate_ratio(const Benchmark& baseline, const Benchmark& candidate, const std::string& metric,
                           bool paired) {
    const std::string measure = metric + "_ms";
    LogEstimate ratio = paired ? paired_ratio(baseline.series(measure), candidate.series(measure))
                               : independent_ratio(side_estimate(baseline, measure), side_estimate(candidate, measure));
    // When about 1% of frames are hitches, p99 is either a hitch or an ordinary frame. A few runs can then agree by
    // chance, and only their frames show how uncertain they are.
    ratio.variance =
        std::max(ratio.variance, sampling_variance(baseline, metric) + sampling_variance(candidate, metric));
    return ratio;
}

/// A measure on each side, averaged as the ratio of `whole` is. So the two times of a metric never contradict its
/// change, and a part is never longer than its whole.
ValueChange typical_times(const Benchmark& baseline, const Benchmark& candidate, std::string name,
                          const std::string& measure, const std::string& whole, bool paired) {
    const auto has_estimate = [&](const Benchmark& side) {
        return side.run_count() >= fewest_runs && has_times(side, whole);
    };
    const auto typical = [&](const Benchmark& side) -> std::optional<double> {
        if (!has_estimate(baseline) || !has_estimate(candidate) || !has_times(side, measure))
            return side.value(measure);
        if (!paired) return std::exp(side_estimate(side, measure).centre);
        return geometric_mean(side.series(measure), kept_pairs(baseline.series(whole), candidate.series(whole)));
    };
    return {std::move(name), typical(baseline), typical(candidate)};
}

std::string advice_for(const Benchmark& candidate, const LogEstimate& ratio, const TestCriteria& criteria) {
    const auto runs = runs_needed(ratio, criteria);
    std::string advice =
        runs ? format_text("with this noise, {} on both sides should settle it", more_runs(candidate, *runs))
             : "more runs are unlikely to settle it; a quieter machine might";
    const Interval interval = confidence_interval(ratio, criteria.unchanged_risk);
    if (interval.high < 2)
        advice += format_text("; a slowdown of over {}% is unlikely", std::ceil(100 * (interval.high - 1)));
    return advice;
}

/// Gives `change` its times. When there is no estimate, its advice says why.
std::optional<LogEstimate> estimate_metric(const Benchmark& baseline, const Benchmark& candidate,
                                           const std::string& metric, bool paired, MetricChange& change) {
    change.time = typical_times(baseline, candidate, metric, metric + "_ms", metric + "_ms", paired);
    change.advice = why_no_estimate(candidate, metric, "candidate");
    if (change.advice.empty()) change.advice = why_no_estimate(baseline, metric, "baseline");
    return change.advice.empty() ? std::optional(estimate_ratio(baseline, candidate, metric, paired)) : std::nullopt;
}

void set_result(MetricChange& change, const TestResult& result) {
    change.verdict = result.verdict;
    change.interval = result.interval;
    change.confidence = result.confidence;
}

/// For one of so many metrics.
TestCriteria criteria_for(const Rules& rules, const TestDesign& design, double risk, size_t metrics) {
    return {rules.threshold, design.share * risk / static_cast<double>(design.benchmarks * metrics),
            design.share * missed_change_risk};
}

std::vector<MetricChange> judge_metrics(const Benchmark& baseline, const Benchmark& candidate, const Rules& rules,
                                        const TestDesign& design) {
    std::vector<std::string> metrics = rules.metrics;
    if (metrics.empty()) {
        metrics.emplace_back("frame");
        if (baseline.value("gpu_ms") > 0.0 && candidate.value("gpu_ms") > 0.0) metrics.emplace_back("gpu");
    }
    const TestCriteria criteria = criteria_for(rules, design, false_alarm_risk, metrics.size());
    std::vector<MetricChange> changes;
    changes.reserve(metrics.size());
    for (const std::string& metric : metrics) {
        MetricChange& change = changes.emplace_back();
        const auto ratio = estimate_metric(baseline, candidate, metric, design.paired, change);
        if (!ratio) continue;
        set_result(change, test_ratio(*ratio, criteria));
        if (change.verdict == Verdict::inconclusive)
            change.advice = design.complete ? advice_for(candidate, *ratio, criteria) : "the runs ended early";
    }
    return changes;
}

double ratio_of(const ValueChange& time) {
    return time.baseline > 0.0 && time.candidate ? *time.candidate / *time.baseline : 0;
}

void find_stutter(const Benchmark& baseline, const Benchmark& candidate, const Rules& rules, const TestDesign& design,
                  BenchmarkChange& change) {
    constexpr std::array metrics{"p99", "p95", "mean"};
    constexpr double large_growth = 1.5;
    const TestCriteria criteria = criteria_for(rules, design, false_stutter_risk, metrics.size());
    const double median_ratio =
        std::max(1.0, ratio_of(typical_times(baseline, candidate, "", "frame_ms", "frame_ms", design.paired)));
    const bool has_tail = std::min(baseline.value("frames"), candidate.value("frames")) >=
                          static_cast<double>(percentiles.front().fewest_frames);
    for (const std::string metric : metrics) {
        MetricChange tail;
        if (auto ratio = estimate_metric(baseline, candidate, metric, design.paired, tail)) {
            // Without stutter the sides are alike in their noise, so their degrees of freedom can be pooled. Welch's
            // would be those of the stuttering side alone.
            if (!design.paired && baseline.run_count() == candidate.run_count())
                ratio->degrees = 2 * side_estimate(candidate, metric + "_ms").degrees;
            set_result(tail, test_ratio(*ratio, criteria));
            change.may_stutter |= tail.verdict == Verdict::inconclusive && rules.metrics.empty() &&
                                  confidence_interval(*ratio, missed_change_risk).low > 1 + rules.threshold;
        }
        const double growth = ratio_of(tail.time) / median_ratio;
        const bool is_shown = tail.verdict == Verdict::regression &&
                              (change.verdict != Verdict::regression || growth > 1 + rules.threshold);
        const bool is_large = tail.verdict == Verdict::inconclusive && growth > large_growth &&
                              (metric == "mean" || (has_tail && !tail.interval));
        if (is_shown || is_large) change.stutter = std::move(tail);
        if (is_shown) return;
    }
}

std::vector<ValueChange> pass_changes(const Benchmark& baseline, const Benchmark& candidate, bool paired) {
    std::vector<std::string> dropped = baseline.pass_names();
    std::erase_if(dropped, [&](const std::string& pass) { return candidate.pass_ms(pass).has_value(); });

    const std::string whole = baseline.value("gpu_ms") > 0.0 && candidate.value("gpu_ms") > 0.0 ? "gpu_ms" : "frame_ms";
    const auto times_of = [&](const std::string& pass) {
        return typical_times(baseline, candidate, pass, std::string(pass_prefix) + pass, whole, paired);
    };
    std::vector<ValueChange> passes;
    std::ranges::transform(candidate.pass_names(), std::back_inserter(passes), times_of);
    // One pass gone and one new is a renamed pass, as when two shader files are compared.
    const auto is_new = [](const ValueChange& pass) { return !pass.baseline; };
    if (dropped.size() == 1 && std::ranges::count_if(passes, is_new) == 1)
        std::ranges::find_if(passes, is_new)->baseline = times_of(dropped.front()).baseline;
    else
        std::ranges::transform(dropped, std::back_inserter(passes), times_of);
    return passes;
}

/// Those of the frame, then those of the passes, that both sides have and that differ.
std::vector<ValueChange> counter_changes(const Benchmark& baseline, const Benchmark& candidate) {
    std::vector<std::string> names(counter_names.begin(), counter_names.end());
    for (const auto& [name, value] : candidate.overall.entries())
        if (is_counter(name)) names.push_back(name);
    std::vector<ValueChange> changes;
    for (const std::string& name : names) {
        const ValueChange counter{name, baseline.value(name), candidate.value(name)};
        if (counter.baseline && counter.candidate && counter.added() != 0) changes.push_back(counter);
    }
    return changes;
}

/// The part of the frame that grew most, if that accounts for much of the regression.
std::optional<ValueChange> find_culprit(const Benchmark& baseline, const Benchmark& candidate,
                                        const BenchmarkChange& change) {
    if (change.passes.empty()) return std::nullopt;
    std::vector<ValueChange> parts = change.passes;
    parts.push_back({std::string(cpu_part), baseline.value("cpu_ms"), candidate.value("cpu_ms")});
    const ValueChange worst = std::ranges::max(parts, {}, &ValueChange::added);
    return worst.added() > change.deciding_metric().time.added() / 4 ? std::optional(worst) : std::nullopt;
}

} // namespace

std::string describe_growth(const ValueChange& time) {
    return format_text("the {} grew from {} to {} ({})", metric_text(time.name), time_text(time.baseline),
                       time_text(time.candidate), change_text(ratio_of(time)));
}

const MetricChange& BenchmarkChange::deciding_metric() const {
    return *std::ranges::find(metrics, verdict, &MetricChange::verdict);
}

BenchmarkChange compare_benchmark(const Benchmark& baseline, const Benchmark& candidate, const Rules& rules,
                                  const TestDesign& design) {
    BenchmarkChange change{.name = candidate.name,
                           .baseline_name = baseline.name,
                           .baseline_runs = baseline.run_count(),
                           .candidate_runs = candidate.run_count(),
                           .passes = pass_changes(baseline, candidate, design.paired),
                           .counters = counter_changes(baseline, candidate)};
    if (rules.judges_times()) {
        change.metrics = judge_metrics(baseline, candidate, rules, design);
        change.verdict = std::ranges::max_element(change.metrics, {}, &MetricChange::verdict)->verdict;
        find_stutter(baseline, candidate, rules, design, change);
    }
    if (change.verdict == Verdict::regression) change.culprit = find_culprit(baseline, candidate, change);
    if (!baseline.picture.empty() && !candidate.picture.empty() && baseline.picture != candidate.picture)
        change.picture_difference = "their hashes are not the same; --against would say by how much";
    return change;
}

} // namespace frameproof::bench
