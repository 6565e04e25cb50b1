#include "renderer/load/container/scene_sources.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/limits.h"
#include "renderer/core/text.h"
#include "renderer/core/trailing_commas.h"
#include "renderer/load/container/assignment.h"
#include "renderer/load/container/bean_xml.h"
#include "renderer/scene/options.h"

#include <map>
#include <set>

namespace frameproof {
namespace {

class SourceReader {
public:
    explicit SourceReader(const FileReader& files) : files_(files) {}

    void add(const Path& path, const std::string& text, int depth) {
        seen_.insert(identity(path));
        Document document{path,
                          lower_extension(path) == ".xml" ? parse_bean_xml(text, to_utf8(path))
                                                          : parse_json(without_trailing_commas(text), to_utf8(path)),
                          files_};
        const Field root = document.root();
        if (root.find("cases")) root.fail("this is a suite, not a scene; run it with 'frameproof test'");
        root.at("version").format_version(scene_format_version);
        root.allow_only({"$schema", "version", "import", "settings", "components", "scene"});
        if (const auto imports = root.find("import"))
            for (const Field& name : imports->items()) add_import(name, depth + 1);
        documents.push_back(std::move(document));
    }

    std::deque<Document> documents;

private:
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
        const std::string text = blame(name, [&] { return files_.read(path); });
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

bool is_scene_setting(std::string_view option) {
    // The first are the caller's guard against the file. The others are properties of a `model` component.
    return is_file_option(option) && option != "confine" && option != "scene" && option != "variant" &&
           option != "animation";
}

std::deque<Document> read_scene_sources(const Path& path, const FileReader& files) {
    SourceReader reader(files);
    reader.add(path, files.read(path), 0);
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
