#include "renderer/core/compact_json.h"
#include "renderer/core/format.h"
#include "renderer/core/json.h"
#include "renderer/core/text.h"
#include "renderer/load/container/components/registry.h"
#include "renderer/load/container/scene_sources.h"
#include "renderer/load/container/test_scenes.h"
#include "renderer/load/container/wiring/container.h"
#include "renderer/scene/options.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <set>
#include <string>

namespace frameproof {
namespace {

constexpr std::string_view introduction = R"(# Components

Every type that a scene file can name. [Scenes](scenes.md) describes the files, and how values are written;
[Shaders](shaders.md) describes what your own shaders receive. This page is generated from the registry.

)";

std::string link_to(std::string_view heading) {
    return format_text("[{}](#{})", heading, replace_all(to_lower(heading), " ", "-"));
}

std::string default_of(const Declaration& property) {
    if (property.required) return "required";
    if (std::holds_alternative<std::monostate>(property.fallback.value)) return "";
    return format_text("`{}`", replace_all(to_json_text(property.fallback, false), "\"", ""));
}

/// Writes the types, and collects the tables that they link to.
class ReferenceWriter {
public:
    std::string type_entry(const ComponentType& type) {
        const auto twin = std::ranges::find(component_types(), type.builder, &ComponentType::builder);
        if (twin->name != type.name)
            return format_text("### {}\n\n{}: the same as {}.\n\n", type.name, type.help, link_to(twin->name));

        std::vector<Declaration> own;
        std::map<std::string_view, std::vector<Declaration>> sections;
        std::vector<std::string> links;
        for (const Declaration& property : describe_type(type)) {
            if (!property.section.empty() && !sections.contains(property.section))
                links.push_back(link_to(property.section));
            (property.section.empty() ? own : sections[property.section]).push_back(property);
        }
        for (const auto& [title, members] : sections) add_table(std::string(title), members);
        return format_text("### {}\n\n{}.\n\nShared properties: {}.\n\n{}", type.name, type.help, join(links, ", "),
                           table(own));
    }

    [[nodiscard]] std::string shared_tables() const {
        std::string text;
        for (const auto& [title, rows] : tables_) text += format_text("### {}\n\n{}", title, rows);
        return text;
    }

private:
    void add_table(const std::string& title, const std::vector<Declaration>& members) {
        if (!tables_.contains(title)) tables_.emplace(title, table(members));
    }

    /// A record's label ends in its title, which becomes a link.
    std::string value_of(const Syntax& syntax) {
        const Syntax& inner = syntax.item.empty() ? syntax : syntax.item.front();
        if (inner.members.empty()) return syntax.label;
        add_table(inner.title, inner.members);
        return syntax.label.substr(0, syntax.label.size() - inner.title.size()) + link_to(inner.title);
    }

    std::string table(const std::vector<Declaration>& members) {
        if (members.empty()) return "";
        std::string text = "| Property | Value | Default | Meaning |\n| --- | --- | --- | --- |\n";
        for (const Declaration& member : members) {
            const std::string value = value_of(member.syntax);
            text += format_text("| `{}` | {} | {} | {} |\n", member.name, value, default_of(member), member.help);
        }
        return text + "\n";
    }

    std::map<std::string, std::string> tables_;
};

/// The reference of every component in Markdown, made from the registry. docs/components.md is a copy.
std::string component_reference() {
    ReferenceWriter writer;
    std::string index = "| Family | Types |\n| --- | --- |\n";
    std::string entries;
    for (const Family family : {Family::object, Family::material, Family::texture, Family::target, Family::buffer}) {
        std::vector<std::string> links;
        for (const ComponentType& type : component_types()) {
            if (type.family != family) continue;
            links.push_back(link_to(type.name));
            entries += writer.type_entry(type);
        }
        index += format_text("| {} | {} |\n", family_names(family).front(), join(links, ", "));
    }
    const std::string text = format_text("{}{}\n## Types\n\n{}## Shared properties and records\n\n{}", introduction,
                                         index, entries, writer.shared_tables());
    return std::string(trim(text)) + "\n";
}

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

/// The JSON Schema of scene files, made from the registry. docs/scene.schema.json is a copy.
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

void expect_generated(std::string_view file, const std::string& text) {
    if (std::getenv("FRAMEPROOF_UPDATE_DOCS")) std::ofstream(source_path(file), std::ios::binary) << text;
    EXPECT_TRUE(read_file(source_path(file)) == text)
        << file << " is behind the registry; run this test with FRAMEPROOF_UPDATE_DOCS=1";
}

TEST(Registry, TheSchemaFileMatchesIt) {
    expect_generated("docs/scene.schema.json", to_compact_json(scene_schema(), 200, ""));
}

TEST(Registry, TheReferenceMatchesIt) {
    expect_generated("docs/components.md", component_reference());
}

TEST(Registry, NoNameIsDeclaredTwice) {
    std::set<std::string_view> types;
    for (const ComponentType& type : component_types()) {
        EXPECT_TRUE(types.insert(type.name).second) << type.name;
        std::set<std::string_view> names;
        for (const Declaration& property : describe_type(type))
            EXPECT_TRUE(names.insert(property.name).second) << type.name << "." << property.name;
    }
}

TEST(Registry, ASharedSectionIsTheSameInEveryTypeThatHasIt) {
    std::map<std::string_view, std::string> schemas;
    for (const ComponentType& type : component_types()) {
        std::map<std::string_view, std::vector<Declaration>> sections;
        for (const Declaration& property : describe_type(type))
            if (!property.section.empty()) sections[property.section].push_back(property);
        for (const auto& [title, members] : sections) {
            const std::string schema = to_json_text(schema_of_members(members));
            EXPECT_EQ(schemas.emplace(title, schema).first->second, schema) << type.name << ": " << title;
        }
    }
}

} // namespace
} // namespace frameproof
