#include "renderer/load/container/scene_file.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/core/values.h"
#include "renderer/load/container/components/registry.h"
#include "renderer/load/container/finishing.h"
#include "renderer/load/container/scene_sources.h"

namespace frameproof {
namespace {

Options read_settings(const Document& source) {
    Options options;
    if (const auto settings = source.root().find("settings"))
        for (const auto& [name, value] : values::map_entries(*settings)) {
            if (!is_scene_setting(name)) value.fail(format_text("'{}' has no meaning in a scene file", name));
            options.add(name, value);
        }
    return options;
}

/// Overrides of the files come first, so that those of the command line win.
void apply_overrides(std::deque<Document>& sources, const Options& own, std::span<const std::string> overrides) {
    const auto apply = [&](std::string_view origin, std::span<const std::string> assignments) {
        for (const std::string& assignment : assignments)
            blame(format_text("{}: {} {}", to_utf8(sources.back().path), origin, assignment),
                  [&] { apply_override(sources, assignment); });
    };
    apply("settings.set:", own.settings().set);
    apply("--set", overrides);
}

/// Gives the container every definition, and returns what the scene lists.
std::vector<Ref> define_all(Container& container, const std::deque<Document>& sources) {
    std::vector<Ref> roots;
    for (const Document& source : sources) {
        if (const auto components = source.root().find("components"))
            for (const auto& [id, definition] : components->members()) container.define(definition, id);
        if (const auto listed = source.root().find("scene"))
            for (const Field& object : listed->items()) roots.push_back(container.refer(object, Family::object));
    }
    return roots;
}

} // namespace

Scene load_scene_file(const Path& path, const FileReader& files, const Options& given) {
    std::deque<Document> sources = read_scene_sources(path, files);
    Options options;
    for (const Document& source : sources) options = options.under(read_settings(source));
    apply_overrides(sources, options, given.settings().set);

    const DiagnosticLog log(options.under(given).settings().policy());
    Container container(component_types());
    const std::vector<Ref> roots = define_all(container, sources);
    std::vector<Ref> built = roots.empty() ? roots : container.refer_to_storage();
    const size_t storage = built.size();
    built.insert(built.end(), roots.begin(), roots.end());
    Assembly assembly(container, files, container.wire(built));
    assembly.settings = options.under(given).settings();
    for (const Ref reference : std::span(built).first(storage)) assembly.product(reference);
    Prefab whole;
    for (const Ref root : roots) whole.add_child(assembly.object(root));

    const Field file = sources.back().root();
    whole.cost.check(file.find("scene").value_or(file));
    for (const SharedPrefab& object : whole.children) assembly.place(*object, {});
    assembly.scene.options = std::move(options);
    const bool deliberate_clear = container.components().empty() && file.find("scene");
    if (!deliberate_clear) refuse_empty_scene(assembly.scene, file);
    return finish_scene(assembly, file);
}

} // namespace frameproof
