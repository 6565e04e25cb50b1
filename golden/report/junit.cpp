#include "golden/report/report.h"

#include "renderer/core/format.h"
#include "renderer/core/text.h"

#include <algorithm>

namespace frameproof {
namespace {

/// From a line of its reasons that starts "FILE:LINE:", so that CI services can mark that place.
std::string junit_place(const CaseResult& result) {
    const std::string reasons = join(result.reasons, "\n");
    for (const std::string_view line : split(reasons, '\n')) {
        const size_t colon = line.find(':', 2); // after any drive's letter
        if (colon == std::string_view::npos || line.find('.') > colon) continue;
        if (const size_t end = line.find_first_not_of("0123456789", colon + 1);
            end > colon + 1 && end < line.size() && line[end] == ':')
            return format_text(R"( file="{}" line="{}")", escape_markup(line.substr(0, colon)),
                               line.substr(colon + 1, end - colon - 1));
    }
    return "";
}

/// A flaky case is written as Maven's Surefire writes one, and a known failure as pytest does.
std::string junit_verdict(const CaseResult& result) {
    if (result.status == Status::passed || result.status == Status::updated) return "";
    std::vector<std::string> lines = result.reasons;
    if (const std::string note = status_note(result); !note.empty())
        lines.insert(result.is_ok() ? lines.begin() : lines.end(), note);
    std::ranges::move(result.explanation.sentences(), std::back_inserter(lines));
    const std::string why = join(lines, "\n");
    const std::string message = escape_markup(why.substr(0, why.find('\n')));
    if (result.status == Status::flaky)
        return format_text(
            "      <flakyFailure type=\"flaky\" message=\"{}\"><stackTrace>{}</stackTrace></flakyFailure>\n", message,
            escape_markup(why));
    return format_text("      <{0} type=\"{1}\" message=\"{2}\">{3}</{0}>\n",
                       result.is_ok()                   ? "skipped"
                       : result.status == Status::error ? "error"
                                                        : "failure",
                       result.status_name(), message, escape_markup(why));
}

std::string junit_case(const RunResults& run, const CaseResult& result) {
    std::string xml = format_text(R"(    <testcase name="{}" classname="{}" time="{:.3f}")", escape_markup(result.name),
                                  escape_markup(run.suite), result.seconds);
    if (result.status == Status::skipped)
        return xml + format_text("><skipped message=\"{}\"/></testcase>\n", escape_markup(join(result.reasons, "; ")));
    const std::string verdict = junit_verdict(result);
    if (verdict.empty() && result.warnings.empty()) return xml + "/>\n";
    xml += junit_place(result) + ">\n" + verdict;
    // GitLab and Jenkins show files that are named this way beside the failure, and GitLab only the first.
    std::string attachments;
    for (const Picture picture : {Picture::diff, Picture::candidate, Picture::golden})
        for (const auto& [name, part] : result.parts())
            if (part->keeps(picture))
                attachments +=
                    format_text("[[ATTACHMENT|{}]]\n",
                                to_utf8(relative_path(run.folder) / picture_path(name, picture, part->extension)));
    if (!attachments.empty()) xml += format_text("      <system-out>{}</system-out>\n", escape_markup(attachments));
    if (!result.warnings.empty())
        xml += format_text("      <system-err>warning: {}</system-err>\n",
                           escape_markup(join(result.warnings, "\nwarning: ")));
    return xml + "    </testcase>\n";
}

std::string junit_suite(const RunResults& run) {
    const auto count = [&](Status status) { return std::ranges::count(run.cases, status, &CaseResult::status); };
    const std::string shard = run.shard.count > 1 ? format_text(" {}/{}", run.shard.index, run.shard.count) : "";
    std::string xml = format_text(
        "  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\" skipped=\"{}\" time=\"{:.3f}\">\n",
        escape_markup(run.suite + shard), run.cases.size(), count(Status::failed) + count(Status::missing),
        count(Status::error), count(Status::skipped) + count(Status::known), run.seconds);
    for (const CaseResult& result : run.cases) xml += junit_case(run, result);
    return xml + "  </testsuite>\n";
}

/// A failure that belongs to no case, as a suite of one test.
std::string junit_finding(std::string suite, std::string test, Status status, std::string reason) {
    return junit_suite({.suite = std::move(suite),
                        .cases = {{.name = std::move(test), .status = status, .reasons = {std::move(reason)}}}});
}

std::string junit_benchmarks(const bench::Overview& benchmarks) {
    RunResults run{.suite = "benchmarks"};
    for (const bench::Overview::Row& row : benchmarks.rows()) {
        CaseResult& result =
            run.cases.emplace_back(CaseResult{.name = row.name, .status = row.fails ? Status::failed : Status::passed});
        if (row.status != bench::Overview::Status::faster || row.fails)
            (row.fails ? result.reasons : result.warnings) = row.reasons;
    }
    return junit_suite(run);
}

} // namespace

std::string to_junit(const Report& report) {
    std::string xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"frameproof\">\n";
    for (const RunResults& run : report.runs()) xml += junit_suite(run);
    if (!report.benchmarks().empty()) xml += junit_benchmarks(report.benchmarks());
    for (const std::string& sentence : report.missing_shards())
        xml += junit_finding("shards", "every shard ran", Status::error, sentence);
    std::set<std::string> reported;
    for (const RunResults& run : report.runs())
        for (const Diagnostic& finding : run.findings)
            if (finding.fails() && reported.insert(finding.text()).second)
                xml += junit_finding(run.suite, format_text("nothing is {}", name_of(finding.kind)), Status::failed,
                                     finding.text());
    return xml + "</testsuites>\n";
}

} // namespace frameproof
