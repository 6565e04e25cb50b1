#include "renderer/batch/results.h"

#include "renderer/core/format.h"
#include "renderer/core/text.h"

#include <algorithm>
#include <cctype>

namespace frameproof {
namespace {

constexpr char sheet_style[] = {
#include "contact_sheet.css.inc"
};
constexpr char sheet_script[] = {
#include "contact_sheet.js.inc"
};
constexpr std::string_view sheet_controls = R"(<form id="controls" autocomplete="off" hidden>
<input id="search" type="search" placeholder="Search names, errors and warnings" aria-label="Search">
<select id="order" aria-label="Order"><option value="index">As given<option value="triangles">Most triangles first
<option value="bytes">Largest first<option value="warnings">Most warnings first</select>
<output id="found" class="quiet"></output></form>
)";

/// Relative, so that the page and the pictures can be moved together.
std::string address_of(const std::string& file, const Path& page_folder) {
    std::error_code unreadable;
    const Path path = weakly_canonical(absolute(utf8_path(file)), unreadable).lexically_proximate(page_folder);
    std::string address = path.is_absolute() ? "file:///" : "";
    for (const unsigned char byte : to_utf8(path)) {
        const bool is_plain =
            (byte < 128 && std::isalnum(byte)) || byte == '/' || byte == '.' || byte == '-' || byte == '_';
        address += is_plain ? std::string(1, static_cast<char>(byte)) : format_text("%{:02X}", byte);
    }
    return address;
}

/// A page is passed around, and should not tell where the inputs lie.
std::string text_for(const InputResult& result, const Diagnostic& diagnostic) {
    const Path folder = utf8_path(result.input.file).parent_path();
    if (!folder.is_absolute() || !folder.has_relative_path()) return diagnostic.text();
    return replace_all(diagnostic.text(), to_utf8(folder / ""), to_utf8(relative_path(folder) / ""));
}

/// "12,345 triangles".
std::string counted(size_t count, std::string_view noun) {
    std::string digits = std::to_string(count);
    for (size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
    return format_text("{} {}{}", digits, noun, count == 1 ? "" : "s");
}

std::string size_in_bytes(double bytes) {
    if (bytes < 1000) return counted(static_cast<size_t>(bytes), "byte");
    return bytes < 1e6 ? format_text("{:.1f} kB", bytes / 1e3) : format_text("{:.1f} MB", bytes / 1e6);
}

std::string heading_of(const RenderResults& results) {
    size_t warnings = 0;
    size_t inputs = 0;
    for (const InputResult& result : results.inputs)
        if (result.is_ok() && !result.findings.empty()) {
            warnings += result.findings.size();
            ++inputs;
        }
    if (warnings == 0) return results.tally();
    return format_text("{}; {} in {}", results.tally(), counted(warnings, "warning"), counted(inputs, "input"));
}

std::string list_of(const std::vector<std::string>& lines) {
    std::string items;
    for (const std::string& line : lines) items += format_text("<li>{}</li>", escape_markup(line));
    return format_text("<ul>{}</ul>", items);
}

std::string failures_section(const std::vector<FailureGroup>& groups) {
    std::string html = groups.empty() ? "" : "<h2>Failed</h2>\n";
    for (const FailureGroup& group : groups) {
        std::vector<std::string> errors;
        errors.reserve(group.inputs.size());
        for (const InputResult* result : group.inputs) errors.push_back(text_for(*result, result->error));
        html += format_text("<details class=\"cause\"{}><summary><b>{}</b> {}</summary>{}</details>\n",
                            groups.size() <= 10 && errors.size() <= 10 ? " open" : "", errors.size(),
                            escape_markup(group.cause), list_of(errors));
    }
    return html;
}

std::string figure_of(const InputResult& result, const Path& page_folder) {
    const auto shown = std::ranges::find_if(result.outputs, [](const std::string& output) {
        const std::string extension = lower_extension(utf8_path(output));
        return extension == ".png" || extension == ".jpg" || extension == ".jpeg" || extension == ".webp";
    });
    std::string html = format_text(R"(<figure data-triangles="{:.0f}" data-bytes="{:.0f}" data-warnings="{}">)",
                                   result.triangles, result.file_bytes, result.findings.size());
    if (shown != result.outputs.end())
        html +=
            format_text(R"(<a href="{0}"><img src="{0}" loading="lazy" alt=""></a>)", address_of(*shown, page_folder));
    else if (!result.outputs.empty())
        html += format_text("<a href=\"{}\">{}</a>", address_of(result.outputs.front(), page_folder),
                            escape_markup(to_utf8(utf8_path(result.outputs.front()).filename())));
    html +=
        format_text("<figcaption><b>{}</b> <span>{}</span><small>{}, {}</small>",
                    escape_markup(to_utf8(utf8_path(result.input.file).filename())), escape_markup(result.input.folder),
                    counted(static_cast<size_t>(result.triangles), "triangle"), size_in_bytes(result.file_bytes));
    std::vector<std::string> warnings;
    warnings.reserve(result.findings.size());
    for (const Diagnostic& finding : result.findings) warnings.push_back(text_for(result, finding));
    if (!warnings.empty())
        html += format_text("<details><summary>{}</summary>{}</details>", counted(warnings.size(), "warning"),
                            list_of(warnings));
    return html + "</figcaption></figure>\n";
}

} // namespace

std::string to_contact_sheet(const RenderResults& results, const Path& page) {
    std::error_code unreadable;
    const Path page_folder = weakly_canonical(absolute(page), unreadable).parent_path();
    std::string html =
        format_text("<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>{0}</title>\n"
                    "<meta name=\"viewport\" content=\"width=device-width\">\n<style>\n{1}</style>\n"
                    "<h1>{0}</h1>\n<p class=\"quiet\">{2}</p>\n{3}{4}",
                    heading_of(results), std::string_view(sheet_style, sizeof sheet_style),
                    escape_markup(results.passed_over_note()), sheet_controls, failures_section(results.failures()));
    html += "<h2>Pictures</h2>\n<div class=\"pictures\">\n";
    for (const InputResult& result : results.inputs)
        if (result.is_ok()) html += figure_of(result, page_folder);
    return html.append("</div>\n<script>\n").append(sheet_script, sizeof sheet_script).append("</script>\n</html>\n");
}

} // namespace frameproof
