#pragma once

#include "bench/judge/change.h"

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace frameproof::bench {

/// A range of values that is widened to round numbers.
struct Axis {
    /// `smallest_step` is 1 for an axis that counts.
    Axis(std::string name, double least, double most, double smallest_step = 0);
    [[nodiscard]] std::vector<double> ticks() const;
    [[nodiscard]] double fraction(double value) const { return (value - low) / (high - low); }

    std::string label;
    double low = 0;
    double high = 1;
    double step = 1;
};

struct PlotPoint {
    double x = 0;
    double y = 0;
};

/// An SVG plot that is drawn in the units of its axes. `style` is a class of the report's style sheet.
class Canvas {
public:
    Canvas(Axis x, Axis y);

    /// Where points outnumber `most`, the lowest and highest of each few stand for them, so that no spike is lost.
    void line(std::string_view style, std::span<const PlotPoint> points, size_t most = 400);
    void box(std::string_view style, PlotPoint lower_left, PlotPoint upper_right);
    void dot(std::string_view style, PlotPoint centre, std::string_view tooltip);
    /// Points that the trend's script lets the reader pick. Each has a label, by its index in the page's list.
    void readable_point(PlotPoint point, size_t label, std::string_view value);

    [[nodiscard]] std::string svg(std::string_view title) const;

private:
    [[nodiscard]] PlotPoint place(PlotPoint point) const;

    Axis x_;
    Axis y_;
    std::string marks_;
    std::string readable_points_;
};

/// In a plot, the name of the side is also the class that colours it.
struct SidedBenchmark {
    std::string_view side;
    const Benchmark* benchmark = nullptr;
};

/// Each of these is an inline SVG, or nothing when no side has the data. A metric is "frame", "gpu" or "cpu".

/// The metric in every frame, run after run.
std::string frame_plot(std::span<const SidedBenchmark> sides, const std::string& metric);
/// A histogram of those times.
std::string distribution_plot(std::span<const SidedBenchmark> sides, const std::string& metric);
/// A dot for each run, which is what a verdict rests on. The metric may also be a percentile.
std::string run_plot(std::span<const SidedBenchmark> sides, const std::string& metric);
/// A bar for the GPU time of each pass.
std::string pass_plot(std::span<const ValueChange> passes);

} // namespace frameproof::bench
