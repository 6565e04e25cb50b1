#pragma once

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

    [[nodiscard]] std::string svg(std::string_view title) const;

private:
    [[nodiscard]] PlotPoint place(PlotPoint point) const;

    Axis x_;
    Axis y_;
    std::string marks_;
};

/// A figure with its caption, holding an SVG of the width that all plots have.
std::string svg_figure(std::string_view title, double height, std::string_view content);

} // namespace frameproof::bench
