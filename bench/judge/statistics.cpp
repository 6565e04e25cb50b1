#include "bench/judge/statistics.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace frameproof::bench {
namespace {

/// The regularised incomplete beta function, by its continued fraction (NIST DLMF 8.17.22).
double incomplete_beta(double x, double a, double b) {
    // The fraction converges quickly only on this side of the distribution's bulk.
    if (x > (a + 1) / (a + b + 2)) return 1 - incomplete_beta(1 - x, b, a);
    constexpr int depth = 32;
    double fraction = 1;
    for (int m = depth; m >= 0; --m) {
        fraction = 1 - (a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1)) / fraction;
        if (m > 0) fraction = 1 + m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m)) / fraction;
    }
    const double log_beta = std::lgamma(a) + std::lgamma(b) - std::lgamma(a + b);
    return std::exp(a * std::log(x) + b * std::log1p(-x) - log_beta) / (a * fraction);
}

double student_t_tail(double t, double degrees) {
    return incomplete_beta(degrees / (degrees + t * t), degrees / 2, 0.5) / 2;
}

/// From each end. With few runs, the lost degrees of freedom cost more than an outlier does.
size_t runs_to_trim(size_t runs) {
    return runs < 8 ? 0 : runs / 5;
}

LogEstimate trimmed_estimate(std::vector<double> logs) {
    const size_t runs = logs.size();
    const size_t cut = runs_to_trim(runs);
    std::sort(logs.begin(), logs.end());
    const std::span<const double> middle = std::span(logs).subspan(cut, runs - 2 * cut);
    // The error of a trimmed mean follows from the winsorised values, not from the trimmed ones.
    for (double& value : logs) value = std::clamp(value, middle.front(), middle.back());
    const auto kept = static_cast<double>(middle.size());
    return {mean(middle), variance(logs) * static_cast<double>(runs - 1) / (kept * (kept - 1)), kept - 1, runs};
}

} // namespace

double mean(std::span<const double> values) {
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double variance(std::span<const double> values) {
    if (values.size() < 2) return 0;
    const double centre = mean(values);
    double squares = 0;
    for (const double value : values) squares += (value - centre) * (value - centre);
    return squares / static_cast<double>(values.size() - 1);
}

double standard_deviation(std::span<const double> values) {
    return std::sqrt(variance(values));
}

double relative_deviation(std::span<const double> values) {
    const double centre = mean(values);
    return centre == 0 ? 0 : standard_deviation(values) / centre;
}

double quantile_in_place(std::span<double> values, double fraction, size_t smallest) {
    const double rank = fraction * static_cast<double>(values.size() - 1);
    const auto below = values.begin() + static_cast<std::ptrdiff_t>(rank);
    std::nth_element(values.begin() + static_cast<std::ptrdiff_t>(smallest), below, values.end());
    const double above = below + 1 == values.end() ? *below : *std::min_element(below + 1, values.end());
    return std::lerp(*below, above, rank - std::floor(rank));
}

double quantile(std::span<const double> values, double fraction) {
    std::vector<double> copy(values.begin(), values.end());
    return quantile_in_place(copy, fraction);
}

double median(std::span<const double> values) {
    return quantile(values, 0.5);
}

double student_t_critical(double tail, double degrees) {
    // Bisecting the logarithm gives the same relative precision from the smallest answers to the largest.
    double low = 1e-6;
    double high = 1e12;
    for (int step = 0; step < 32; ++step) {
        const double middle = std::sqrt(low * high);
        (student_t_tail(middle, degrees) > tail ? low : high) = middle;
    }
    return high;
}

std::string_view verdict_name(Verdict verdict) {
    constexpr std::array names{"none", "unchanged", "not_slower", "improvement", "inconclusive", "regression"};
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

std::vector<size_t> kept_pairs(std::span<const double> baseline, std::span<const double> candidate) {
    std::vector<size_t> order(baseline.size());
    std::iota(order.begin(), order.end(), size_t{0});
    std::ranges::sort(order, {}, [&](size_t run) { return candidate[run] / baseline[run]; });
    const auto cut = static_cast<ptrdiff_t>(runs_to_trim(order.size()));
    return {order.begin() + cut, order.end() - cut};
}

double geometric_mean(std::span<const double> times, std::span<const size_t> runs) {
    double sum = 0;
    for (const size_t run : runs) sum += std::log(times[run]);
    return std::exp(sum / static_cast<double>(runs.size()));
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

TestResult test_ratio(const LogEstimate& ratio, const TestCriteria& criteria) {
    const double slower = 1 + criteria.threshold;
    const double faster = 1 / slower;
    const Interval narrow = confidence_interval(ratio, criteria.unchanged_risk);
    TestResult result{Verdict::inconclusive, confidence_interval(ratio, criteria.change_risk),
                      1 - 2 * criteria.change_risk};
    if (result.interval.low > slower) result.verdict = Verdict::regression;
    if (result.interval.high < faster) result.verdict = Verdict::improvement;
    if (result.verdict != Verdict::inconclusive || narrow.high > slower) return result;
    return {narrow.low >= faster ? Verdict::unchanged : Verdict::not_slower, narrow, 1 - 2 * criteria.unchanged_risk};
}

std::optional<size_t> runs_needed(const LogEstimate& ratio, const TestCriteria& criteria) {
    constexpr size_t most_useful = 500;
    for (size_t runs = ratio.runs + 1; runs <= most_useful; runs += 1 + runs / 8) {
        const double growth = static_cast<double>(runs) / static_cast<double>(ratio.runs);
        const LogEstimate projected{ratio.centre, ratio.variance / growth, ratio.degrees * growth, runs};
        if (test_ratio(projected, criteria).verdict != Verdict::inconclusive) return runs;
    }
    return std::nullopt;
}

} // namespace frameproof::bench
