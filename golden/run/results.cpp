#include "golden/run/results.h"

#include "golden/compare/comparison_json.h"
#include "golden/suite/names.h"
#include "renderer/core/format.h"
#include "renderer/core/limits.h"
#include "renderer/core/text.h"
#include "renderer/core/values.h"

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
    if (!result.findings.empty()) json.set("findings", findings_to_json(result.findings));
    if (!result.golden_hash.empty()) json.set("golden_hash", result.golden_hash);
    if (!result.candidate_hash.empty()) json.set("candidate_hash", result.candidate_hash);
    if (result.tries > 1) json.set("tries", result.tries);
    if (!result.known_failure.empty()) json.set("known_failure", result.known_failure);
    result.explanation.to_json(json);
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
    if (const auto findings = field.find("findings")) result.findings = read_findings(*findings);
    if (const auto hash = field.find("golden_hash")) result.golden_hash = hash->text();
    if (const auto hash = field.find("candidate_hash")) result.candidate_hash = hash->text();
    return result;
}

} // namespace

std::optional<AdapterRecord> adapter_of(const Case& item) {
    const Document record{{}, item.adapter};
    return record.json.find("name") ? std::optional<AdapterRecord>(record.root()) : std::nullopt;
}

CaseResult CaseResult::of(const Case& item) {
    CaseResult result{
        .name = item.name, .input = to_utf8(relative_path(item.input)), .tags = item.tags, .adapter = adapter_of(item)};
    for (const Path& file : item.test_files) result.explanation.inputs.push_back(to_utf8(relative_path(file)));
    return result;
}

CaseResult CaseResult::from_json(const Field& field) {
    CaseResult result = part_from_json(field);
    result.explanation = Explanation::from_json(field);
    if (const auto tries = field.find("tries")) result.tries = static_cast<int>(tries->integer(1, INT_MAX));
    if (const auto reason = field.find("known_failure")) result.known_failure = reason->text();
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

void CaseResult::fail(const std::vector<std::string>& why, ExitCode code) {
    reasons.insert(reasons.begin(), why.begin(), why.end());
    status = std::min(status, code == ExitCode::check_failed ? Status::failed : Status::error);
    exit_code = std::max(exit_code, code);
}

void CaseResult::add_diagnostics(const std::vector<Diagnostic>& diagnostics) {
    findings = findings_of(diagnostics);
    warnings = warning_texts(findings);
    std::vector<std::string> why;
    for (const Diagnostic& diagnostic : diagnostics)
        if (diagnostic.fails())
            why.insert(diagnostic.code > ExitCode::check_failed ? why.begin() : why.end(), diagnostic.text());
    if (!why.empty()) fail(why, exit_code_of(diagnostics));
}

std::vector<std::pair<std::string, const CaseResult*>> CaseResult::parts() const {
    std::vector<std::pair<std::string, const CaseResult*>> all{{name, this}};
    for (const CaseResult& output : outputs) all.emplace_back(golden_name(name, output.name), &output);
    return all;
}

std::string CaseResult::variant_to_write(bool per_adapter) const {
    if (!per_adapter) return variant;
    if (adapter) return adapter->variant();
    throw InputError(
        format_text("--per-adapter: '{}' is a picture from another program that did not record its adapter, "
                    "so it has only the shared golden",
                    name));
}

RunResults RunResults::load(const Path& path) {
    std::error_code unreadable;
    const bool is_file = is_regular_file(path, unreadable);
    if (is_file && lower_extension(path) == ".html")
        throw InputError(to_utf8(path), "this is a report; give the results folder");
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
    if (const auto id = root.find("run")) run.id = id->text();
    if (const auto hash = root.find("suite_hash")) run.suite_hash = hash->text();
    if (const auto base = root.find("against")) run.against = base->text();
    if (const auto strict = root.find("strict")) run.strict = strict->boolean();
    if (const auto findings = root.find("findings")) {
        run.findings = read_findings(*findings);
    } else { // version 1.1 kept only texts, and the flags that made them fail
        const auto code = [](bool fails) { return fails ? ExitCode::check_failed : ExitCode::ok; };
        if (const auto warnings = root.find("warnings"))
            for (const std::string& text : texts_of(*warnings))
                run.findings.push_back({DiagnosticKind::unchecked, "", text, code(run.strict)});
        if (run.fail_on_unused && !run.unused_goldens.empty())
            run.findings.push_back(
                {DiagnosticKind::unused, "", "no case uses " + join(run.unused_goldens, ", "), code(true)});
    }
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
    if (!id.empty()) json.set("run", id);
    if (!suite_hash.empty()) json.set("suite_hash", suite_hash);
    if (!against.empty()) json.set("against", against);
    if (!warnings().empty()) json.set("warnings", texts_to_json(warnings()));
    if (!findings.empty()) json.set("findings", findings_to_json(findings));
    if (strict) json.set("strict", true);
    auto& items = std::get<Json::Array>(json.set("cases", Json::Array{}).value);
    for (const CaseResult& result : cases) items.push_back(result.to_json());
    return json;
}

std::vector<std::string> RunResults::warnings() const {
    std::vector<std::string> texts;
    for (const Diagnostic& finding : findings)
        if (finding.kind != DiagnosticKind::unused) texts.push_back(finding.text());
    return texts;
}

ExitCode RunResults::exit_code() const {
    ExitCode worst = exit_code_of(findings);
    for (const CaseResult& result : cases) worst = std::max(worst, result.exit_code);
    return worst;
}

Path picture_path(std::string_view name, Picture picture, std::string_view extension) {
    return utf8_path(format_text("images/{}.{}{}", file_stem_of(name), picture_names[static_cast<size_t>(picture)],
                                 picture >= Picture::diff ? ".png" : extension));
}

} // namespace frameproof
