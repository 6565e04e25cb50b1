#include "bench/report/plots.h"

#include "bench/judge/numbers.h"
#include "bench/judge/samples.h"
#include "bench/judge/statistics.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"

#include <algorithm>
#include <cmath>

namespace frameproof::bench {
namespace {

constexpr double plot_width = 480;
constexpr double plot_height = 240;
constexpr double plot_left = 60;
constexpr double plot_right = plot_width - 20;
constexpr double plot_top = 10;
constexpr double plot_bottom = plot_height - 42;

std::string svg_figure(std::string_view title, double height, std::string_view content, std::string_view points = {}) {
    return format_text(R"(<figure{4}><figcaption>{0}</figcaption>)"
                       R"(<svg role="img" aria-label="{0}" viewBox="0 0 {1} {2}">{3}</svg></figure>)"
                       "\n",
                       escape_markup(title), plot_width, height, content,
                       points.empty() ? "" : format_text(R"( data-points="{}")", points));
}

/// 1, 2 or 5 times a power of ten.
double round_step(double at_least) {
    const double power = std::pow(10, std::floor(std::log10(at_least)));
    for (const double factor : {1, 2, 5})
        if (factor * power >= at_least) return factor * power;
    return 10 * power;
}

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

Axis::Axis(std::string name, double least, double most, double smallest_step) : label(std::move(name)) {
    constexpr double most_steps = 6;
    step = round_step(std::max({(most - least) / most_steps, most * 1e-4, smallest_step, 1e-12}));
    low = std::floor(least / step) * step;
    high = std::max(std::ceil(most / step) * step, low + step);
}

std::vector<double> Axis::ticks() const {
    std::vector<double> values;
    for (int tick = 0; low + tick * step < high + step / 2; ++tick) values.push_back(low + tick * step);
    return values;
}

Canvas::Canvas(Axis x, Axis y) : x_(std::move(x)), y_(std::move(y)) {}

PlotPoint Canvas::place(PlotPoint point) const {
    return {std::lerp(plot_left, plot_right, std::clamp(x_.fraction(point.x), 0.0, 1.0)),
            std::lerp(plot_bottom, plot_top, std::clamp(y_.fraction(point.y), 0.0, 1.0))};
}

void Canvas::line(std::string_view style, std::span<const PlotPoint> points, size_t most) {
    marks_ += format_text(R"(<polyline class="{}" points=")", style);
    const auto add = [&](PlotPoint point) { marks_ += format_text("{:.1f},{:.1f} ", place(point).x, place(point).y); };
    const size_t stride = 1 + points.size() / most;
    for (size_t first = 0; first < points.size(); first += stride) {
        const auto few = points.subspan(first, std::min(stride, points.size() - first));
        const auto [lowest, highest] = std::ranges::minmax_element(few, {}, &PlotPoint::y);
        add(*std::min(lowest, highest));
        if (lowest != highest) add(*std::max(lowest, highest));
    }
    marks_ += "\"/>";
}

void Canvas::box(std::string_view style, PlotPoint lower_left, PlotPoint upper_right) {
    const PlotPoint from = place(lower_left);
    const PlotPoint to = place(upper_right);
    marks_ += format_text(R"(<rect class="{}" x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}"/>)", style, from.x,
                          to.y, to.x - from.x, from.y - to.y);
}

void Canvas::dot(std::string_view style, PlotPoint centre, std::string_view tooltip) {
    marks_ += format_text(R"(<circle class="{}" cx="{:.1f}" cy="{:.1f}" r="3.5"><title>{}</title></circle>)", style,
                          place(centre).x, place(centre).y, escape_markup(tooltip));
}

void Canvas::readable_point(PlotPoint point, size_t label, std::string_view value) {
    readable_points_ += format_text("{}{:.1f},{:.1f},{},{}", readable_points_.empty() ? "" : ";", place(point).x,
                                    place(point).y, label, value);
}

std::string Canvas::svg(std::string_view title) const {
    std::string axes;
    for (const double tick : y_.ticks())
        axes += format_text(R"(<path class="grid" d="M{0} {1:.1f}H{2}"/>)"
                            R"(<text class="end" x="{0}" y="{1:.1f}" dx="-6" dy="4">{3:.6g}</text>)",
                            plot_left, place({0, tick}).y, plot_right, tick);
    for (const double tick : x_.ticks())
        axes += format_text(R"(<path class="grid" d="M{0:.1f} {1}v4"/>)"
                            R"(<text class="middle" x="{0:.1f}" y="{1}" dy="18">{2:.6g}</text>)",
                            place({tick, 0}).x, plot_bottom, tick);
    axes += format_text(R"(<text class="middle" x="{}" y="{}">{}</text>)", (plot_left + plot_right) / 2,
                        plot_height - 6, x_.label);
    axes += format_text(R"svg(<text class="middle" transform="translate(12 {}) rotate(-90)">{}</text>)svg",
                        (plot_top + plot_bottom) / 2, y_.label);
    return svg_figure(title, plot_height, axes + marks_, readable_points_);
}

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
