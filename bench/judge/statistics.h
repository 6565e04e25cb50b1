#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace frameproof::bench {

/// Each of these needs at least one value.

double mean(std::span<const double> values);
/// With n - 1 in the denominator; 0 for one value.
double variance(std::span<const double> values);
double standard_deviation(std::span<const double> values);
/// The standard deviation as a fraction of the mean; 0 when the mean is.
double relative_deviation(std::span<const double> values);

/// Interpolates between ranks, as spreadsheets and NumPy do. `fraction` is from 0 to 1.
double quantile(std::span<const double> values, double fraction);
/// The same, with no copy: it reorders the values. It need not look at the first `smallest`, if they are that.
double quantile_in_place(std::span<double> values, double fraction, size_t smallest = 0);
double median(std::span<const double> values);

/// The value that Student's t exceeds with probability `tail`, which is below 0.5. `degrees` need not be whole.
double student_t_critical(double tail, double degrees);

/// In rising order of weight: the verdict on several benchmarks is the greatest of theirs.
enum class Verdict : uint8_t { none, unchanged, not_slower, improvement, inconclusive, regression };

std::string_view verdict_name(Verdict verdict);

/// Fewer runs than this say nothing about their own spread.
inline constexpr size_t fewest_runs = 3;

/// The logarithm of a time, or of a ratio of times, and how well it is known. Noise scales with a time, and on this
/// scale twice as fast and twice as slow are equally far from no change.
struct LogEstimate {
    double centre = 0;
    double variance = 0; // of the centre
    double degrees = 0;  // of freedom
    size_t runs = 0;     // on a side
};

/// These take one positive time for each process run, and at least fewest_runs. From eight runs on they leave out
/// the highest and lowest fifth (Tukey and McLaughlin's trimmed t), so that a run which a neighbour disturbed neither
/// moves the estimate nor hides a real change.
LogEstimate estimate_time(std::span<const double> times);
/// Run i of one side was made next to run i of the other, so whatever both suffered cancels.
LogEstimate paired_ratio(std::span<const double> baseline, std::span<const double> candidate);
/// The pairs that paired_ratio keeps. Over them, the ratio of the two sides' geometric means is its centre.
std::vector<size_t> kept_pairs(std::span<const double> baseline, std::span<const double> candidate);
double geometric_mean(std::span<const double> times, std::span<const size_t> runs);

/// For results that kept only their aggregates.
LogEstimate estimate_from_moments(double mean, double deviation, size_t runs);
/// Welch's method, for sides that were measured apart and may differ in noise.
LogEstimate independent_ratio(const LogEstimate& baseline, const LogEstimate& candidate);

/// Candidate over baseline.
struct Interval {
    double low = 1;
    double ratio = 1;
    double high = 1;
};

/// The true ratio is below `low` with probability `risk`, and above `high` with the same.
Interval confidence_interval(const LogEstimate& ratio, double risk);

/// The threshold and the error rates of a test.
struct TestCriteria {
    double threshold = 0;      // 0.05 is 5%
    double change_risk = 0;    // of a regression, or an improvement, that is none
    double unchanged_risk = 0; // of ruling out a change that is there
};

struct TestResult {
    Verdict verdict = Verdict::inconclusive;
    Interval interval;     // that the verdict rests on
    double confidence = 0; // of the interval
};

/// A change needs a whole interval beyond the threshold. It is ruled out by a whole interval on this side of it.
TestResult test_ratio(const LogEstimate& ratio, const TestCriteria& criteria);

/// The runs on each side that would give a verdict if the estimate and the noise held. None when that is too many
/// to be of use, as it is for a change that lies on the threshold.
std::optional<size_t> runs_needed(const LogEstimate& ratio, const TestCriteria& criteria);

} // namespace frameproof::bench
