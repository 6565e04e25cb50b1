#include "renderer/load/models/gltf/gltf.h"

#include "renderer/load/models/gltf/animations.h"
#include "renderer/load/models/gltf/attachments.h"
#include "renderer/load/models/gltf/declared_sizes.h"
#include "renderer/load/models/gltf/extensions.h"
#include "renderer/load/models/gltf/meshes.h"

namespace frameproof {
namespace gltf {
namespace {

void attach_mesh(Asset& asset, Scene& scene, Meshes& meshes, const Field& field, Node& node) {
    const auto& [parts, weights] = meshes.mesh(asset.item("meshes", field.at("mesh")));
    if (parts.empty()) return;
    if (const auto instancing = extension(field, "EXT_mesh_gpu_instancing"))
        node.instances = scene.instances.add(read_instances(asset, *instancing, parts.size()));
    else
        asset.budget.instances.spend(parts.size(), field);
    node.parts = parts;
    asset.budget.key_numbers.spend(weights.size(), field);
    node.weights = field.find("weights") ? morph_weights(field, weights.size()) : weights;
}

/// In the order of the file's "cameras", which is what a user's index counts.
void add_cameras(const Asset& asset, Scene& scene, const Hierarchy& hierarchy, std::span<const Item> shown) {
    std::multimap<size_t, Camera> ordered;
    for (const Item& node : shown) {
        const auto reference = node.find("camera");
        if (!reference) continue;
        asset.options().attempt("leaves the camera out", [&] {
            const Item item = asset.item("cameras", *reference);
            Camera camera = read_camera(item);
            camera.node = hierarchy.find(node.index);
            if (camera.name.empty()) camera.name = name_of(node);
            ordered.emplace(item.index, std::move(camera));
        });
    }
    for (auto& [index, camera] : ordered) scene.cameras.add(std::move(camera));
}

Scene read_scene(Asset& asset) {
    Scene scene;
    Hierarchy hierarchy(asset, scene);
    Meshes meshes(asset, scene);
    const std::vector<Item> shown = hierarchy.add_scene(asset.options().scene);
    refuse_declared_excess(asset, shown);
    for (const Item& item : shown) {
        Node& node = scene.nodes[hierarchy.find(item.index)];
        if (item.find("mesh"))
            asset.options().attempt("leaves the mesh out", [&] { attach_mesh(asset, scene, meshes, item, node); });
        if (const auto light = extension(item, "KHR_lights_punctual"))
            asset.options().attempt("leaves the light out",
                                    [&] { node.light = scene.lights.add(read_light(asset, *light)); });
    }
    add_cameras(asset, scene, hierarchy, shown);
    meshes.read_all();
    read_skins(asset, scene, hierarchy, shown);
    read_animations(asset, scene, hierarchy, meshes);
    return scene;
}

} // namespace
} // namespace gltf

Scene parse_gltf(std::string_view bytes, const Path& path, const FileReader& files, const ModelOptions& options) {
    gltf::Asset asset(gltf::split_chunks(bytes, path), path, files, options);
    return gltf::read_scene(asset);
}

} // namespace frameproof
