#include "renderer/load/container/schema.h"

#include "renderer/core/text.h"
#include "renderer/load/container/components/registry.h"
#include "renderer/load/container/reference.h"
#include "renderer/load/container/scene_testing.h"
#include "renderer/load/container/wiring/container.h"

#include <cstdlib>
#include <fstream>
#include <set>

namespace frameproof {
namespace {

void expect_generated(std::string_view file, const std::string& text) {
    if (std::getenv("FRAMEPROOF_UPDATE_DOCS")) std::ofstream(source_path(file), std::ios::binary) << text;
    EXPECT_TRUE(read_file(source_path(file)) == text)
        << file << " is behind the registry; run this test with FRAMEPROOF_UPDATE_DOCS=1";
}

/// Indents only what is too long for one line, which keeps the schema to about a line for each property.
std::string compact_text(const Json& json, const std::string& indent = "") {
    std::string line = to_json_text(json, false);
    if (line.size() <= 200) return line;
    const std::string inner = indent + "  ";
    std::vector<std::string> parts;
    if (const auto* items = std::get_if<Json::Array>(&json.value))
        for (const Json& item : *items) parts.push_back(compact_text(item, inner));
    if (const auto* members = std::get_if<Json::Object>(&json.value))
        for (const auto& [key, member] : *members) parts.push_back("\"" + key + "\": " + compact_text(member, inner));
    if (parts.empty()) return line;
    return format_text("{}\n{}{}\n{}{}", line.front(), inner, join(parts, ",\n" + inner), indent, line.back());
}

TEST(Registry, TheSchemaFileMatchesIt) {
    expect_generated("docs/scene.schema.json", compact_text(scene_schema()) + "\n");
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
