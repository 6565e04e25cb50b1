#include "renderer/load/container/assignment.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/load/container/components/registry.h"
#include "renderer/load/container/wiring/container.h"

#include <algorithm>

namespace frameproof {
namespace {

using Form = Syntax::Form;

/// The places in parsed text are not those of the scene file.
void forget_places(Json& json) {
    json.place = {};
    if (auto* items = std::get_if<Json::Array>(&json.value))
        for (Json& item : *items) forget_places(item);
    if (auto* members = std::get_if<Json::Object>(&json.value))
        for (auto& [key, member] : *members) forget_places(member);
}

std::vector<std::string_view> words_of(std::string_view text) {
    std::vector<std::string_view> words;
    while (!text.empty()) {
        const size_t end = std::min(text.find_first_of(", \t\r\n"), text.size());
        if (end > 0) words.push_back(text.substr(0, end));
        text.remove_prefix(std::min(end + 1, text.size()));
    }
    return words;
}

Json literal_from_text(std::string_view text) {
    if (to_lower(text) == "true" || to_lower(text) == "false") return to_lower(text) == "true";
    Json::Array numbers;
    for (const std::string_view word : words_of(text)) {
        const std::optional<double> number = parse_number(word);
        if (!number) return text;
        numbers.emplace_back(*number);
    }
    if (numbers.empty()) return text;
    return numbers.size() == 1 ? numbers.front() : Json(numbers);
}

Json& member_of(Json& object, std::string_view key) {
    if (auto* members = std::get_if<Json::Object>(&object.value))
        for (auto& [name, member] : *members)
            if (name == key) return member;
    return object.set(key, {});
}

PropertySlot find_member(Json& object, const std::vector<Declaration>& declarations, std::string_view path) {
    const std::string_view name = path.substr(0, path.find('.'));
    const auto declared = std::ranges::find(declarations, name, &Declaration::name);
    if (declared == declarations.end()) {
        std::vector<std::string_view> names;
        names.reserve(declarations.size());
        for (const Declaration& declaration : declarations) names.push_back(declaration.name);
        throw InputError(format_text("unknown property '{}'{}", name, suggest(name, names)));
    }
    const Syntax& syntax = declared->syntax;
    Json& member = member_of(object, name);
    if (name == path) return {&member, syntax};

    const std::string_view rest = path.substr(name.size() + 1);
    if (syntax.form == Form::map) return {&member_of(member, rest), syntax.item.front()};
    if (syntax.form == Form::record) {
        if (const auto* preset = std::get_if<std::string>(&member.value))
            throw InputError(format_text("'{}' is '{}', which has no parts; set the whole of it", name, *preset));
        return find_member(member, syntax.members, rest);
    }
    if (syntax.form == Form::reference && member.find("type")) return find_property(member, rest);
    if (const auto* id = std::get_if<std::string>(&member.value); id && syntax.form == Form::reference)
        throw InputError(format_text("'{}' refers to another component; set '{}.{}'", name, *id, rest));
    if (syntax.form == Form::reference)
        throw InputError(format_text(R"('{}' is not given; set the whole of it, as {{"type": ...}} or an id)", name));
    throw InputError(format_text("'{}' has no property '{}'", name, rest));
}

} // namespace

PropertySlot find_property(Json& definition, std::string_view path) {
    const auto* name = std::get_if<std::string>(&member_of(definition, "type").value);
    if (!name) throw InputError("the component has no type");
    return find_member(definition, describe_type(type_named(component_types(), *name)), path);
}

Json value_from_text(const Syntax& syntax, std::string_view text) {
    text = trim(text);
    if (syntax.form == Form::text) return text;
    if (text.starts_with('[') || text.starts_with('{')) {
        Json parsed = parse_json(text, "value");
        forget_places(parsed);
        return parsed;
    }
    if (syntax.form == Form::reference) return text;
    if (syntax.form != Form::list) return literal_from_text(text);
    Json::Array items;
    for (const std::string_view item : split(text, ','))
        if (!trim(item).empty()) items.push_back(value_from_text(syntax.item.front(), item));
    return items;
}

} // namespace frameproof
