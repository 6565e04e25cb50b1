#include "bench/report/summary.h"

#include "renderer/core/format.h"
#include "renderer/core/text.h"

#include <algorithm>
#include <array>

namespace frameproof::bench {
namespace {

size_t letter_count(std::string_view text) {
    return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xC0) != 0x80; });
}

std::string terminal_table(const TextTable& table) {
    std::vector<TextTable::Row> rows = table.rows;
    rows.insert(rows.begin(), table.headings);
    std::vector<size_t> widths(table.headings.size());
    for (const TextTable::Row& row : rows)
        for (size_t column = 0; column < row.size(); ++column)
            widths[column] = std::max(widths[column], letter_count(row[column]));

    std::string text = table.title + '\n';
    for (const TextTable::Row& row : rows) {
        for (size_t column = 0; column < row.size(); ++column) {
            const std::string padding(widths[column] - letter_count(row[column]), ' ');
            text += "  " + (column < table.label_columns ? row[column] + padding : padding + row[column]);
        }
        text.resize(text.find_last_not_of(' ') + 1);
        text += '\n';
    }
    return text;
}

std::string markdown_row(const TextTable::Row& row) {
    std::string text = "|";
    for (const std::string& cell : row) text += format_text(" {} |", escape_markdown(cell));
    return text + '\n';
}

constexpr char style_sheet[] = {
#include "bench_report.css.inc"
};

/// The class that colours a verdict or a budget's status.
std::string_view tone_of(std::string_view word) {
    constexpr std::array<std::string_view, 5> bad{"regression", "slower", "failed", "EXCEEDED", "NOT MEASURED"};
    if (std::ranges::count(bad, word) > 0) return "bad";
    if (word == "improvement" || word == "faster" || word == "met") return "good";
    return word == "inconclusive" || word == "missing" ? "unsure" : "";
}

/// Each figure has its heading too, for a screen that is too narrow for columns.
std::string html_row(const TextTable& table, const TextTable::Row& row, std::string_view tag) {
    std::string html = "<tr>";
    for (size_t column = 0; column < row.size(); ++column) {
        const std::string attributes = column >= table.label_columns
                                           ? format_text(R"(class="figure" data-heading="{}")", table.headings[column])
                                           : format_text(R"(class="{}")", column > 0 ? tone_of(row[column]) : "");
        html += format_text("<{0} {1}>{2}</{0}>", tag, attributes, escape_markup(row[column]));
    }
    return html + "</tr>\n";
}

} // namespace

std::string terminal_text(const Summary& summary) {
    std::vector<std::string> blocks;
    if (!summary.context.empty()) blocks.push_back(summary.context + '\n');
    for (const TextTable& table : summary.tables) blocks.push_back(terminal_table(table));
    if (!summary.findings.empty()) blocks.push_back(join(summary.findings, "\n") + '\n');
    if (!summary.conclusion.empty()) blocks.push_back(summary.conclusion + '\n');
    return join(blocks, "\n");
}

std::string markdown_table(const TextTable& table) {
    std::string text = format_text("### {}\n\n{}|", table.title, markdown_row(table.headings));
    for (size_t column = 0; column < table.headings.size(); ++column)
        text += column < table.label_columns ? " --- |" : " ---: |";
    text += '\n';
    for (const TextTable::Row& row : table.rows) text += markdown_row(row);
    return text;
}

std::string markdown_text(const Summary& summary) {
    std::vector<std::string> blocks{format_text("## {}\n", summary.title)};
    if (!summary.conclusion.empty()) blocks.push_back(format_text("**{}**\n", escape_markdown(summary.conclusion)));
    std::string findings;
    for (const std::string& finding : summary.findings) findings += format_text("- {}\n", escape_markdown(finding));
    if (!findings.empty()) blocks.push_back(findings);
    for (const TextTable& table : summary.tables) blocks.push_back(markdown_table(table));
    if (!summary.context.empty()) blocks.push_back(escape_markdown(summary.context) + '\n');
    return join(blocks, "\n");
}

std::string html_table(const TextTable& table) {
    if (table.rows.empty()) return "";
    std::string html = format_text("<h2>{}</h2>\n<div class=\"scroll\"><table>\n", table.title);
    html += html_row(table, table.headings, "th");
    for (const TextTable::Row& row : table.rows) html += html_row(table, row, "td");
    return html + "</table></div>\n";
}

std::string html_section(std::string_view heading, std::string_view facts, std::string_view figures) {
    return format_text("<section><h2>{}</h2>\n<p class=\"quiet\">{}</p>\n<div class=\"plots\">{}</div></section>\n",
                       heading, escape_markup(facts), figures);
}

std::string html_article(const Summary& summary, std::string_view tone, std::string_view more) {
    std::string body = format_text("<article>\n<h1>{}: {}</h1>\n<p class=\"quiet\">{}</p>\n", summary.title,
                                   escape_markup(summary.subject), escape_markup(summary.context));
    if (!summary.conclusion.empty())
        body += format_text("<p class=\"conclusion {}\">{}</p>\n", tone, escape_markup(summary.conclusion));
    body += "<ul>\n";
    for (const std::string& finding : summary.findings) body += format_text("<li>{}</li>\n", escape_markup(finding));
    body += "</ul>\n";
    for (const TextTable& table : summary.tables) body += html_table(table);
    return body.append(more).append("</article>\n");
}

std::string html_style() {
    return format_text("<style>\n{}</style>\n", std::string_view(style_sheet, sizeof style_sheet));
}

std::string html_page(const Summary& summary, std::string_view article, std::string_view script) {
    return format_text(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'{}">
<title>{}: {}</title>
{}</head>
<body>
{}{}</body>
</html>
)",
                       script.empty() ? "" : "; script-src 'unsafe-inline'", summary.title,
                       escape_markup(summary.subject), html_style(), article,
                       script.empty() ? "" : format_text("<script>\n{}</script>\n", script));
}

} // namespace frameproof::bench
