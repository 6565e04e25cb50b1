#include "bench/report/layout.h"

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

} // namespace

std::string html_section(std::string_view heading, std::string_view facts, std::string_view figures) {
    return format_text("<section><h2>{}</h2>\n<p class=\"quiet\">{}</p>\n<div class=\"plots\">{}</div></section>\n",
                       heading, escape_markup(facts), figures);
}

std::string html_page(const Summary& summary, std::string_view tone, std::string_view more) {
    std::string body = format_text("<p class=\"quiet\">{}</p>\n", escape_markup(summary.context));
    if (!summary.conclusion.empty())
        body += format_text("<p class=\"conclusion {}\">{}</p>\n", tone, escape_markup(summary.conclusion));
    body += "<ul>\n";
    for (const std::string& finding : summary.findings) body += format_text("<li>{}</li>\n", escape_markup(finding));
    body += "</ul>\n";
    for (const TextTable& table : summary.tables) body += html_table(table);

    return format_text(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{0}</title>
<style>
{1}</style>
</head>
<body>
<h1>{0}</h1>
{2}</body>
</html>
)",
                       escape_markup(summary.title + ": " + summary.subject),
                       std::string_view(style_sheet, sizeof style_sheet), body.append(more));
}

} // namespace frameproof::bench
