#include "golden/report/report.h"

#include "golden/compare/comparison_json.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/platform/system.h"

namespace frameproof {
namespace {

constexpr char page_html[] = {
#include "report.html.inc"
};
constexpr char page_style[] = {
#include "report.css.inc"
};
constexpr char page_script[] = {
#include "png.js.inc"
#include "viewer.js.inc"
// Last, because it runs the others.
#include "report.js.inc"
};

/// Beyond this a browser struggles to open the page, and later cases go without their pictures.
constexpr size_t page_picture_bytes = size_t{200} << 20;

std::string to_base64(std::string_view bytes) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text;
    text.reserve((bytes.size() + 2) / 3 * 4);
    for (size_t at = 0; at < bytes.size(); at += 3) {
        const std::string_view group = bytes.substr(at, 3);
        uint32_t bits = 0;
        for (size_t i = 0; i < 3; ++i) bits = bits << 8 | (i < group.size() ? static_cast<uint8_t>(group[i]) : 0U);
        for (size_t i = 0; i < 4; ++i) text += i <= group.size() ? digits[bits >> (18 - 6 * i) & 63] : '=';
    }
    return text;
}

/// Gathers the pictures as elements of their own, which the script reads only when it shows them.
class PagePictures {
public:
    /// The ids of the case's elements, by the kind of picture.
    Json add(const RunResults& run, const CaseResult& result) {
        Json ids = Json::Object{};
        if (result.pictures.empty() || elements.size() > page_picture_bytes) return ids;
        const FileReader folder(run.folder);
        for (const Picture picture : result.pictures) {
            const std::string id = format_text("picture-{}", count_++);
            elements += format_text("<script type=\"text/plain\" id=\"{}\">{}</script>\n", id,
                                    to_base64(folder.read(run.folder / picture_path(result.name, picture))));
            ids.set(picture_names[static_cast<size_t>(picture)], id);
        }
        return ids;
    }

    std::string elements;

private:
    size_t count_ = 0;
};

Json page_case(const RunResults& run, const CaseResult& result, PagePictures& pictures) {
    Json::Array reasons(result.reasons.begin(), result.reasons.end());
    const Json ids = pictures.add(run, result);
    if (!result.pictures.empty() && !ids.find("candidate"))
        reasons.emplace_back(format_text("this page is full; the pictures are in {}", to_utf8(run.folder / "images")));
    const std::string argument = (result.name.starts_with('-') ? " -- " : " ") + platform::shell_quote(result.name);
    return Json::Object{{"name", result.name},
                        {"status", result.status_name()},
                        {"reasons", std::move(reasons)},
                        {"input", result.input},
                        {"tags", Json::Array(result.tags.begin(), result.tags.end())},
                        {"tolerance", result.tolerance},
                        {"adapter", result.adapter ? result.adapter->name + ", " + result.adapter->driver : ""},
                        {"metrics", result.metrics},
                        {"where", result.where ? to_json(*result.where) : Json()},
                        {"pictures", ids},
                        {"approve", result.approvable ? approve_hint(run) + argument : ""}};
}

} // namespace

std::string to_html(const Report& report) {
    PagePictures pictures;
    Json::Array cases;
    for (const auto& [run, result] : report.entries()) cases.push_back(page_case(*run, *result, pictures));
    Json::Array commands;
    for (const RunResults& run : report.runs())
        if (std::string command = approve_hint(run); !command.empty()) commands.emplace_back(std::move(command));
    const std::vector<std::string> missing = report.missing_shards();
    const std::vector<std::string> unused = report.unused_goldens();
    Json data = Json::Object{{"title", report.title()},
                             {"tally", report.tally()},
                             {"missingShards", Json::Array(missing.begin(), missing.end())},
                             {"unusedGoldens", Json::Array(unused.begin(), unused.end())},
                             {"approve", std::move(commands)}};
    data.set("cases", std::move(cases));

    // Users' text reaches the page only as JSON with no '<' in it, and the script shows it only as text.
    std::string page(page_html, sizeof page_html);
    page.append("<style>\n").append(page_style, sizeof page_style).append("</style>\n");
    page += format_text("<script type=\"application/json\" id=\"data\">{}</script>\n",
                        replace_all(to_json_text(data, false), "<", "\\u003c"));
    return page.append(pictures.elements).append("<script>\n").append(page_script, sizeof page_script) + "</script>\n";
}

} // namespace frameproof
