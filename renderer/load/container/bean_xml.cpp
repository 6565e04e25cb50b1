#include "renderer/load/container/bean_xml.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/core/xml.h"
#include "renderer/load/container/components/registry.h"
#include "renderer/load/container/scene_sources.h"
#include "renderer/load/container/wiring/container.h"

#include <algorithm>
#include <set>

namespace frameproof {
namespace {

using Names = std::initializer_list<std::string_view>;

/// Gives a place to a value, and to those within it that have none.
Json placed(Json json, Place place) {
    if (json.place.line > 0) return json;
    json.place = place;
    if (auto* items = std::get_if<Json::Array>(&json.value))
        for (Json& item : *items) item = placed(std::move(item), place);
    if (auto* members = std::get_if<Json::Object>(&json.value))
        for (auto& [key, member] : *members) member = placed(std::move(member), place);
    return json;
}

using IdSet = std::set<std::string, std::less<>>;

/// Collects the ids of the objects that a definition places, or that one within it does.
void collect_placed_ids(const Json& definition, IdSet& ids) {
    const Json* name = definition.find("type");
    const auto* text = name ? std::get_if<std::string>(&name->value) : nullptr;
    const auto type = std::ranges::find(component_types(), text ? *text : "", &ComponentType::name);
    if (type == component_types().end()) return;
    for (const Declaration& property : describe_type(*type)) {
        const Json* value = definition.find(property.name);
        const Syntax& each = property.syntax.item.empty() ? property.syntax : property.syntax.item.front();
        // Copies only measure their ground; they do not draw it.
        if (!value || each.form != Syntax::Form::reference || property.name == "ground") continue;
        const auto* list = std::get_if<Json::Array>(&value->value);
        for (const Json& item : list ? std::span(*list) : std::span(value, 1)) {
            if (const auto* id = std::get_if<std::string>(&item.value)) ids.insert(*id);
            collect_placed_ids(item, ids);
        }
    }
}

class BeanTranslator {
public:
    explicit BeanTranslator(std::string_view file) : file_(file) {}

    [[nodiscard]] Json translate(const XmlElement& beans) const {
        if (beans.name != "beans") fail(beans, format_text("expected a scene in <beans>, found <{}>", beans.name));
        Json root = Json::Object{{"version", 1}};
        if (const XmlAttribute* version = beans.find("version")) {
            root.set("version", text_value({}, version->value, version->place));
            Document{utf8_path(file_), root}.root().at("version").format_version(scene_format_version);
        }
        expect(beans, {"version"}, {"bean", "import", "settings", "description"});

        Json::Array imports;
        Json::Object settings;
        std::vector<Json> definitions;
        for (const XmlElement& child : beans.children) {
            if (child.name == "bean") definitions.push_back(bean(child));
            if (child.name == "import") imports.push_back(attribute_value(expect(child, {"resource"}, {}), "resource"));
            if (child.name == "settings") add_settings(child, settings);
        }
        root.set("import", std::move(imports));
        root.set("settings", std::move(settings));
        add_definitions(root, std::move(definitions));
        return placed(std::move(root), beans.place);
    }

private:
    [[noreturn]] void fail(const XmlElement& element, std::string_view cause) const {
        fail_at(file_, element.place, cause);
    }

    /// Runs an action whose InputError has only a cause.
    template <class Action>
    decltype(auto) at(Place place, const Action& action) const {
        try {
            return action();
        } catch (const InputError& error) {
            fail_at(file_, place, error.what());
        }
    }

    /// Refuses other attributes and children than these. Declarations of namespaces and schemas mean nothing here.
    const XmlElement& expect(const XmlElement& element, Names attributes, Names children) const {
        for (const XmlAttribute& attribute : element.attributes) {
            if (attribute.name.starts_with("xmlns") || attribute.name.starts_with("xsi:")) continue;
            if (std::ranges::count(attributes, attribute.name) == 0)
                fail_at(file_, attribute.place,
                        format_text("<{}> has no attribute '{}'{}", element.name, attribute.name,
                                    suggest(attribute.name, attributes)));
            if (element.find(attribute.name) != &attribute)
                fail_at(file_, attribute.place, format_text("'{}' is given twice", attribute.name));
        }
        for (const XmlElement& child : element.children)
            if (std::ranges::count(children, child.name) == 0)
                fail(child,
                     format_text("<{}> cannot be in <{}>{}", child.name, element.name, suggest(child.name, children)));
        if (element.name != "value" && !trim(element.text).empty())
            fail(element, format_text("<{}> cannot hold text; a value goes in value=\"\" or <value>", element.name));
        return element; // NOLINT(bugprone-return-const-ref-from-parameter): the document owns it
    }

