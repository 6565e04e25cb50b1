#pragma once

#include <span>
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
/// The same, with no copy: it reorders the values.
double quantile_in_place(std::span<double> values, double fraction);
double median(std::span<const double> values);
/// The mean of the largest `fraction` of the values, and of one at least. It reorders them.
double mean_of_largest(std::span<double> values, double fraction);

/// The value that Student's t exceeds with probability `tail`, which is below 0.5. `degrees` need not be whole.
double student_t_critical(double tail, double degrees);

} // namespace frameproof::bench
