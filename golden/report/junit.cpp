#include "golden/report/report.h"

#include "renderer/core/format.h"
#include "renderer/core/text.h"

#include <algorithm>

namespace frameproof {
namespace {

std::string junit_case(const RunResults& run, const CaseResult& result) {
    std::string xml = format_text(R"(    <testcase name="{}" classname="{}" time="{:.3f}")", escape_markup(result.name),
                                  escape_markup(run.suite), result.seconds);
    if (result.status == Status::skipped)
        return xml + format_text("><skipped message=\"{}\"/></testcase>\n", escape_markup(join(result.reasons, "; ")));
    if (result.is_ok() && result.warnings.empty()) return xml + "/>\n";
    xml += ">\n";
    if (!result.is_ok())
        xml += format_text("      <{0} type=\"{1}\" message=\"{2}\">{3}</{0}>\n",
                           result.status == Status::error ? "error" : "failure", result.status_name(),
                           escape_markup(result.reasons.empty() ? "" : result.reasons.front()),
                           escape_markup(join(result.reasons, "\n")));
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
        count(Status::error), count(Status::skipped), run.seconds);
    for (const CaseResult& result : run.cases) xml += junit_case(run, result);
    return xml + "  </testsuite>\n";
}

/// A failure that belongs to no case, as a suite of one test.
std::string junit_finding(std::string suite, std::string test, Status status, std::string reason) {
    return junit_suite({.suite = std::move(suite),
                        .cases = {{.name = std::move(test), .status = status, .reasons = {std::move(reason)}}}});
}

} // namespace

std::string to_junit(const Report& report) {
    std::string xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"frameproof\">\n";
    for (const RunResults& run : report.runs()) xml += junit_suite(run);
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
