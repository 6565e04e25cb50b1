#include "golden/run/results.h"

#include "golden/compare/comparison_json.h"
#include "golden/suite/glob.h"
#include "golden/suite/names.h"
#include "renderer/core/format.h"
#include "renderer/core/limits.h"
#include "renderer/core/values.h"
#include "renderer/os/folder_lock.h"

#include <algorithm>
#include <climits>
#include <cmath>

namespace frameproof {
namespace {

constexpr int results_version = 1;

std::vector<std::string> texts_of(const Field& list) {
    std::vector<std::string> texts;
    for (const Field& item : list.items()) texts.push_back(item.text());
    return texts;
}

double round_to_milliseconds(double seconds) {
    return std::round(seconds * 1000) / 1000;
}

Json case_to_json(const std::string& file_name, const CaseResult& result) { // NOLINT(misc-no-recursion)
    Json pictures = Json::Object{};
    for (const Picture picture : result.pictures)
        pictures.set(picture_names[static_cast<size_t>(picture)],
                     to_utf8(picture_path(file_name, picture, result.extension)));
    Json json = Json::Object{{"name", result.name},
                             {"status", result.status_name()},
                             {"exit_code", static_cast<int>(result.exit_code)},
                             {"reasons", texts_to_json(result.reasons)},
                             {"input", result.input},
                             {"tags", texts_to_json(result.tags)},
                             {"tolerance", result.tolerance},
                             {"elsewhere", result.elsewhere},
                             {"seconds", round_to_milliseconds(result.seconds)},
                             {"variant", result.variant},
                             {"approvable", result.approvable},
                             {"metrics", result.metrics},
                             {"images", pictures}};
    if (result.adapter) json.set("adapter", result.adapter->to_json());
    if (result.where) json.set("where", to_json(*result.where));
    if (!result.needs_golden && result.keeps(Picture::candidate)) json.set("needs_golden", false);
    if (result.is_buffer) json.set("buffer", true);
    if (!result.values.empty()) json.set("values", to_json(result.values));
    if (!result.warnings.empty()) json.set("warnings", texts_to_json(result.warnings));
    Json::Array outputs;
    for (const CaseResult& output : result.outputs)
        outputs.push_back(case_to_json(golden_name(result.name, output.name), output));
    if (!outputs.empty()) json.set("outputs", std::move(outputs));
    return json;
}

WrongValue value_from_json(const Field& field) {
    const auto expected = field.find("expected");
    return {static_cast<size_t>(field.at("index").integer(0, INT_MAX)),
            static_cast<size_t>(field.at("channel").integer(0, INT_MAX)), field.at("place").text(),
            expected ? typed_text(*expected) : "", typed_text(field.at("found"))};
}

CaseResult part_from_json(const Field& field) {
    CaseResult result{.name = field.at("name").text(),
                      .status = static_cast<Status>(field.at("status").choice(status_names)),
                      .exit_code = static_cast<ExitCode>(field.at("exit_code").integer(0, 5)),
                      .reasons = texts_of(field.at("reasons")),
                      .input = field.at("input").text(),
                      .tags = texts_of(field.at("tags")),
                      .tolerance = field.at("tolerance").text(),
                      .elsewhere = field.at("elsewhere").boolean(),
                      .seconds = field.at("seconds").number(),
                      .variant = field.at("variant").text(),
                      .approvable = field.at("approvable").boolean(),
                      .metrics = field.at("metrics").json()};
    if (const auto adapter = field.find("adapter")) result.adapter.emplace(*adapter);
    if (const auto where = field.find("where")) result.where = read_region(*where);
    // The stored paths are for other tools. Ours follow from the name, so results cannot point at another file.
    for (size_t i = 0; i < picture_names.size(); ++i)
        if (field.at("images").find(picture_names[i])) result.pictures.push_back(static_cast<Picture>(i));
    if (const auto candidate = field.at("images").find("candidate"))
        for (const std::string_view extension : golden_extensions)
            if (candidate->text().ends_with(extension)) result.extension = extension;
    if (const auto buffer = field.find("buffer")) result.is_buffer = buffer->boolean();
    if (const auto needs = field.find("needs_golden")) result.needs_golden = needs->boolean();
    if (const auto values = field.find("values"))
        for (const Field& value : values->items()) result.values.push_back(value_from_json(value));
    if (const auto warnings = field.find("warnings")) result.warnings = texts_of(*warnings);
    return result;
}

} // namespace

CaseResult CaseResult::from_json(const Field& field) {
    CaseResult result = part_from_json(field);
    if (const auto outputs = field.find("outputs"))
        for (const Field& output : outputs->items()) result.outputs.push_back(part_from_json(output));
    for (const auto& part : result.parts())
        if (part.second == &result || !part.second->pictures.empty())
            blame(field.at("name"), [&] { return file_stem_of(part.first); });
    return result;
}

Json CaseResult::to_json() const {
    return case_to_json(name, *this);
}

std::vector<std::pair<std::string, const CaseResult*>> CaseResult::parts() const {
    std::vector<std::pair<std::string, const CaseResult*>> all{{name, this}};
    for (const CaseResult& output : outputs) all.emplace_back(golden_name(name, output.name), &output);
    return all;
}

std::string CaseResult::variant_to_write(bool per_adapter) const {
    if (!per_adapter) return variant;
    if (adapter) return adapter->variant();
    throw InputError(format_text("--per-adapter: '{}' is a picture from another program, so its adapter is not known "
                                 "and it has only the shared golden",
                                 name));
}

RunResults RunResults::load(const Path& path) {
    std::error_code unreadable;
    const bool is_file = is_regular_file(path, unreadable);
    const Document document = Document::load(is_file ? path : path / results_file);
    const Field root = document.root();
    root.at("version").format_version(results_version);
    const Field shard = root.at("shard");
    const auto count = static_cast<int>(shard.at("count").integer(1, limits::suite_cases));
    RunResults run{.folder = !is_file                 ? path
                             : path.has_parent_path() ? path.parent_path()
                                                      : ".",
                   .suite = root.at("suite").text(),
                   .suite_from_results = root.at("suite_from_results").text(),
                   .shard = {static_cast<int>(shard.at("index").integer(1, count)), count},
                   .selection = shard.at("selection").text(),
                   .seconds = root.at("seconds").number(),
                   .unused_goldens = texts_of(root.at("unused_goldens")),
                   .fail_on_unused = root.at("fail_on_unused").boolean()};
    if (const auto warnings = root.find("warnings")) run.warnings = texts_of(*warnings);
    if (const auto strict = root.find("strict")) run.strict = strict->boolean();
    for (const Field& item : root.at("cases").items()) run.cases.push_back(CaseResult::from_json(item));
    return run;
}

Json RunResults::to_json() const {
    Json counts;
    for (const std::string_view status : status_names)
        counts.set(status, std::ranges::count(cases, status, &CaseResult::status_name));
    Json json =
        Json::Object{{"version", results_version},
                     {"passed", exit_code() == ExitCode::ok},
                     {"suite", suite},
                     {"suite_from_results", suite_from_results},
                     {"shard", Json::Object{{"index", shard.index}, {"count", shard.count}, {"selection", selection}}},
                     {"seconds", round_to_milliseconds(seconds)},
                     {"counts", counts},
                     {"unused_goldens", texts_to_json(unused_goldens)},
                     {"fail_on_unused", fail_on_unused}};
    if (!warnings.empty()) json.set("warnings", texts_to_json(warnings));
    if (strict) json.set("strict", true);
    auto& items = std::get<Json::Array>(json.set("cases", Json::Array{}).value);
    for (const CaseResult& result : cases) items.push_back(result.to_json());
    return json;
}

ExitCode RunResults::exit_code() const {
    ExitCode worst = fails_for_unused() || fails_for_warnings() ? ExitCode::check_failed : ExitCode::ok;
    for (const CaseResult& result : cases) worst = std::max(worst, result.exit_code);
    return worst;
}

Path picture_path(std::string_view name, Picture picture, std::string_view extension) {
    return utf8_path(format_text("images/{}.{}{}", file_stem_of(name), picture_names[static_cast<size_t>(picture)],
                                 picture == Picture::diff ? ".png" : extension));
}

std::shared_ptr<void> lock_results(const Path& folder) {
    std::error_code error;
    const bool is_new = create_directories(folder, error);
    if (error) throw OutputError(to_utf8(folder), format_text("cannot write: {}", error.message()));
    std::shared_ptr<void> lock = os::try_lock_folder(folder);
    if (!lock)
        throw OutputError(to_utf8(folder), "another run is writing its results here; give each run its own --results");
    return {nullptr, [lock = std::move(lock), folder, is_new](void*) mutable {
                lock.reset();
                std::error_code not_empty;
                if (is_new) std::filesystem::remove(folder, not_empty);
            }};
}

void clear_results(const Path& folder, const std::optional<Path>& junit) {
    std::error_code left; // whatever cannot be removed cannot be replaced either, and that is reported
    for (const std::string_view file : {results_file, html_file, markdown_file, junit_file})
        std::filesystem::remove(folder / file, left);
    if (junit && is_regular_file(symlink_status(*junit, left))) std::filesystem::remove(*junit, left);
    for (const std::string_view name : picture_names)
        for (const GlobMatch& file : find_files(folder / "images", format_text("**/*.{}.*", name)))
            if (std::ranges::count(golden_extensions, lower_extension(file.path)) > 0)
                std::filesystem::remove(file.path, left);
}

void clear_passing_results(const Path& folder, const std::optional<Path>& junit) {
    try {
        if (RunResults::load(folder).exit_code() != ExitCode::ok) return;
    } catch (const InputError&) {
        // There are none to approve, but a report may be left.
    }
    clear_results(folder, junit);
}

} // namespace frameproof
