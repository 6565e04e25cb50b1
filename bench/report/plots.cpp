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

std::vector<double> all_frame_times(std::span<const Series> sides) {
    std::vector<double> times;
    for (const Series& series : sides) std::ranges::copy(frame_times(*series.benchmark), std::back_inserter(times));
    return times;
}

/// A run fills one unit of the axis. Where frames outnumber pixels, the quickest and slowest of each few stand for
/// them, so that no hitch is lost.
std::vector<PlotPoint> run_outline(const Run& run, size_t number, size_t most_points) {
    const size_t count = run.frames.size();
    const size_t stride = 1 + count / most_points;
    std::vector<PlotPoint> points;
    for (size_t first = 0; first < count; first += stride) {
        const auto few = std::span(run.frames).subspan(first, std::min(stride, count - first));
        const auto [quickest, slowest] = std::ranges::minmax_element(few, {}, &FrameSample::frame_ms);
        const double x = static_cast<double>(number) + (static_cast<double>(first) + 0.5) / static_cast<double>(count);
        points.push_back({x, quickest->frame_ms});
        if (slowest != quickest) points.push_back({x, slowest->frame_ms});
    }
    return points;
}

double most_runs(std::span<const Series> sides) {
    size_t runs = 0;
    for (const Series& series : sides) runs = std::max(runs, series.benchmark->runs.size());
    return static_cast<double>(runs);
}

} // namespace

std::string frame_plot(std::span<const Series> sides) {
    const std::vector<double> times = all_frame_times(sides);
    if (times.empty()) return "";
    Canvas canvas({"run", 0, most_runs(sides), 1}, {"ms", 0, std::ranges::max(times)});
    for (const auto& [side, benchmark] : sides)
        for (size_t run = 0; run < benchmark->runs.size(); ++run)
            canvas.line(side, run_outline(benchmark->runs[run], run, 2 + 800 / benchmark->runs.size()));
    return canvas.svg("Time of each frame");
}

std::string distribution_plot(std::span<const Series> sides) {
    constexpr size_t bins = 40;
    const std::vector<double> pooled = all_frame_times(sides);
    if (pooled.empty()) return "";
    const Axis time("ms; slower frames are in the last bar", std::ranges::min(pooled), quantile(pooled, 0.99));

    std::vector<std::array<double, bins>> shares(sides.size());
    double tallest = 0;
    for (size_t side = 0; side < sides.size(); ++side) {
        const std::vector<double> times = frame_times(*sides[side].benchmark);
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
    return canvas.svg("Distribution of frame times");
}

std::string run_plot(std::span<const Series> sides) {
    std::vector<double> pooled;
    for (const Series& series : sides)
        std::ranges::copy(series.benchmark->series("frame_ms"), std::back_inserter(pooled));
    if (pooled.empty()) return "";
    Canvas canvas({"run", 0, most_runs(sides), 1}, {"ms", std::ranges::min(pooled), std::ranges::max(pooled)});
    for (const auto& [side, benchmark] : sides) {
        double position = 0.5;
        for (const double time : benchmark->series("frame_ms"))
            canvas.dot(side, {position++, time}, format_text("{}: {}", side, time_text(time)));
    }
    return canvas.svg("Time of each run");
}

std::string pass_plot(std::span<const Series> sides) {
    constexpr double longest_bar = 390;
    constexpr double row_height = 16;
    std::vector<std::string> passes;
    double longest = 0;
    for (const Series& series : sides)
        for (const std::string& pass : series.benchmark->pass_names()) {
            if (std::ranges::find(passes, pass) == passes.end()) passes.push_back(pass);
            longest = std::max(longest, series.benchmark->pass_ms(pass).value_or(0));
        }
    if (longest == 0) return "";

    std::string marks;
    double top = 0;
    for (const std::string& pass : passes) {
        marks += format_text(R"(<text class="name" x="0" y="{}">{}</text>)", top + 14, escape_markup(pass));
        top += row_height + 4;
        for (const auto& [side, benchmark] : sides) {
            const auto time = benchmark->pass_ms(pass);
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
