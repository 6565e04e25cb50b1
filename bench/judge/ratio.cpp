#include "bench/judge/ratio.h"

#include "bench/judge/statistics.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace frameproof::bench {
namespace {

LogEstimate trimmed_estimate(std::vector<double> logs) {
    const size_t runs = logs.size();
    // With fewer runs, the lost degrees of freedom cost more than an outlier does.
    const size_t cut = runs < 8 ? 0 : runs / 5;
    std::sort(logs.begin(), logs.end());
    const std::span<const double> middle = std::span(logs).subspan(cut, runs - 2 * cut);
    // The error of a trimmed mean follows from the winsorised values, not from the trimmed ones.
    for (double& value : logs) value = std::clamp(value, middle.front(), middle.back());
    const auto kept = static_cast<double>(middle.size());
    return {mean(middle), variance(logs) * static_cast<double>(runs - 1) / (kept * (kept - 1)), kept - 1, runs};
}

} // namespace

std::string_view verdict_name(Verdict verdict) {
    constexpr std::array names{"unchanged", "improvement", "inconclusive", "regression"};
    return names.at(static_cast<size_t>(verdict));
}

LogEstimate estimate_time(std::span<const double> times) {
    std::vector<double> logs(times.begin(), times.end());
    for (double& value : logs) value = std::log(value);
    return trimmed_estimate(std::move(logs));
}

LogEstimate paired_ratio(std::span<const double> baseline, std::span<const double> candidate) {
    std::vector<double> ratios(candidate.begin(), candidate.end());
    for (size_t run = 0; run < ratios.size(); ++run) ratios[run] /= baseline[run];
    return estimate_time(ratios);
}

LogEstimate estimate_from_moments(double mean, double deviation, size_t runs) {
    // Those of the log-normal distribution that has this mean and deviation.
    const double log_variance = std::log1p(std::pow(deviation / mean, 2));
    const auto count = static_cast<double>(runs);
    return {std::log(mean) - log_variance / 2, log_variance / count, count - 1, runs};
}

LogEstimate independent_ratio(const LogEstimate& baseline, const LogEstimate& candidate) {
    const double total = baseline.variance + candidate.variance;
    const double share = total > 0 ? baseline.variance / total : 0.5;
    const double degrees = 1 / (share * share / baseline.degrees + (1 - share) * (1 - share) / candidate.degrees);
    return {candidate.centre - baseline.centre, total, degrees, std::min(baseline.runs, candidate.runs)};
}

Interval confidence_interval(const LogEstimate& ratio, double risk) {
    const double margin = student_t_critical(risk, ratio.degrees) * std::sqrt(ratio.variance);
    return {std::exp(ratio.centre - margin), std::exp(ratio.centre), std::exp(ratio.centre + margin)};
}

Ruling rule_on(const LogEstimate& ratio, const Standard& standard) {
    const double slower = 1 + standard.threshold;
    const double faster = 1 / slower;
    const Interval narrow = confidence_interval(ratio, standard.unchanged_risk);
    if (narrow.low >= faster && narrow.high <= slower)
        return {Verdict::unchanged, narrow, 1 - 2 * standard.unchanged_risk};
    Ruling ruling{Verdict::inconclusive, confidence_interval(ratio, standard.change_risk),
                  1 - 2 * standard.change_risk};
    if (ruling.interval.low > slower) ruling.verdict = Verdict::regression;
    if (ruling.interval.high < faster) ruling.verdict = Verdict::improvement;
    return ruling;
}

std::optional<size_t> runs_to_settle(const LogEstimate& ratio, const Standard& standard) {
    constexpr size_t most_useful = 500;
    for (size_t runs = ratio.runs + 1; runs <= most_useful; runs += 1 + runs / 8) {
        const double growth = static_cast<double>(runs) / static_cast<double>(ratio.runs);
        const LogEstimate foreseen{ratio.centre, ratio.variance / growth, ratio.degrees * growth, runs};
        if (rule_on(foreseen, standard).verdict != Verdict::inconclusive) return runs;
    }
    return std::nullopt;
}

} // namespace frameproof::bench
