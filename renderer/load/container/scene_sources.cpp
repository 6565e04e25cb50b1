#include "renderer/load/container/scene_sources.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/limits.h"
#include "renderer/core/text.h"
#include "renderer/core/trailing_commas.h"
#include "renderer/core/utf8.h"
#include "renderer/load/container/bean_xml.h"
#include "renderer/load/container/components/registry.h"
#include "renderer/load/container/wiring/container.h"
#include "renderer/scene/options.h"

#include <algorithm>
#include <map>
#include <set>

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

class SourceReader {
public:
    explicit SourceReader(const FileReader& files) : files_(files) {}

    void add(const Path& path, const std::string& text, int depth) {
        seen_.insert(identity(path));
        add({path,
             lower_extension(path) == ".xml" ? parse_bean_xml(text, to_utf8(path))
                                             : parse_json(without_trailing_commas(text), to_utf8(path)),
             files_},
            depth);
    }

    void add_inline(const Path& path, const std::string& text) {
        Json json = parse_json(without_trailing_commas(text), to_utf8(path));
        forget_places(json);
        if (!json.find("version")) json.set("version", scene_format_version);
        add({path, std::move(json), files_}, 0);
    }

    std::deque<Document> documents;

private:
    void add(Document document, int depth) {
        const Field root = document.root();
        if (root.find("cases")) root.fail("this is a suite, not a scene; run it with 'frameproof test'");
        root.at("version").format_version(scene_format_version);
        root.allow_only({"$schema", "version", "import", "settings", "components", "scene"});
        if (const auto imports = root.find("import"))
            for (const Field& name : imports->items()) add_import(name, depth + 1);
        documents.push_back(std::move(document));
    }

    static Path identity(const Path& path) {
        std::error_code unreadable; // reading the file reports it
        return std::filesystem::weakly_canonical(path, unreadable);
    }

    void add_import(const Field& name, int depth) {
        const Path path = name.path();
        if (seen_.contains(identity(path))) return;
        if (depth > limits::include_depth)
            name.fail(format_text("imports nest more than {} deep", limits::include_depth));
        if (std::ssize(seen_) > limits::includes) name.fail(format_text("more than {} imports", limits::includes));
        const std::string text = blame(name, [&] { return read_text(path, files_); });
        add(path, text, depth);
    }

    const FileReader& files_;
    std::set<Path> seen_;
};

using DefinitionsById = std::map<std::string_view, Json*>;

void find_inline_definitions(Json& json, DefinitionsById& found) {
    if (const Json* id = json.find("id"); id && json.find("type"))
        if (const auto* text = std::get_if<std::string>(&id->value)) found.emplace(*text, &json);
    if (auto* items = std::get_if<Json::Array>(&json.value))
        for (Json& item : *items) find_inline_definitions(item, found);
    if (auto* members = std::get_if<Json::Object>(&json.value))
        for (auto& [key, member] : *members) find_inline_definitions(member, found);
}

DefinitionsById definitions_in(std::deque<Document>& sources) {
    DefinitionsById found;
    for (Document& source : sources) {
        for (auto& [key, member] : std::get<Json::Object>(source.json.value))
            if (auto* components = std::get_if<Json::Object>(&member.value); components && key == "components")
                for (auto& [id, definition] : *components) found.emplace(id, &definition);
        find_inline_definitions(source.json, found);
    }
    return found;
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

bool is_scene_setting(std::string_view option) {
    // The first are the caller's guard against the file. The others are properties of a `model` component.
    return is_file_option(option) && option != "confine" && option != "scene" && option != "variant" &&
           option != "animation";
}

std::deque<Document> read_scene_sources(const Path& path, const FileReader& files, const std::string& text) {
    SourceReader reader(files);
    if (text.empty())
        reader.add(path, read_text(path, files), 0);
    else
        reader.add_inline(path, text);
    return std::move(reader.documents);
}

void apply_override(std::deque<Document>& sources, std::string_view assignment) {
    const size_t dot = assignment.find('.');
    const size_t equals = assignment.find('=');
    if (equals == std::string_view::npos || dot > equals) throw InputError("expected ID.PROPERTY=VALUE");
    const std::string_view id = assignment.substr(0, dot);

    const DefinitionsById definitions = definitions_in(sources);
    const auto found = definitions.find(id);
    if (found == definitions.end()) {
        std::vector<std::string_view> ids;
        for (const auto& [known, definition] : definitions) ids.push_back(known);
        throw InputError(format_text("no component has the id '{}'{}", id, suggest(id, ids)));
    }
    const PropertySlot slot = find_property(*found->second, assignment.substr(dot + 1, equals - dot - 1));
    *slot.value = value_from_text(slot.syntax, assignment.substr(equals + 1));
}

} // namespace frameproof
