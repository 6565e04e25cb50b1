#include "bench/report/plots.h"

#include "bench/judge/samples.h"
#include "bench/judge/statistics.h"
#include "bench/report/canvas.h"
#include "bench/report/numbers.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"

#include <algorithm>

namespace frameproof::bench {
namespace {

std::vector<double> all_frame_times(std::span<const SidedBenchmark> sides, const std::string& measure) {
    std::vector<double> times;
    for (const SidedBenchmark& each : sides)
        std::ranges::copy(frame_times(*each.benchmark, measure), std::back_inserter(times));
    return times;
}

/// A run fills one unit of the axis.
std::vector<PlotPoint> run_points(const std::vector<double>& times, size_t run) {
    std::vector<PlotPoint> points;
    points.reserve(times.size());
    for (const double time : times) {
        const double position = (static_cast<double>(points.size()) + 0.5) / static_cast<double>(times.size());
        points.push_back({static_cast<double>(run) + position, time});
    }
    return points;
}

double most_runs(std::span<const SidedBenchmark> sides) {
    size_t runs = 0;
    for (const SidedBenchmark& each : sides) runs = std::max(runs, each.benchmark->runs.size());
    return static_cast<double>(runs);
}

} // namespace

std::string frame_plot(std::span<const SidedBenchmark> sides, const std::string& metric) {
    const std::string measure = metric + "_ms";
    const std::vector<double> times = all_frame_times(sides, measure);
    if (times.empty()) return "";
    Canvas canvas({"run", 0, most_runs(sides), 1}, {"ms", 0, std::ranges::max(times)});
    for (const auto& [side, benchmark] : sides)
        for (size_t run = 0; run < benchmark->runs.size(); ++run)
            canvas.line(side, run_points(frame_times(benchmark->runs[run], measure), run),
                        2 + 800 / benchmark->runs.size());
    return canvas.svg("Each frame: " + metric_text(metric));
}

std::string distribution_plot(std::span<const SidedBenchmark> sides, const std::string& metric) {
    const std::string measure = metric + "_ms";
    constexpr size_t bins = 40;
    const std::vector<double> pooled = all_frame_times(sides, measure);
    if (pooled.empty()) return "";
    const Axis time("ms; slower frames are in the last bar", std::ranges::min(pooled), quantile(pooled, 0.99));

    std::vector<std::array<double, bins>> shares(sides.size());
    double tallest = 0;
    for (size_t side = 0; side < sides.size(); ++side) {
        const std::vector<double> times = frame_times(*sides[side].benchmark, measure);
        for (const double each : times) {
            double& share =
                shares[side].at(static_cast<size_t>(std::clamp(time.fraction(each) * bins, 0.0, bins - 1.0)));
            share += 100 / static_cast<double>(times.size());
            tallest = std::max(tallest, share);
        }
    }
    Canvas canvas(time, {"% of frames", 0, tallest});
    const auto edge = [&](size_t bin) { return time.low + (time.high - time.low) * static_cast<double>(bin) / bins; };
    for (size_t side = 0; side < sides.size(); ++side)
        for (size_t bin = 0; bin < bins; ++bin)
            if (const double share = shares[side].at(bin); share > 0)
                canvas.box(sides[side].side, {edge(bin), 0}, {edge(bin + 1), share});
    return canvas.svg("Distribution of " + metric_text(metric));
}

std::string run_plot(std::span<const SidedBenchmark> sides, const std::string& metric) {
    const std::string measure = metric + "_ms";
    std::vector<double> pooled;
    for (const SidedBenchmark& each : sides)
        std::ranges::copy(each.benchmark->series(measure), std::back_inserter(pooled));
    if (pooled.empty()) return "";
    Canvas canvas({"run", 0, most_runs(sides), 1}, {"ms", std::ranges::min(pooled), std::ranges::max(pooled)});
    for (const auto& [side, benchmark] : sides) {
        double position = 0.5;
        for (const double time : benchmark->series(measure))
            canvas.dot(side, {position++, time}, format_text("{}: {}", side, time_text(time)));
    }
    return canvas.svg("Each run: " + metric_text(metric));
}

std::string pass_plot(std::span<const ValueChange> passes) {
    constexpr double longest_bar = 390;
    constexpr double row_height = 16;
    double longest = 0;
    for (const ValueChange& pass : passes)
        longest = std::max({longest, pass.baseline.value_or(0), pass.candidate.value_or(0)});
    if (longest == 0) return "";

    std::string marks;
    double top = 0;
    for (const ValueChange& pass : passes) {
        marks += format_text(R"(<text class="name" x="0" y="{}">{}</text>)", top + 14, escape_markup(pass.name));
        top += row_height + 4;
        for (const auto& [side, time] : {std::pair{"baseline", pass.baseline}, {"candidate", pass.candidate}}) {
            if (!time) continue;
            marks += format_text(R"(<rect class="{0}" x="0" y="{1}" width="{2:.1f}" height="13"/>)"
                                 R"(<text x="{2:.1f}" y="{1}" dx="6" dy="11">{3}</text>)",
                                 side, top, std::max(1.0, longest_bar * *time / longest), time_text(time));
            top += row_height;
        }
    }
    return svg_figure("GPU time of each pass", top, marks);
}

} // namespace frameproof::bench