    [[nodiscard]] const XmlAttribute& needed(const XmlElement& element, std::string_view name) const {
        const XmlAttribute* attribute = element.find(name);
        if (!attribute) fail(element, format_text("<{}> needs the attribute '{}'", element.name, name));
        return *attribute;
    }

    [[nodiscard]] Json attribute_value(const XmlElement& element, std::string_view name) const {
        const XmlAttribute& attribute = needed(element, name);
        return placed(trim(attribute.value), attribute.place);
    }

    [[nodiscard]] Json text_value(const Syntax& syntax, std::string_view text, Place place) const {
        return placed(at(place, [&] { return value_from_text(syntax, text); }), place);
    }

    void add_settings(const XmlElement& element, Json::Object& settings) const {
        if (!element.children.empty()) fail(element, "settings are attributes, as in <settings size=\"640x480\"/>");
        for (const XmlAttribute& option : element.attributes)
            settings.emplace_back(option.name, placed(option.value, option.place));
    }

    [[nodiscard]] Json bean(const XmlElement& element) const {
        expect(element, {"id", "class", "scope"}, {"property", "description"});
        const XmlAttribute& type = needed(element, "class");
        at(type.place, [&] { return type_named(component_types(), trim(type.value)); });
        Json definition = Json::Object{{"type", attribute_value(element, "class")}};
        for (const char* key : {"id", "scope"})
            if (element.find(key)) definition.set(key, attribute_value(element, key));

        std::set<std::string_view> seen{"type"};
        for (const XmlElement& property : element.children) {
            if (property.name != "property") continue;
            expect(property, {"name", "value", "ref"}, {"value", "ref", "bean", "list"});
            const XmlAttribute& name = needed(property, "name");
            if (!seen.insert(trim(name.value)).second) fail(property, format_text("'{}' is given twice", name.value));
            const PropertySlot slot = at(name.place, [&] { return find_property(definition, trim(name.value)); });
            *slot.value = property_value(property, slot.syntax);
        }
        return placed(std::move(definition), element.place);
    }

    [[nodiscard]] Json property_value(const XmlElement& property, const Syntax& syntax) const {
        const XmlAttribute* text = property.find("value");
        const XmlAttribute* reference = property.find("ref");
        if (property.children.size() + (text ? 1 : 0) + (reference ? 1 : 0) != 1)
            fail(property, "a property needs exactly one value: value=\"\", ref=\"\", or one element within it");
        if (!text && !reference) return element_value(property.children.front(), syntax);
        const XmlAttribute& given = text ? *text : *reference;
        return text_value(syntax, given.value, given.place);
    }

    [[nodiscard]] Json element_value(const XmlElement& element, const Syntax& syntax) const {
        if (element.name == "bean") return bean(element);
        if (element.name == "value") return text_value(syntax, expect(element, {}, {}).text, element.place);
        if (element.name == "ref")
            return text_value(syntax, needed(expect(element, {"bean"}, {}), "bean").value, element.place);
        Json::Array items;
        for (const XmlElement& item : expect(element, {}, {"value", "ref", "bean", "list"}).children)
            items.push_back(element_value(item, syntax.item.empty() ? Syntax{} : syntax.item.front()));
        return placed(std::move(items), element.place);
    }

    /// The scene is the views that no bean holds. In a file without a view, it is all such objects.
    void add_definitions(Json& root, std::vector<Json> definitions) const {
        const auto type_of = [](const Json& definition) {
            return std::get<std::string>(definition.find("type")->value);
        };
        const bool has_view = std::ranges::count(definitions, "GView", type_of) > 0;
        IdSet held;
        for (const Json& definition : definitions) collect_placed_ids(definition, held);
        Json::Object components;
        Json::Array scene;
        for (Json& definition : definitions) {
            const std::string type = type_of(definition);
            const bool shown =
                has_view ? type == "GView" : type_named(component_types(), type).family == Family::object;
            const Json* id_value = definition.find("id");
            if (!id_value) {
                if (!shown) fail_at(file_, definition.place, "this bean needs an id, so that another can refer to it");
                scene.push_back(std::move(definition));
                continue;
            }
            const std::string id = std::get<std::string>(id_value->value);
            if (shown && !held.contains(id)) scene.push_back(*id_value);
            std::erase_if(std::get<Json::Object>(definition.value),
                          [](const auto& member) { return member.first == "id"; });
            components.emplace_back(id, std::move(definition));
        }
        root.set("components", std::move(components));
        if (!scene.empty()) root.set("scene", std::move(scene));
    }

    std::string_view file_;
};

} // namespace

Json parse_bean_xml(std::string_view text, std::string_view name) {
    return BeanTranslator(name).translate(parse_xml(text, name));
}

} // namespace frameproof
