#include "bench/report/layout.h"

#include "renderer/core/format.h"
#include "renderer/core/text.h"

#include <algorithm>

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

std::string markdown_table(const TextTable& table) {
    std::string text = format_text("### {}\n\n{}|", table.title, markdown_row(table.headings));
    for (size_t column = 0; column < table.headings.size(); ++column)
        text += column < table.label_columns ? " --- |" : " ---: |";
    text += '\n';
    for (const TextTable::Row& row : table.rows) text += markdown_row(row);
    return text;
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

} // namespace frameproof::bench
