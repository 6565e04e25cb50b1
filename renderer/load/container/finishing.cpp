#include "renderer/load/container/finishing.h"

#include "renderer/scene/mesh_tools.h"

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

} // namespace

void refuse_empty_scene(const Scene& scene, const Field& file) {
    if (scene.passes.empty() && std::ranges::all_of(scene.nodes, [](const Node& node) { return node.parts.empty(); }))
        file.fail(lower_extension(file.document().path) == ".xml"
                      ? "there is nothing to draw: the scene has no enabled shape, model or pass"
                      : "there is nothing to draw: \"scene\" lists no enabled shape, model or pass. For the background "
                        "alone, write \"scene\": [] and no components");
}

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

} // namespace frameproof
