#include "renderer/load/container/wiring/values.h"

#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/core/text.h"
#include "renderer/image/color.h"

#include <set>

namespace frameproof {

Field nowhere() {
    static const Document empty{{}, Json::Object{}};
    return empty.root();
}

Json schema_any_of(Json::Array schemas) {
    return Json::Object{{"anyOf", std::move(schemas)}};
}

Json schema_definition(std::string_view name) {
    return Json::Object{{"$ref", format_text("#/$defs/{}", name)}};
}

Json schema_of_members(std::span<const Declaration> members) {
    Json::Object properties;
    Json::Array required;
    for (const Declaration& member : members) {
        Json schema = member.syntax.schema;
        schema.set("description", member.help);
        if (!std::holds_alternative<std::monostate>(member.fallback.value)) schema.set("default", member.fallback);
        properties.emplace_back(member.name, std::move(schema));
        if (member.required) required.emplace_back(member.name);
    }
    Json schema = Json::Object{{"type", "object"}, {"properties", std::move(properties)}};
    if (!required.empty()) schema.set("required", std::move(required));
    return schema;
}

namespace values {
namespace {

std::string range_label(Range range) {
    if (range.most != any.most) return format_text(", {} to {}", range.least, range.most);
    if (range.least == positive.least) return " > 0";
    return range.least == any.least ? "" : format_text(" ≥ {}", range.least);
}

void append_numbers(const Numbers& kind, const Field& field, std::vector<double>& numbers) {
    if (field.is<Json::Array>())
        for (const Field& item : field.items()) append_numbers(kind, item, numbers);
    else if (kind.whole)
        numbers.push_back(static_cast<double>(Scalar<int64_t>{kind.range}.read(field)));
    else
        numbers.push_back(field.is<bool>() ? field.boolean() : Number{kind.range}.read(field));
}

} // namespace

Syntax Flag::syntax() {
    return {"true or false", Json::Object{{"type", "boolean"}}};
}

Syntax Text::syntax() {
    return {"text", Json::Object{{"type", "string"}}, Syntax::Form::text};
}

Syntax File::syntax() {
    return {"file", Json::Object{{"type", "string"}, {"minLength", 1}}, Syntax::Form::text};
}

Syntax number_syntax(Range range, bool whole) {
    const char* type = whole ? "integer" : "number";
    Json schema = Json::Object{{"type", type}};
    if (range.least != any.least) schema.set("minimum", range.least);
    if (range.most != any.most) schema.set("maximum", range.most);
    return {type + range_label(range), std::move(schema)};
}

Syntax vector_syntax(int length, const Syntax& element) {
    Json schema = element.schema;
    schema.set("type", Json::Array{*element.schema.find("type"), "array"});
    schema.set("items", element.schema);
    schema.set("minItems", length);
    schema.set("maxItems", length);
    return {format_text("{} × {}", length, element.label), std::move(schema)};
}

Syntax choice_syntax(std::span<const std::string_view> names) {
    return {"`" + join(std::vector<std::string>(names.begin(), names.end()), "`, `") + "`",
            Json::Object{{"enum", Json::Array(names.begin(), names.end())}}, Syntax::Form::text};
}

Syntax list_syntax(Syntax item, size_t fewest) {
    Json schema = Json::Object{{"type", "array"}, {"items", item.schema}};
    if (fewest > 0) schema.set("minItems", fewest);
    return {"list of " + item.label, std::move(schema), Syntax::Form::list, {std::move(item)}};
}

Syntax map_syntax(Syntax item) {
    return {"name → " + item.label,
            Json::Object{{"type", "object"}, {"additionalProperties", item.schema}},
            Syntax::Form::map,
            {std::move(item)}};
}

std::vector<Field> vector_items(const Field& field, int length) {
    if (!field.is<double>() && !field.is<Json::Array>())
        field.fail(format_text("expected a number, or a list of {}", length));
    std::vector<Field> items = field.is<double>() ? std::vector(static_cast<size_t>(length), field) : field.items();
    if (std::ssize(items) != length) field.fail(format_text("expected {} numbers, found {}", length, items.size()));
    return items;
}

std::vector<Field> list_items(const Field& field, size_t fewest) {
    std::vector<Field> items = field.items();
    if (items.size() < fewest) field.fail(format_text("expected at least {} items, found {}", fewest, items.size()));
    return items;
}

std::vector<std::pair<std::string_view, Field>> map_entries(const Field& field) {
    auto entries = field.members();
    std::set<std::string_view> seen;
    for (const auto& [key, value] : entries)
        if (!seen.insert(key).second) value.fail(format_text("'{}' is given twice", key));
    return entries;
}

std::vector<double> Numbers::read(const Field& field) const {
    std::vector<double> numbers;
    append_numbers(*this, field, numbers);
    if (numbers.size() % group != 0)
        field.fail(format_text("expected a multiple of {} numbers, found {}", group, numbers.size()));
    return numbers;
}

Syntax Numbers::syntax() const {
    return {std::string(whole ? "integers" : "numbers") + (group > 1 ? format_text(", in {}s", group) : ""),
            schema_definition("numbers")};
}

glm::vec4 Color::read(const Field& field) const {
    if (field.is<std::string>()) {
        const auto color = parse_hex_color(field.text());
        if (!color)
            field.fail(format_text("expected '#RRGGBB', '#RRGGBBAA', '#RGB', '#RGBA' or a list of numbers, found '{}'",
                                   field.text()));
        return {from_srgb8(color->r), from_srgb8(color->g), from_srgb8(color->b), static_cast<float>(color->a) / 255};
    }
    const bool has_alpha = field.is<Json::Array>() && field.items().size() == 4;
    const glm::vec3 color =
        has_alpha ? glm::vec3(Vector<4, float>{not_negative}.read(field)) : Vector<3, float>{not_negative}.read(field);
    if (std::max({color.r, color.g, color.b}) > most)
        tolerate(field.where(), "a colour's numbers are linear, from 0 to 1; for levels from 0 to 255, write '#RRGGBB'",
                 "takes them as they are");
    return {color, has_alpha ? Float{fraction}.read(field.items()[3]) : 1};
}

Syntax Color::syntax() {
    return {"colour", schema_definition("color")};
}

} // namespace values
} // namespace frameproof
