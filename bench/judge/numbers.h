#pragma once

#include <optional>
#include <string>
#include <string_view>

/// Figures as people read them. One that is missing is "-".
namespace frameproof::bench {

/// Three or four digits, in the unit that suits them: "12.3 ms", "840 ns".
std::string time_text(std::optional<double> milliseconds);
/// Whole numbers in groups of three; others to four digits.
std::string count_text(std::optional<double> count);
/// A ratio as a signed change: 1.05 is "+5.0%", and 1.005 is "+0.50%".
std::string change_text(double ratio);
/// A metric as it reads in a sentence: "GPU time".
std::string metric_text(std::string_view metric);
/// A time or a count, as the measure's name says.
std::string measure_text(std::string_view measure, std::optional<double> value);

} // namespace frameproof::bench
