#include "golden/report/report.h"

#include "renderer/core/format.h"
#include "renderer/core/text.h"

#include <algorithm>

namespace frameproof {
namespace {

std::string junit_case(const RunResults& run, const CaseResult& result) {
    std::string xml = format_text(R"(    <testcase name="{}" classname="{}" time="{:.3f}")", escape_markup(result.name),
                                  escape_markup(run.suite), result.seconds);
    if (result.is_ok()) return xml + "/>\n";
    xml += format_text(">\n      <{0} type=\"{1}\" message=\"{2}\">{3}</{0}>\n",
                       result.status == Status::error ? "error" : "failure", result.status_name(),
                       escape_markup(result.reasons.empty() ? "" : result.reasons.front()),
                       escape_markup(join(result.reasons, "\n")));
    // GitLab and Jenkins show files that are named this way beside the failure.
    std::string attachments;
    for (const Picture picture : result.pictures)
        attachments += format_text("[[ATTACHMENT|{}]]\n", to_utf8(run.folder / picture_path(result.name, picture)));
    if (!attachments.empty()) xml += format_text("      <system-out>{}</system-out>\n", escape_markup(attachments));
    return xml + "    </testcase>\n";
}

std::string junit_suite(std::string_view name, size_t tests, ptrdiff_t failures, ptrdiff_t errors, double seconds,
                        std::string_view cases) {
    return format_text("  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\" time=\"{:.3f}\">\n"
                       "{}  </testsuite>\n",
                       escape_markup(name), tests, failures, errors, seconds, cases);
}

} // namespace

std::string to_junit(const Report& report) {
    std::string xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"frameproof\">\n";
    for (const RunResults& run : report.runs()) {
        const auto count = [&](Status status) { return std::ranges::count(run.cases, status, &CaseResult::status); };
        std::string cases;
        for (const CaseResult& result : run.cases) cases += junit_case(run, result);
        const std::string shard = run.shard.count > 1 ? format_text(" {}/{}", run.shard.index, run.shard.count) : "";
        xml += junit_suite(run.suite + shard, run.cases.size(), count(Status::failed) + count(Status::missing),
                           count(Status::error), run.seconds, cases);
    }
    for (const std::string& sentence : report.missing_shards())
        xml += junit_suite("shards", 1, 0, 1, 0,
                           format_text("    <testcase name=\"every shard ran\" classname=\"shards\">"
                                       "<error message=\"{}\"/></testcase>\n",
                                       escape_markup(sentence)));
    return xml + "</testsuites>\n";
}

} // namespace frameproof
