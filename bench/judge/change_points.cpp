#include "bench/judge/change_points.h"

#include "bench/judge/statistics.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

namespace frameproof::bench {
namespace {

constexpr double outlier_deviations = 3.5;

/// The standard deviation of the noise, from the differences of neighbours, of which a step disturbs only one.
double noise_deviation(std::span<const double> logs) {
    constexpr double least = 1e-4; // times that were rounded can be exactly alike
    constexpr double normal_mad = 0.6745;
    std::vector<double> differences;
    for (size_t index = 1; index < logs.size(); ++index) differences.push_back(logs[index] - logs[index - 1]);
    const double slope = median(differences);
    for (double& difference : differences) difference = std::abs(difference - slope);
    // The median alone is robust but imprecise, so it only says which differences to leave out.
    const double largest = outlier_deviations * median(differences) / normal_mad;
    std::erase_if(differences, [&](double difference) { return difference > largest; });
    for (double& difference : differences) difference *= difference;
    return std::max(least, std::sqrt(mean(differences)) / std::numbers::sqrt2);
}

/// A Hampel filter: a value far from the running median of five is replaced by that median.
void replace_outliers(std::vector<double>& logs, double deviation) {
    const size_t last = logs.size() - 1;
    std::vector<double> smooth = logs;
    for (size_t index = 1; index < last; ++index) {
        const size_t reach = std::min({size_t{2}, index, last - index});
        smooth[index] = median(std::span(logs).subspan(index - reach, 2 * reach + 1));
    }
    // Tukey's rule for the ends, which keeps a steady slope.
    const auto end_value = [](double end, double next, double after) {
        return median(std::array{end, next, 3 * next - 2 * after});
    };
    smooth.front() = end_value(logs.front(), smooth[1], smooth[2]);
    smooth.back() = end_value(logs.back(), smooth[last - 1], smooth[last - 2]);
    for (size_t index = 0; index <= last; ++index)
        if (std::abs(logs[index] - smooth[index]) > outlier_deviations * deviation) logs[index] = smooth[index];
}

/// The starts of the segments that minimise the squared error plus `penalty` for each segment.
std::vector<size_t> optimal_starts(std::span<const double> values, double penalty) {
    struct Candidate {
        size_t start = 0;
        double cost_before = 0;
        double sum = 0;
        double cost = 0; // less the sum of squares, which is the same for every partition
    };
    std::vector<Candidate> candidates(1);
    std::vector<size_t> last_start(values.size() + 1);
    for (size_t end = 1; end <= values.size(); ++end) {
        double best = std::numeric_limits<double>::max();
        for (Candidate& candidate : candidates) {
            candidate.sum += values[end - 1] - values.front();
            candidate.cost =
                candidate.cost_before - candidate.sum * candidate.sum / static_cast<double>(end - candidate.start);
            if (candidate.cost >= best) continue;
            best = candidate.cost;
            last_start[end] = candidate.start;
        }
        std::erase_if(candidates, [&](const Candidate& candidate) { return candidate.cost > best + penalty; });
        candidates.push_back({end, best + penalty});
    }
    std::vector<size_t> starts;
    for (size_t end = values.size(); end > 0; end = last_start[end]) starts.push_back(last_start[end]);
    std::ranges::reverse(starts);
    return starts;
}

} // namespace

std::vector<Segment> find_segments(std::span<const double> times, double risk, double threshold) {
    std::vector<double> logs(times.begin(), times.end());
    for (double& value : logs) value = std::log(value);
    if (logs.size() < fewest_trend_results) return {{0, std::exp(median(logs))}};

    const double deviation = noise_deviation(logs);
    replace_outliers(logs, deviation);
    // A cut lowers the squared error by t squared times the variance, so this penalty shares the risk among the places
    // for a cut (Bonferroni). Differences overlap, and so have two thirds of the degrees of freedom.
    const auto places = static_cast<double>(logs.size() - 1);
    const double t = student_t_critical(risk / 2 / places, 2 * places / 3);
    std::vector<size_t> starts = optimal_starts(logs, t * t * deviation * deviation);

    starts.push_back(logs.size());
    std::vector<Segment> segments;
    for (size_t index = 0; index + 1 < starts.size(); ++index) {
        const double level = mean(std::span(logs).subspan(starts[index], starts[index + 1] - starts[index]));
        if (segments.empty() || std::abs(level - std::log(segments.back().time)) >= std::log1p(threshold))
            segments.push_back({starts[index], std::exp(level)});
    }
    return segments;
}

} // namespace frameproof::bench
