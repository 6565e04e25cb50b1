#include "golden/report/report.h"

#include "golden/compare/comparison_json.h"
#include "golden/report/page_pictures.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"

namespace frameproof {
namespace {

constexpr char page_html[] = {
#include "report.html.inc"
};
constexpr char page_style[] = {
#include "report.css.inc"
};
constexpr char page_script[] = {
#include "approve.js.inc"
#include "dom.js.inc"
#include "files.js.inc"
#include "picture.js.inc"
#include "viewer.js.inc"
// Last, because it runs the others.
#include "report.js.inc"
};

/// A browser struggles with more, and so do the limits of CI services and mail.
constexpr size_t most_page_bytes = 48'000'000;

Json page_part(const CaseResult& part, std::string_view name, const PagePictures* pictures) {
    Json::Array values;
    for (const WrongValue& value : part.values)
        values.emplace_back(Json::Array{value.index, value.place, value.expected, value.found});
    return Json::Object{{"name", name},
                        {"status", part.status_name()},
                        {"tolerance", part.tolerance},
                        {"metrics", part.metrics},
                        {"where", part.where ? to_json(*part.where) : Json()},
                        {"values", std::move(values)},
                        {"pictures", pictures ? pictures->describe(part) : Json()}};
}

Json page_case(const Report& report, const Report::Entry& entry, const PagePictures* pictures) {
    const CaseResult& result = *entry.result;
    Json::Array parts;
    if (!result.tolerance.empty() || result.outputs.empty()) parts.push_back(page_part(result, "", pictures));
    for (const CaseResult& output : result.outputs) parts.push_back(page_part(output, output.name, pictures));
    return Json::Object{{"name", result.name},
                        {"run", entry.run - report.runs().data()},
                        {"status", result.status_name()},
                        {"reasons", texts_to_json(result.reasons)},
                        {"warnings", texts_to_json(result.warnings)},
                        {"input", result.input},
                        {"tags", texts_to_json(result.tags)},
                        {"adapter", result.adapter ? result.adapter->name + ", " + result.adapter->driver : ""},
                        {"approvable", result.approvable},
                        {"parts", std::move(parts)}};
}

/// The page knows each results folder by the way from its own, which still holds when they are moved together.
Json page_run(const Report& report, const RunResults& run, const Path& page_folder) {
    std::error_code error;
    const Path folder = weakly_canonical(absolute(run.folder), error);
    const Path relative = folder.lexically_proximate(weakly_canonical(absolute(page_folder / "."), error));
    return Json::Object{{"suite", run.suite},
                        {"origin", report.origin_of(run)},
                        {"folder", to_utf8(relative)},
                        {"folderName", to_utf8(folder.filename())},
                        {"id", run.id}};
}

/// Users' text reaches the page only as JSON with no '<' in it, and the script shows it only as text.
std::string page_data(const Report& report, const Path& page_folder, const PagePictures* pictures) {
    Json::Array runs;
    for (const RunResults& run : report.runs()) runs.push_back(page_run(report, run, page_folder));
    Json::Array cases;
    for (const Report::Entry& entry : report.entries()) cases.push_back(page_case(report, entry, pictures));
    Json data = Json::Object{{"title", report.title()},
                             {"tally", report.tally()},
                             {"missingShards", texts_to_json(report.missing_shards())},
                             {"warnings", texts_to_json(report.run_warnings())},
                             {"unusedGoldens", texts_to_json(report.unused_goldens())},
                             {"runs", std::move(runs)}};
    data.set("cases", std::move(cases));
    return replace_all(to_json_text(data, false), "<", "\\u003c");
}

} // namespace

std::string to_html(const Report& report, const Path& page_folder) {
    const size_t fixed =
        sizeof page_html + sizeof page_style + sizeof page_script + page_data(report, page_folder, nullptr).size();
    const PagePictures pictures(report, most_page_bytes - std::min(fixed, most_page_bytes));

    std::string page(page_html, sizeof page_html);
    page.reserve(2 * fixed + pictures.elements.size());
    page.append("<style>\n").append(page_style, sizeof page_style).append("</style>\n");
    page += format_text("<script type=\"application/json\" id=\"data\">{}</script>\n",
                        page_data(report, page_folder, &pictures));
    page.append(pictures.elements).append("<script>\n").append(page_script, sizeof page_script).append("</script>\n");
    return page;
}

} // namespace frameproof
