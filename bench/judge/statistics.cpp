#include "bench/judge/statistics.h"

#include <algorithm>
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

double quantile_in_place(std::span<double> values, double fraction) {
    const double rank = fraction * static_cast<double>(values.size() - 1);
    const auto below = values.begin() + static_cast<std::ptrdiff_t>(rank);
    std::nth_element(values.begin(), below, values.end());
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

double mean_of_largest(std::span<double> values, double fraction) {
    const auto count = std::max<size_t>(static_cast<size_t>(fraction * static_cast<double>(values.size())), 1);
    std::nth_element(values.begin(), values.end() - static_cast<std::ptrdiff_t>(count), values.end());
    return mean(values.last(count));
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

} // namespace frameproof::bench
