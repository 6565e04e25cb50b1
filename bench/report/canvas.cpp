#include "bench/report/canvas.h"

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

/// 1, 2 or 5 times a power of ten.
double round_step(double at_least) {
    const double power = std::pow(10, std::floor(std::log10(at_least)));
    for (const double factor : {1, 2, 5})
        if (factor * power >= at_least) return factor * power;
    return 10 * power;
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
    return svg_figure(title, plot_height, axes + marks_);
}

std::string svg_figure(std::string_view title, double height, std::string_view content) {
    return format_text(R"(<figure><figcaption>{0}</figcaption>)"
                       R"(<svg role="img" aria-label="{0}" viewBox="0 0 {1} {2}">{3}</svg></figure>)"
                       "\n",
                       escape_markup(title), plot_width, height, content);
}

} // namespace frameproof::bench
