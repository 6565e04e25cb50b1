#include "renderer/core/document.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/core/trailing_commas.h"
#include "renderer/core/utf8.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

namespace frameproof {
namespace {

std::string_view kind_name(const Json& json) {
    constexpr std::array names{"null", "true or false", "a number", "text", "a list", "an object"};
    return names.at(json.value.index());
}

/// The JSON path from `from` down to `target`, such as ".nodes[2].mesh".
std::optional<std::string> json_path_to(const Json& from, const Json* target) {
    if (&from == target) return "";
    if (const auto* items = std::get_if<Json::Array>(&from.value))
        for (const Json& item : *items)
            if (const auto rest = json_path_to(item, target))
                return format_text("[{}]{}", &item - items->data(), *rest);
    if (const auto* members = std::get_if<Json::Object>(&from.value))
        for (const auto& [key, member] : *members)
            if (const auto rest = json_path_to(member, target)) return format_text(".{}{}", key, *rest);
    return std::nullopt;
}

} // namespace

Document Document::load(const Path& path, const FileReader& files) {
    return {path, parse_json(without_trailing_commas(read_text(path, files)), to_utf8(path)), files};
}

Field Document::root() const {
    return {*this, json};
}

std::string Field::where() const {
    std::string place = to_utf8(document_->path);
    if (json_->place.line > 0) place += format_text(":{}:{}", json_->place.line, json_->place.column);
    const std::string json_path = json_path_to(document_->json, json_).value_or("");
    return json_path.empty() ? place
                             : format_text("{}: {}", place, json_path.substr(json_path.starts_with('.') ? 1 : 0));
}

void Field::fail(std::string_view cause) const {
    throw InputError(where(), cause);
}

template <class T>
const T& Field::expect() const {
    if (is<std::monostate>() && document_->nulls_are_faults)
        throw InputError(
            Policy().judge(DiagnosticKind::guess, where(),
                           format_text("expected {}, found null; --lenient ignores the key", kind_name(T{}))));
    if (!is<T>()) fail(format_text("expected {}, found {}", kind_name(T{}), kind_name(*json_)));
    return std::get<T>(json_->value);
}

bool Field::boolean() const {
    return expect<bool>();
}

double Field::number() const {
    return expect<double>();
}

double Field::number(double least, double most) const {
    const double value = number();
    if (value < least || value > most) fail(format_text("{} is outside the range {} to {}", value, least, most));
    return value;
}

int64_t Field::integer(int64_t least, int64_t most) const {
    constexpr double largest_exact = 0x1p53;
    const double value = number(std::max(static_cast<double>(least), -largest_exact),
                                std::min(static_cast<double>(most), largest_exact));
    if (value != std::trunc(value)) fail(format_text("expected a whole number, found {}", value));
    return static_cast<int64_t>(value);
}

const std::string& Field::text() const {
    return expect<std::string>();
}

size_t Field::choice(std::span<const std::string_view> names) const {
    const auto found = std::find(names.begin(), names.end(), text());
    if (found == names.end()) fail(format_text("unknown value '{}'{}", text(), suggest(text(), names)));
    return static_cast<size_t>(found - names.begin());
}

Path Field::path() const {
    if (text().empty()) fail("expected a file name, found empty text");
    return FileReader::resolve(document_->path, text());
}

std::vector<Field> Field::items() const {
    std::vector<Field> fields;
    fields.reserve(expect<Json::Array>().size());
    for (const Json& item : expect<Json::Array>()) fields.emplace_back(*document_, item);
    return fields;
}

std::vector<std::pair<std::string_view, Field>> Field::members() const {
    std::vector<std::pair<std::string_view, Field>> fields;
    for (const auto& [key, member] : expect<Json::Object>()) fields.emplace_back(key, Field(*document_, member));
    return fields;
}

std::optional<Field> Field::find(std::string_view key) const {
    expect<Json::Object>();
    const Json* member = json_->find(key);
    return member ? std::optional(Field(*document_, *member)) : std::nullopt;
}

Field Field::at(std::string_view key) const {
    const auto member = find(key);
    if (!member) fail(format_text("'{}' is missing", key));
    return *member;
}

void Field::allow_only(std::span<const std::string_view> keys) const {
    std::set<std::string_view> seen;
    for (const auto& [key, member] : members()) {
        if (std::find(keys.begin(), keys.end(), key) == keys.end())
            member.fail(format_text("unknown key '{}'{}", key, suggest(key, keys)));
        if (!seen.insert(key).second) member.fail(format_text("'{}' is given twice", key));
    }
}

int Field::format_version(int newest) const {
    const int64_t found = integer(1, INT32_MAX);
    if (found > newest)
        fail(format_text("format version {} is newer than this frameproof reads ({}); upgrade frameproof", found,
                         newest));
    return static_cast<int>(found);
}

AdapterInfo read_adapter(const Field& object) {
    constexpr std::array<std::string_view, 2> kinds{"hardware", "software"};
    AdapterInfo adapter{object.at("name").text(), object.at("driver").text(),
                        static_cast<AdapterInfo::Kind>(object.at("kind").choice(kinds)),
                        static_cast<uint32_t>(object.at("vendor_id").integer(0, UINT32_MAX))};
    if (const auto text = object.find("runtime")) adapter.runtime = text->text();
    if (const auto text = object.find("compiler")) adapter.compiler = text->text();
    return adapter;
}

Json findings_to_json(std::span<const Diagnostic> findings) {
    Json::Array list;
    for (const auto& [kind, place, cause, code] : findings)
        list.emplace_back(Json::Object{
            {"kind", name_of(kind)}, {"place", place}, {"cause", cause}, {"exit_code", static_cast<int>(code)}});
    return list;
}

std::vector<Diagnostic> read_findings(const Field& list) {
    std::vector<Diagnostic> findings;
    for (const Field& item : list.items())
        findings.push_back({static_cast<DiagnosticKind>(item.at("kind").choice(diagnostic_kind_names())),
                            item.at("place").text(), item.at("cause").text(),
                            static_cast<ExitCode>(item.at("exit_code").integer(0, 5))});
    return findings;
}

std::vector<std::string> warning_texts(std::span<const Diagnostic> findings) {
    std::vector<std::string> texts;
    for (const Diagnostic& finding : findings)
        if (!finding.fails()) texts.push_back(finding.text());
    return texts;
}

} // namespace frameproof
