#include "golden/report/report.h"

#include "renderer/core/format.h"
#include "renderer/core/text.h"

#include <algorithm>
#include <set>
#include <utility>

namespace frameproof {
namespace {

// GitHub takes 65,536 characters in a comment. These are bytes, and leave some for a line of the user's own.
constexpr size_t markdown_bytes = 64'000;
constexpr size_t markdown_list_bytes = 3'000; // for each of the lists that stand around the tables
constexpr size_t markdown_cell_bytes = 800;   // before it is escaped
constexpr size_t left_out_bytes = 80;         // for the line that counts what did not fit

std::string markdown_cell(std::string_view text) {
    size_t end = std::min(text.size(), markdown_cell_bytes);
    while (end > 0 && end < text.size() && (text[end] & 0xC0) == 0x80) --end; // not in the middle of a character
    std::vector<std::string> lines;
    for (const std::string_view line : split(text.substr(0, end), '\n')) {
        if (trim(line).empty()) continue;
        const std::string indent(line.find_first_not_of(' ') / 2, ' '); // a cell would drop plain spaces
        lines.push_back(replace_all(indent, " ", "&emsp;") + escape_markdown(trim(line)));
    }
    return join(lines, "<br>") + (end < text.size() ? "..." : "");
}

/// Those that fit, and a count of the others.
std::string fit_blocks(const std::vector<std::string>& blocks, size_t room, std::string_view separator = "") {
    std::string text;
    size_t left_out = 0;
    for (const std::string& block : blocks)
        if (text.size() + separator.size() + block.size() + left_out_bytes > room)
            ++left_out;
        else
            text.append(text.empty() ? "" : separator).append(block);
    return left_out == 0 ? text : format_text("{}\n\n{} more are in the HTML report.\n", text, left_out);
}

struct MarkdownRow {
    std::string cells;
    std::string name; // that stands for it when there is no room for those
};

/// Rows for as long as that leaves room to name the others, and the first few in any case.
std::string fit_table(std::string_view headings, const std::vector<MarkdownRow>& rows, size_t room) {
    constexpr std::string_view separator = ", ";
    constexpr std::string_view before_names = "\nWith no room for their reasons: ";
    if (rows.empty()) return "";
    size_t reserved = before_names.size() + left_out_bytes + 1;
    for (const MarkdownRow& row : rows) reserved += row.name.size() + separator.size();
    std::string text = format_text("\n| {} |\n| --- | --- | --- |\n", headings);
    auto row = rows.begin();
    for (; row != rows.end(); ++row) {
        reserved -= row->name.size() + separator.size();
        if (const size_t size = text.size() + row->cells.size(); size > markdown_list_bytes && size + reserved > room)
            break;
        text += row->cells;
    }
    if (row == rows.end()) return text;
    std::vector<std::string> names;
    std::transform(row, rows.end(), std::back_inserter(names), [](const MarkdownRow& each) { return each.name; });
    text += before_names;
    return text + fit_blocks(names, room - text.size() - 1, separator) + '\n';
}

MarkdownRow markdown_row(std::string_view name, std::string_view status, std::string_view brief,
                         std::vector<std::string> why) {
    std::erase(why, "");
    std::ranges::transform(why, why.begin(), markdown_cell);
    return {format_text("| {} | {} | {} |\n", markdown_cell(name), status, join(why, "<br>")),
            markdown_cell(name) + (brief.empty() ? "" : format_text(" ({})", markdown_cell(brief)))};
}

std::vector<MarkdownRow> case_rows(const Report& report) {
    std::vector<MarkdownRow> rows;
    std::vector<std::string> above;
    for (const auto& [run, result] : report.entries()) {
        const bool is_plain = result->status >= Status::passed;
        if (is_plain && result->warnings.empty()) continue;
        std::vector<std::string> why{status_note(*result), join(is_plain ? result->warnings : result->reasons, "\n"),
                                     join(result->explanation.sentences(), "\n")};
        // A file that does not compile fails each of its tests with one long message.
        if (std::exchange(above, why) == why && why[1].find('\n') != std::string::npos) why = {"the same"};
        const std::string origin = report.origin_of(*run);
        rows.push_back(markdown_row(origin.empty() ? result->name : origin + ": " + result->name, result->status_name(),
                                    result->status == Status::failed ? "" : result->status_name(), std::move(why)));
    }
    return rows;
}

std::vector<MarkdownRow> benchmark_rows(const bench::Overview& benchmarks) {
    std::vector<MarkdownRow> rows;
    for (const bench::Overview::Row& row : benchmarks.rows())
        if (!row.reasons.empty())
            rows.push_back(
                markdown_row(row.name, row.status_name(),
                             std::string(row.status_name()) + (row.culprit.empty() ? "" : ": ") + row.culprit,
                             {join(row.reasons, "\n")}));
    return rows;
}

std::string markdown_notices(const Report& report) {
    std::vector<std::string> blocks;
    const auto add = [&](std::string_view label, const std::vector<std::string>& sentences) {
        for (const std::string& sentence : sentences)
            if (!sentence.empty()) blocks.push_back(format_text("\n{}{}.\n", label, markdown_cell(sentence)));
    };
    add("**Incomplete.** ", report.missing_shards());
    add("**Repeated.** ", report.repeats());
    std::set<std::string> bases;
    for (const RunResults& run : report.runs()) bases.insert(run.against);
    add("Compared with the base, ", {bases.begin(), bases.end()});
    add("", {report.elsewhere_note()});
    std::set<std::string> failing;
    for (const RunResults& run : report.runs())
        for (const Diagnostic& finding : run.findings)
            if (finding.fails()) failing.insert(finding.text());
    for (const std::string& text : report.run_warnings())
        add(failing.contains(text) ? "**Failed:** " : "**Warning:** ", {text});
    return fit_blocks(blocks, 2 * markdown_list_bytes);
}

std::string markdown_ending(const Report& report) {
    // An indented block has no fence for a name to close.
    std::vector<std::string> commands;
    for (const RunResults& run : report.runs())
        if (const std::string command = approve_hint(run); !command.empty())
            commands.push_back(
                format_text("    {}\n", replace_all(replace_all(command, "\n", "\n    "), "\r", "\r    ")));
    std::string text;
    if (!commands.empty())
        text = "\nIf the candidates are right, download the results and run this in your checkout, with the folder "
               "that they are in:\n\n" +
               fit_blocks(commands, markdown_list_bytes);
    if (const auto unused = report.unused_goldens(); !unused.empty())
        text += format_text("\nGoldens that no case uses ({}): {}\n", unused.size(), markdown_cell(join(unused, ", ")));
    return text;
}

} // namespace

std::string to_markdown(const Report& report) {
    const bench::Overview& benchmarks = report.benchmarks();
    std::string text = format_text("### {}{}\n{}", benchmarks.empty() ? markdown_cell(report.title()) + ": " : "",
                                   report.verdicts(), markdown_notices(report));
    const std::string ending = markdown_ending(report);

    // Each table has half of the room, and what the other leaves of its half.
    const size_t room = markdown_bytes - text.size() - ending.size();
    const std::vector<MarkdownRow> rows = benchmark_rows(benchmarks);
    const auto benchmark_table = [&](size_t bytes) { return fit_table("Benchmark | Verdict | Why", rows, bytes); };
    const std::string cases =
        fit_table("Case | Status | Why", case_rows(report), room - benchmark_table(room / 2).size());
    text += cases + benchmark_table(room - cases.size()) + ending;
    for (const std::string& figures : benchmarks.markdown_tables())
        if (text.size() + figures.size() <= markdown_bytes) text += figures;
    return text;
}

} // namespace frameproof
