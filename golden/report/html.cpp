#include "golden/report/report.h"

#include "golden/compare/comparison_json.h"
#include "golden/compare/value_differences.h"
#include "golden/report/page_pictures.h"
#include "golden/report/steps_page.h"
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
#include "case.js.inc"
#include "dom.js.inc"
#include "files.js.inc"
#include "picture.js.inc"
#include "viewer.js.inc"
// Last, because it runs the others.
#include "report.js.inc"
};

/// A browser struggles with more, and so do the limits of CI services and mail.
constexpr size_t most_page_bytes = 48'000'000;

using PictureGroups = std::vector<std::vector<PagePicture>>;

/// `data` is report.js's ReportData, but for its pictures. Users' text reaches the script only as JSON with no '<' in
/// it, and the script shows it only as text.
std::string fill_page(const Json& data, const PictureGroups& groups, std::string_view articles) {
    const auto data_element = [](std::string_view id, const Json& json) {
        return format_text("<script type=\"application/json\" id=\"{}\">{}</script>\n", id,
                           replace_all(to_json_text(json, false), "<", "\\u003c"));
    };
    std::string page(page_html, sizeof page_html);
    page.append("<style>\n").append(page_style, sizeof page_style).append("</style>\n");
    page += format_text("<div id=\"benchmarks\">{}</div>\n{}", articles, data_element("data", data));
    const PagePictures pictures(groups, most_page_bytes - std::min(page.size() + sizeof page_script, most_page_bytes));
    page += data_element("pictures", pictures.descriptions);
    page.reserve(page.size() + pictures.elements.size() + 2 * sizeof page_script);
    page.append(pictures.elements).append("<script>\n").append(page_script, sizeof page_script).append("</script>\n");
    return page;
}

Json page_values(const std::vector<WrongValue>& values) {
    Json::Array rows;
    rows.reserve(values.size());
    for (const WrongValue& value : values)
        rows.emplace_back(Json::Array{value.index, value.place, value.expected, value.found});
    return rows;
}

Json page_case(const Report& report, const Report::Entry& entry, PictureGroups& groups) {
    const CaseResult& result = *entry.result;
    Json::Array parts;
    Json::Array approved_files;
    for (const auto& [name, part] : result.parts()) {
        std::vector<PagePicture> pictures;
        for (const Picture kind : part->pictures) {
            const Path file = picture_path(name, kind, part->extension);
            if (!part->is_buffer) pictures.push_back({entry.run->folder, file, kind});
            if (kind == Picture::candidate || (kind == Picture::golden && part->golden_hash.empty()))
                approved_files.emplace_back(to_utf8(file));
        }
        if (part == &result && result.tolerance.empty() && !result.outputs.empty()) continue;
        parts.emplace_back(Json::Object{{"name", part == &result ? "" : part->name},
                                        {"tolerance", part->tolerance},
                                        {"metrics", part->metrics},
                                        {"where", part->where ? to_json(*part->where) : Json()},
                                        {"values", page_values(part->values)},
                                        {"group", groups.size()}});
        groups.push_back(std::move(pictures));
    }
    Json::Array objects;
    objects.reserve(result.explanation.object_ids.size());
    for (const Explanation::Object& object : result.explanation.object_ids)
        objects.emplace_back(Json::Array{object.node, object.material});
    return Json::Object{{"name", result.name},
                        {"run", entry.run - report.runs().data()},
                        {"status", result.status_name()},
                        {"note", status_note(result)},
                        {"reasons", texts_to_json(result.reasons)},
                        {"explanation", texts_to_json(result.explanation.sentences())},
                        {"objects", std::move(objects)},
                        {"warnings", texts_to_json(result.warnings)},
                        {"input", result.input},
                        {"tags", texts_to_json(result.tags)},
                        {"adapter", result.adapter ? result.adapter->name + ", " + result.adapter->driver : ""},
                        {"approves", result.approvable ? std::move(approved_files) : Json()},
                        {"parts", std::move(parts)}};
}

/// The page knows each results folder by the way from its own, which still holds when they are moved together.
Json page_run(const Report& report, const RunResults& run, const Path& page_folder) {
    std::error_code error;
    const Path folder = weakly_canonical(absolute(run.folder), error);
    const Path relative = folder.lexically_proximate(weakly_canonical(absolute(page_folder / "."), error));
    return Json::Object{{"suite", run.suite},
                        {"origin", report.origin_of(run)},
                        {"against", run.against},
                        {"folder", to_utf8(relative)},
                        {"folderName", to_utf8(folder.filename())},
                        {"folderAsNamed", to_utf8(relative_path(run.folder))},
                        {"id", run.id}};
}

/// The first values that the pass changed, or else the first of all.
std::vector<WrongValue> step_values(const Path& file, const std::optional<Path>& before) {
    const auto read = [](const Path& path) { return Operand::decode(read_file(path), to_utf8(path)); };
    const Operand after = read(file);
    std::vector<WrongValue> changed;
    if (before) changed = compare_operands(read(*before), after, {.tolerance = Tolerance::exact()}).wrong_values;
    return changed.empty() ? first_values(after.numbers()) : changed;
}

} // namespace

std::string to_html(const Report& report, const Path& page_folder) {
    Json::Array runs;
    for (const RunResults& run : report.runs()) runs.push_back(page_run(report, run, page_folder));
    PictureGroups groups;
    Json::Array cases;
    for (const Report::Entry& entry : report.entries()) cases.push_back(page_case(report, entry, groups));
    std::vector<std::string> warnings = report.repeats();
    std::ranges::move(report.run_warnings(), std::back_inserter(warnings));
    Json data = Json::Object{{"title", report.title()},
                             {"tally", report.tally()},
                             {"verdicts", report.verdicts()},
                             {"passed", report.tests_passed()},
                             {"missingShards", texts_to_json(report.missing_shards())},
                             {"warnings", texts_to_json(warnings)},
                             {"unusedGoldens", texts_to_json(report.unused_goldens())},
                             {"runs", std::move(runs)}};
    data.set("cases", std::move(cases));
    const bench::Overview& benchmarks = report.benchmarks();
    if (benchmarks.empty()) return fill_page(data, groups, "");
    data.set("benchmarks", Json::Object{{"tally", benchmarks.tally()}, {"passed", benchmarks.passed()}});
    return fill_page(data, groups, benchmarks.html());
}

std::string steps_page(std::string_view title, const Path& folder, std::span<const PageStep> steps) {
    PictureGroups groups(steps.size());
    Json::Array entries;
    for (size_t index = 0; index < steps.size(); ++index) {
        const PageStep& step = steps[index];
        Json entry = Json::Object{{"pass", step.pass},     {"resource", step.resource},  {"mip", step.mip},
                                  {"format", step.format}, {"file", to_utf8(step.file)}, {"previous", step.previous}};
        const auto before = step.previous < 0 ? std::nullopt : std::optional(folder / steps[step.previous].file);
        if (step.is_buffer)
            entry.set("values", page_values(step_values(folder / step.file, before)));
        else
            groups[index].push_back({folder, step.file});
        entries.push_back(std::move(entry));
    }
    return fill_page(Json::Object{{"title", title}, {"steps", std::move(entries)}}, groups, "");
}

} // namespace frameproof
