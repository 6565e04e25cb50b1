#include "bench/report/report.h"

#include "bench/report/plots.h"
#include "bench/report/summary.h"
#include "bench/report/tables.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"

namespace frameproof::bench {
namespace {

constexpr char style_sheet[] = {
#include "bench_report.css.inc"
};

/// The class that colours a verdict or a budget's status.
std::string_view tone_of(std::string_view word) {
    if (word == "regression" || word == "EXCEEDED" || word == "NOT MEASURED") return "bad";
    if (word == "improvement" || word == "met") return "good";
    return word == "inconclusive" ? "unsure" : "";
}

std::string html_row(const TextTable& table, const TextTable::Row& row, std::string_view tag) {
    std::string html = "<tr>";
    for (size_t column = 0; column < row.size(); ++column) {
        const std::string_view style = column >= table.label_columns ? "figure"
                                       : column > 0                  ? tone_of(row[column])
                                                                     : "";
        html += format_text(R"(<{0} class="{1}">{2}</{0}>)", tag, style, escape_markup(row[column]));
    }
    return html + "</tr>\n";
}

std::string html_table(const TextTable& table) {
    if (table.rows.empty()) return "";
    std::string html = format_text("<h2>{}</h2>\n<div class=\"scroll\"><table>\n", table.title);
    html += html_row(table, table.headings, "th");
    for (const TextTable::Row& row : table.rows) html += html_row(table, row, "td");
    return html + "</table></div>\n";
}

std::string benchmark_section(const Outcome& outcome, const Benchmark& benchmark) {
    std::vector<Series> sides;
    if (outcome.baseline)
        if (const Benchmark* other = counterpart(*outcome.baseline, outcome.candidate, benchmark))
            sides.push_back({"baseline", other});
    sides.push_back({"candidate", &benchmark});
    const std::string plots = frame_plot(sides) + distribution_plot(sides) + run_plot(sides) + pass_plot(sides);
    if (plots.empty()) return "";

    std::vector<std::string> facts;
    if (!benchmark.input.empty()) facts.push_back(benchmark.input);
    for (const auto& [name, value] : benchmark.settings) facts.push_back(format_text("{} {}", name, value));
    const char* legend = R"( <span class="key baseline">baseline</span> <span class="key candidate">candidate</span>)";
    return format_text("<section><h2>{}{}</h2>\n<p class=\"quiet\">{}</p>\n<div class=\"plots\">{}</div></section>\n",
                       escape_markup(benchmark.name), sides.size() > 1 ? legend : "", escape_markup(join(facts, "; ")),
                       plots);
}

std::string_view tone_of(const Outcome& outcome) {
    if (!outcome.failures().empty()) return "bad";
    return outcome.comparison && outcome.comparison->verdict() == Verdict::inconclusive ? "unsure" : "good";
}

} // namespace

std::string html_report(const Outcome& outcome) {
    const Summary summary = summarise(outcome);
    const Result& result = outcome.candidate;
    std::string body = format_text("<p class=\"quiet\">{}</p>\n", escape_markup(summary.context));
    if (!summary.conclusion.empty())
        body += format_text("<p class=\"conclusion {}\">{}</p>\n", tone_of(outcome), escape_markup(summary.conclusion));
    body += "<ul>\n";
    for (const std::string& finding : summary.findings) body += format_text("<li>{}</li>\n", escape_markup(finding));
    body += "</ul>\n";
    for (const TextTable& table : summary.tables) body += html_table(table);
    // A page has room for what the summary of a comparison leaves out.
    if (outcome.comparison && result.times_frames)
        body += html_table(counter_table(result)) + html_table(setup_table(result));
    for (const Benchmark& benchmark : result.benchmarks) body += benchmark_section(outcome, benchmark);

    return format_text(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Benchmarks: {0}</title>
<style>
{1}</style>
</head>
<body>
<h1>Benchmarks: {0}</h1>
{2}</body>
</html>
)",
                       escape_markup(result.source), std::string_view(style_sheet, sizeof style_sheet), body);
}

} // namespace frameproof::bench
