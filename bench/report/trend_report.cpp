#include "bench/report/report.h"

#include "bench/judge/numbers.h"
#include "bench/report/plots.h"
#include "bench/report/summary.h"
#include "bench/report/tables.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"

#include <algorithm>

namespace frameproof::bench {
namespace {

constexpr char trend_script[] = {
#include "trend.js.inc"
};

std::string line_name(std::string_view measure) {
    if (measure.starts_with(pass_prefix)) return format_text("pass {}", measure.substr(pass_prefix.size()));
    return metric_text(measure.substr(0, measure.rfind('_')));
}

TextTable series_table(const Trend& trend) {
    TextTable table{"Frame time", {"benchmark", "since", "results", "at first", "now", "change", "newest result"}, 2};
    for (const TrendSeries& series : trend.series) {
        const TrendLine& frame = series.lines.front();
        const double first = frame.segments.front().time;
        const double now = frame.segments.back().time;
        table.rows.push_back({series.benchmark, trend.results[frame.results.front()].title(),
                              std::to_string(frame.results.size()), time_text(first), time_text(now),
                              frame.segments.size() > 1 ? change_text(now / first) : "none",
                              time_text(frame.times.back())});
    }
    return table;
}

TextTable change_table(const Trend& trend) {
    TextTable table{"Changes", {"benchmark", "first seen in", "time", "before", "after", "change"}, 3};
    const auto add = [&](const std::string& benchmark, const std::string& result, const ValueChange& time) {
        table.rows.push_back({benchmark, result, line_name(time.name), time_text(time.baseline),
                              time_text(time.candidate), value_change_text(time)});
    };
    for (const TrendChange& change : trend.changes) {
        add(trend.series[change.series].benchmark, trend.results[change.result].title(), change.time);
        for (const ValueChange& part : change.parts) add("", "", part);
    }
    return table;
}

/// One line for each device or set of settings that starts new series.
std::vector<std::string> new_series_findings(const Trend& trend) {
    std::map<std::pair<size_t, std::string>, std::vector<std::string>> benchmarks_by_start;
    for (auto series = trend.series.begin(); series != trend.series.end(); ++series)
        if (std::ranges::find(trend.series.begin(), series, series->benchmark, &TrendSeries::benchmark) != series)
            benchmarks_by_start[{series->lines.front().results.front(), series->environment}].push_back(
                series->benchmark);
    std::vector<std::string> findings;
    findings.reserve(benchmarks_by_start.size());
    for (const auto& [start, benchmarks] : benchmarks_by_start)
        findings.push_back(format_text("{}: a new series starts at {}, with another device or other settings ({})",
                                       join(benchmarks, ", "), trend.results[start.first].title(), start.second));
    return findings;
}

size_t count_slower(const Trend& trend) {
    return std::ranges::count_if(trend.changes, [](const TrendChange& change) { return change.time.added() > 0; });
}

Summary summarise_trend(const Trend& trend) {
    const size_t slower = count_slower(trend);
    Summary summary{.title = "Trend",
                    .subject = format_text("{} to {}", trend.results.front().title(), trend.results.back().title()),
                    .tables = {series_table(trend)},
                    .findings = new_series_findings(trend)};
    for (const StoppedBenchmark& stopped : trend.stopped)
        summary.findings.push_back(
            Diagnostic{DiagnosticKind::missing, stopped.benchmark,
                       "it has stopped running, and was last measured in " + trend.results[stopped.result].title()}
                .text());
    for (const TrendSeries& series : trend.series) {
        constexpr double far_slower = 1.25;
        const TrendLine& frame = series.lines.front();
        if (const double ratio = frame.times.back() / frame.segments.back().time; ratio > far_slower)
            summary.findings.push_back(
                format_text("{}: the newest result stands apart ({}); alone, it is no change yet", series.benchmark,
                            change_text(ratio)));
    }
    if (!trend.changes.empty()) summary.tables.insert(summary.tables.begin(), change_table(trend));
    const bool is_testable = std::ranges::any_of(trend.series, [](const TrendSeries& series) {
        return series.lines.front().times.size() >= fewest_trend_results;
    });
    if (!is_testable)
        summary.conclusion = format_text("Too few results: a series needs {} to show a change.", fewest_trend_results);
    else if (trend.changes.empty())
        summary.conclusion = format_text("No change in {} results.", trend.results.size());
    else
        summary.conclusion = format_text("Changes in {} results: {} slower, {} faster.", trend.results.size(), slower,
                                         trend.changes.size() - slower);
    if (!trend.stopped.empty())
        summary.conclusion += format_text(" Benchmarks that have stopped running: {}.", trend.stopped.size());
    return summary;
}

std::string trend_plot(const Trend& trend, const TrendLine& line) {
    const auto x_of = [&](size_t index) { return static_cast<double>(line.results[index] + 1); };
    const auto [least, most] = std::ranges::minmax(line.times);
    Canvas canvas({"result", 1, static_cast<double>(trend.results.size()), 1}, {"ms", least, most});
    std::vector<PlotPoint> points;
    points.reserve(line.times.size());
    for (size_t index = 0; index < line.times.size(); ++index) {
        points.push_back({x_of(index), line.times[index]});
        canvas.readable_point(points.back(), line.results[index], time_text(line.times[index]));
    }
    canvas.line("noise", points);

    std::vector<PlotPoint> steps;
    for (const Segment& segment : line.segments) {
        if (!steps.empty()) steps.push_back({x_of(segment.first), steps.back().y});
        steps.push_back({x_of(segment.first), segment.time});
    }
    steps.push_back({points.back().x, steps.back().y});
    canvas.line("level", steps);
    for (size_t index = 0; index < line.segments.size(); ++index) {
        const Segment& segment = line.segments[index];
        const TrendResult& result = trend.results[line.results[segment.first]];
        const double ratio = index > 0 ? segment.time / line.segments[index - 1].time : 1;
        canvas.dot(index == 0  ? "baseline"
                   : ratio > 1 ? "bad"
                               : "good",
                   {x_of(segment.first), segment.time},
                   format_text("{} {}: {}", result.title(), result.date,
                               index > 0 ? change_text(ratio) : time_text(segment.time)));
    }
    return canvas.svg(line_name(line.measure));
}

} // namespace

std::string terminal_report(const Trend& trend) {
    return terminal_text(summarise_trend(trend));
}

std::string markdown_report(const Trend& trend) {
    return markdown_text(summarise_trend(trend));
}

std::string html_report(const Trend& trend) {
    std::string sections;
    for (const TrendSeries& series : trend.series) {
        std::string plots;
        for (const TrendLine& line : series.lines) plots += trend_plot(trend, line);
        sections += html_section(escape_markup(series.benchmark), series.environment, plots);
    }
    sections += "<ol id=\"results\" hidden>";
    for (const TrendResult& result : trend.results)
        sections +=
            format_text("<li>{}</li>", escape_markup(result.title() + (result.date.empty() ? "" : ", ") + result.date));
    const Summary summary = summarise_trend(trend);
    const char* tone = count_slower(trend) > 0 || !trend.stopped.empty() ? "bad" : "good";
    return html_page(summary, html_article(summary, tone, sections + "</ol>\n"), {trend_script, sizeof trend_script});
}

} // namespace frameproof::bench
