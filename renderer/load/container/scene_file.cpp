#include "renderer/load/container/scene_file.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/core/values.h"
#include "renderer/load/container/components/registry.h"
#include "renderer/load/container/scene_sources.h"
#include "renderer/load/container/wiring/assembly.h"
#include "renderer/scene/mesh.h"

#include <algorithm>

namespace frameproof {
namespace {

/// Each number in the file is bounded, but transforms within transforms multiply.
void refuse_overflow(const Scene& scene, const Field& file) {
    constexpr double largest = 1e18; // its square still fits in a float
    const auto stretch_of = [](const glm::dmat4& matrix) {
        return std::max({glm::length(matrix[0]), glm::length(matrix[1]), glm::length(matrix[2])});
    };
    std::vector<double> stretches;
    for (const Node& node : scene.nodes) {
        const double own = stretch_of(node.matrix.value_or(node.transform.matrix()));
        stretches.push_back(own * (node.parent ? stretches[node.parent.index] : 1));
        bool fits = stretches.back() < largest;
        if (node.instances)
            for (const glm::mat4& instance : scene.instances[node.instances])
                fits = fits && stretches.back() * stretch_of(instance) < largest;
        if (!fits) file.fail("the scales of objects within objects multiply to more than 1e18");
    }
}

/// Only now is it known which meshes are drawn with a normal map or a user's shader.
void add_missing_tangents(Scene& scene) {
    std::vector<bool> visited(scene.meshes.size());
    for (const Node& node : scene.nodes)
        for (const Part& part : node.parts) {
            const Material& material = scene.materials[part.material];
            const auto normal_map = material.maps.find(Map::normal);
            const bool mapped = normal_map != material.maps.end();
            if (!(mapped || material.shaders || node.pass) || visited[part.mesh.index]) continue;
            visited[part.mesh.index] = true;
            Mesh& mesh = scene.meshes[part.mesh];
            if (mesh.vertices.tangents.empty()) generate_tangents(mesh, mapped ? normal_map->second.uv_set : 0);
        }
}

/// The options that a scene implies. Its own settings replace them.
Options implied_options(const Assembly& assembly) {
    Options options;
    if (assembly.has_own_lights) options.add("env", "none");
    if (assembly.first_camera && !assembly.scene.options.has("orbit"))
        options.add("camera", std::to_string(assembly.first_camera.index));
    return options;
}

/// Throws InputError at `file` when the scene has neither geometry nor a pass.
void refuse_empty_scene(const Scene& scene, const Field& file) {
    if (scene.passes.empty() && std::ranges::all_of(scene.nodes, [](const Node& node) { return node.parts.empty(); }))
        file.fail(lower_extension(file.document().path) == ".xml"
                      ? "there is nothing to draw: the scene has no enabled shape, model or pass"
                      : "there is nothing to draw: \"scene\" lists no enabled shape, model or pass. For the background "
                        "alone, write \"scene\": [] and no components");
}

/// Settles what depends on the whole scene, once every object is placed, and takes the scene out of the assembly.
Scene finish_scene(Assembly& assembly, const Field& file) {
    Scene& scene = assembly.scene;
    refuse_overflow(scene, file);
    assembly.decode_images();
    add_missing_tangents(scene);
    if (!assembly.first_camera && assembly.add_fallback_camera) assembly.add_fallback_camera(assembly);
    if (!assembly.has_own_lights)
        for (const Id<Material> material : assembly.unlit_without_lights)
            scene.materials[material].shading = Shading::unlit;
    scene.options = implied_options(assembly).under(scene.options);
    return std::move(scene);
}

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

Scene load_scene_file(const Path& path, const FileReader& files, const Options& given, uint64_t decoded_pixels) {
    std::deque<Document> sources = read_scene_sources(path, files, given.settings().scene_text);
    Options options;
    for (const Document& source : sources) options = options.under(read_settings(source));
    apply_overrides(sources, options, given.settings().set);

    const DiagnosticLog log(options.under(given).settings().policy());
    Container container(component_types());
    const std::vector<Ref> roots = define_all(container, sources);
    std::vector<Ref> built = roots.empty() ? roots : container.refer_to_storage();
    const size_t storage = built.size();
    built.insert(built.end(), roots.begin(), roots.end());
    Assembly assembly(container, files, container.wire(built, sources.back()));
    assembly.settings = options.under(given).settings();
    assembly.decoded_pixels = decoded_pixels;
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
