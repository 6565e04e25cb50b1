#include "renderer/load/container/reference.h"

#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/load/container/components/registry.h"
#include "renderer/load/container/wiring/container.h"

#include <algorithm>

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

} // namespace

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

} // namespace frameproof
