#include "golden/report/report.h"

#include "renderer/core/format.h"
#include "renderer/core/text.h"

namespace frameproof {
namespace {

// GitHub takes 65,536 characters in a comment.
constexpr size_t markdown_table_bytes = 40'000;
constexpr size_t markdown_cell_bytes = 600;

std::string markdown_cell(std::string_view text) {
    if (text.size() <= markdown_cell_bytes) return escape_markdown(text);
    size_t end = markdown_cell_bytes;
    while (end > 0 && (text[end] & 0xC0) == 0x80) --end; // not in the middle of a character
    return escape_markdown(text.substr(0, end)) + "...";
}

std::string markdown_table(const Report& report) {
    std::string rows;
    size_t left_out = 0;
    for (const auto& [run, result] : report.entries()) {
        if (result->status >= Status::passed && result->warnings.empty()) continue;
        const std::string origin = report.origin_of(*run);
        if (rows.size() > markdown_table_bytes)
            ++left_out;
        else
            rows += format_text(
                "| {} | {} | {} |\n", markdown_cell(origin.empty() ? result->name : origin + ": " + result->name),
                result->status_name(),
                markdown_cell(join(result->status >= Status::passed ? result->warnings : result->reasons, "; ")));
    }
    if (rows.empty()) return "";
    return "\n| Case | Status | Why |\n| --- | --- | --- |\n" + rows +
           (left_out > 0 ? format_text("\n{} more are in the HTML report.\n", left_out) : "");
}

} // namespace

std::string to_markdown(const Report& report) {
    std::string text = format_text("### {}: {}\n", escape_markdown(report.title()), report.tally());
    for (const std::string& sentence : report.missing_shards())
        text += format_text("\n**Incomplete.** {}.\n", escape_markdown(sentence));
    if (const std::string note = report.elsewhere_note(); !note.empty()) text += format_text("\n{}.\n", note);
    for (const std::string& warning : report.run_warnings())
        text += format_text("\n**Warning:** {}.\n", markdown_cell(warning));
    text += markdown_table(report);

    // An indented block has no fence for a name to close.
    std::string commands;
    for (const RunResults& run : report.runs())
        if (const std::string command = approve_hint(run); !command.empty())
            commands += format_text("    {}\n", replace_all(replace_all(command, "\n", "\n    "), "\r", "\r    "));
    if (!commands.empty())
        text += "\nIf the candidates are right, download the results and run this in your checkout, with the folder "
                "that they are in:\n\n" +
                commands;

    if (const auto unused = report.unused_goldens(); !unused.empty())
        text += format_text("\nGoldens that no case uses ({}): {}\n", unused.size(), markdown_cell(join(unused, ", ")));
    return text;
}

} // namespace frameproof
