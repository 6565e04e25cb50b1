#include "renderer/batch/results.h"

#include "renderer/core/document.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"

#include <algorithm>
#include <cctype>
#include <functional>

namespace frameproof {
namespace {

/// With "N" for each number, and dots for what is quoted.
std::string without_particulars(std::string_view cause) {
    const auto is_word = [](char letter) { return std::isalnum(static_cast<unsigned char>(letter)) || letter == '_'; };
    std::string text;
    for (size_t at = 0; at < cause.size(); ++at) {
        const bool starts_word = at == 0 || !is_word(cause[at - 1]);
        const size_t quote_end = starts_word && cause[at] == '\'' ? cause.find('\'', at + 1) : std::string_view::npos;
        if (quote_end != std::string_view::npos) {
            text += "'...'";
            at = quote_end;
        } else if (starts_word && std::isdigit(static_cast<unsigned char>(cause[at]))) {
            text += 'N';
            at = cause.find_last_of("0123456789", cause.find_first_not_of("0123456789.", at));
        } else {
            text += cause[at];
        }
    }
    return text;
}

} // namespace

ExitCode RenderResults::exit_code() const {
    ExitCode highest = ExitCode::ok;
    for (const InputResult& result : inputs) highest = std::max(highest, result.error.code);
    return highest;
}

std::vector<FailureGroup> RenderResults::failures() const {
    std::map<std::string, FailureGroup> by_pattern;
    for (const InputResult& result : inputs) {
        if (result.is_ok()) continue;
        const std::string_view cause = std::string_view(result.error.cause).substr(0, result.error.cause.find('\n'));
        auto& [pattern, group] = *by_pattern.try_emplace(without_particulars(cause)).first;
        group.cause = group.inputs.empty() || group.cause == cause ? std::string(cause) : pattern;
        group.inputs.push_back(&result);
    }
    std::vector<FailureGroup> groups;
    groups.reserve(by_pattern.size());
    for (auto& entry : by_pattern) groups.push_back(std::move(entry.second));
    std::ranges::stable_sort(groups, std::greater(), [](const FailureGroup& group) { return group.inputs.size(); });
    return groups;
}

std::string RenderResults::tally() const {
    const auto skipped = std::ranges::count_if(inputs, &InputResult::skipped);
    const auto ok = std::ranges::count_if(inputs, &InputResult::is_ok);
    std::string text =
        format_text("{} input{}: {} rendered", inputs.size(), inputs.size() == 1 ? "" : "s", ok - skipped);
    if (skipped > 0) text += format_text(", {} up to date", skipped);
    if (ok < std::ssize(inputs)) text += format_text(", {} failed", std::ssize(inputs) - ok);
    return text;
}

std::string RenderResults::passed_over_note() const {
    constexpr size_t longest_list = 12;
    std::vector<std::pair<std::string, size_t>> kinds(passed_over.begin(), passed_over.end());
    std::ranges::stable_sort(kinds, std::greater(), &std::pair<std::string, size_t>::second);
    std::vector<std::string> parts;
    size_t others = 0;
    for (const auto& [extension, count] : kinds) {
        if (parts.size() < longest_list && !extension.empty())
            parts.push_back(format_text("{} {}", count, extension));
        else
            others += count;
    }
    if (others > 0) parts.push_back(format_text("{} other", others));
    return parts.empty() ? "" : "passed over, as not of a model format that frameproof reads: " + join(parts, ", ");
}

std::string RenderResults::to_text() const {
    std::string text = tally();
    for (const FailureGroup& group : failures()) text += format_text("\n{:>6}  {}", group.inputs.size(), group.cause);
    return passed_over.empty() ? text : text + '\n' + passed_over_note();
}

Json RenderResults::to_json() const {
    Json::Array entries;
    for (const InputResult& result : inputs)
        entries.emplace_back(Json::Object{{"file", result.input.file},
                                          {"status", result.is_ok() ? "ok" : "error"},
                                          {"exit_code", static_cast<int>(result.error.code)},
                                          {"skipped", result.skipped},
                                          {"outputs", Json::Array(result.outputs.begin(), result.outputs.end())},
                                          {"warnings", texts_to_json(warning_texts(result.findings))},
                                          {"findings", findings_to_json(result.findings)},
                                          {"error", result.is_ok() ? Json() : Json(result.error.text())}});
    Json::Array causes;
    for (const FailureGroup& group : failures()) {
        Json::Array files;
        for (const InputResult* result : group.inputs) files.emplace_back(result->input.file);
        causes.emplace_back(Json::Object{{"cause", group.cause}, {"files", std::move(files)}});
    }
    Json json = Json::Object{{"version", 1}};
    json.set("inputs", std::move(entries));
    json.set("causes", std::move(causes));
    json.set("passed_over", Json::Object(passed_over.begin(), passed_over.end()));
    return json;
}

} // namespace frameproof
