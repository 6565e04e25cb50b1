#include "bench/judge/numbers.h"

#include "renderer/core/format.h"
#include "renderer/core/quantity.h"

#include <array>
#include <cmath>

namespace frameproof::bench {

std::string time_text(std::optional<double> milliseconds) {
    if (!milliseconds) return "-";
    if (*milliseconds == 0) return "0";
    constexpr std::array units{"ns", "us", "ms", "s"};
    double value = *milliseconds * 1e6;
    size_t unit = 0;
    for (; std::abs(value) >= 999.95 && unit + 1 < units.size(); ++unit) value /= 1000;
    return format_text("{:.{}f} {}", value, std::abs(value) < 99.995 ? 2 : 1, units.at(unit));
}

std::string count_text(std::optional<double> count) {
    if (!count) return "-";
    if (*count != std::round(*count) && std::abs(*count) < 1000) return format_text("{:.4g}", *count);
    std::string digits = format_text("{:.0f}", std::abs(*count));
    for (size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
    return *count < 0 ? '-' + digits : digits;
}

std::string change_text(double ratio) {
    constexpr double largest = 1000;
    if (ratio >= largest) return format_text("over {}x", largest);
    return format_text("{:+.{}f}%", 100 * (ratio - 1), std::abs(ratio - 1) < 0.01 ? 2 : 1);
}

std::string metric_text(std::string_view metric) {
    if (metric == "gpu" || metric == "cpu") return metric == "gpu" ? "GPU time" : "CPU time";
    return metric == "frame" ? "frame time" : format_text("{} frame time", metric);
}

std::string measure_text(std::string_view measure, std::optional<double> value) {
    return unit_of(measure) == Unit::milliseconds ? time_text(value) : count_text(value);
}

} // namespace frameproof::bench
