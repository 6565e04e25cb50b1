#include "renderer/load/container/schema.h"

#include "renderer/core/text.h"
#include "renderer/load/container/components/registry.h"
#include "renderer/load/container/scene_sources.h"
#include "renderer/load/container/wiring/container.h"
#include "renderer/scene/options.h"

#include <algorithm>

namespace frameproof {
namespace {

constexpr std::string_view outline = R"({
  "$schema": "https://json-schema.org/draft/2020-12/schema",
  "title": "frameproof scene",
  "type": "object",
  "required": ["version"],
  "additionalProperties": false,
  "allowComments": true
})";

constexpr std::string_view value_definitions = R"({
  "color": {
    "type": ["string", "number", "array"],
    "pattern": "^#([0-9A-Fa-f]{3,4}|[0-9A-Fa-f]{6}|[0-9A-Fa-f]{8})$",
    "minimum": 0,
    "items": {"type": "number", "minimum": 0},
    "minItems": 3,
    "maxItems": 4
  },
  "numbers": {"type": ["number", "boolean", "array"], "items": {"$ref": "#/$defs/numbers"}}
})";

Json settings_schema() {
    Json::Object options;
    for (const OptionSpec& spec : option_specs()) {
        if (!is_scene_setting(spec.name)) continue;
        const Json types =
            spec.kind == OptionSpec::Kind::flag ? Json("boolean") : Json::Array{"string", "number", "array"};
        options.emplace_back(spec.name, Json::Object{{"type", types}, {"description", spec.help}});
    }
    return Json::Object{{"type", "object"}, {"properties", std::move(options)}, {"additionalProperties", false}};
}

/// Adds a type, and the shared sections that it is the first to use.
void define_type(const ComponentType& type, Json& definitions) {
    std::map<std::string_view, std::vector<Declaration>> sections;
    for (const Declaration& property : describe_type(type)) sections[property.section].push_back(property);

    Json schema = schema_of_members(sections[""]);
    sections.erase("");
    Json::Array shared;
    for (const auto& [title, members] : sections) {
        const std::string name = "shared_" + replace_all(to_lower(title), " ", "_");
        definitions.set(name, schema_of_members(members));
        shared.push_back(schema_definition(name));
    }
    schema.set("description", type.help);
    schema.set("allOf", std::move(shared));
    schema.set("unevaluatedProperties", false);
    definitions.set(type.name, std::move(schema));
}

/// A component of any type in these families, told apart by its "type".
Json families_schema(Family families) {
    const auto type_is = [](Json condition) {
        return Json::Object{{"required", Json::Array{"type"}},
                            {"properties", Json::Object{{"type", std::move(condition)}}}};
    };
    Json::Array names;
    Json::Array cases;
    for (const ComponentType& type : component_types()) {
        if (!includes(families, type.family)) continue;
        names.emplace_back(type.name);
        cases.emplace_back(
            Json::Object{{"if", type_is(Json::Object{{"const", type.name}})}, {"then", schema_definition(type.name)}});
    }
    Json schema = type_is(Json::Object{{"enum", std::move(names)}});
    schema.set("type", "object");
    schema.set("allOf", std::move(cases));
    return schema;
}

} // namespace

Json scene_schema() {
    Json definitions = parse_json(value_definitions, "schema");
    Family all{};
    for (const ComponentType& type : component_types()) {
        define_type(type, definitions);
        if (!includes(all, type.family))
            definitions.set(family_names(type.family).front() + "s", families_schema(type.family));
        all = all | type.family;
    }

    const Json text = Json::Object{{"type", "string"}};
    const Json object = schema_any_of({text, schema_definition("objects")});
    Json schema = parse_json(outline, "schema");
    schema.set("properties", Json::Object{{"$schema", text},
                                          {"version", Json::Object{{"const", scene_format_version}}},
                                          {"import", Json::Object{{"type", "array"}, {"items", text}}},
                                          {"settings", settings_schema()},
                                          {"components", Json::Object{{"type", "object"},
                                                                      {"additionalProperties", families_schema(all)}}},
                                          {"scene", Json::Object{{"type", "array"}, {"items", object}}}});
    schema.set("$defs", std::move(definitions));
    return schema;
}

} // namespace frameproof
