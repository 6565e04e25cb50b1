#include "renderer/load/models/gltf/gltf.h"

#include "renderer/core/format.h"
#include "renderer/load/models/gltf/accessor.h"
#include "renderer/load/models/gltf/animations.h"
#include "renderer/load/models/gltf/asset.h"
#include "renderer/load/models/gltf/meshes.h"
#include "renderer/load/models/gltf/primitive.h"
#include "renderer/scene/scene.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <map>
#include <numbers>

namespace frameproof::gltf {
namespace {

class DeclaredSizes {
public:
    explicit DeclaredSizes(const Asset& asset) : asset_(asset) {}

    void add_node(const Field& node) {
        if (!node.find("mesh")) return;
        const Item mesh = asset_.item("meshes", node.at("mesh"));
        const auto [entry, is_new] = primitives_of_mesh_.try_emplace(mesh.index);
        if (is_new)
            for (const Field& primitive : items_of(mesh, "primitives")) entry->second += add_primitive(primitive);
        uint64_t copies = 1;
        if (const auto instancing = extension(node, "EXT_mesh_gpu_instancing")) {
            for (const auto& [name, reference] : instancing->at("attributes").members()) copies = count(reference);
            budget_.instances.spend(copies, *instancing);
        }
        drawn_.spend(copies * std::min(entry->second, limits::drawn_primitives + 1), node);
    }

    void add_animation(const Field& animation) {
        for (const Field& channel : items_of(animation, "channels")) {
            const Item sampler = item_of(animation.find("samplers"), "samplers", channel.at("sampler"));
            const Item output = asset_.item("accessors", sampler.at("output"));
            const std::string& type = output.at("type").text();
            const size_t width = type == "VEC4" ? 4 : type == "VEC3" ? 3 : 1;
            budget_.key_numbers.spend(count(sampler.at("input")) + count_of(output) * width, sampler);
        }
    }

private:
    [[nodiscard]] size_t count(const Field& accessor) const { return count_of(asset_.item("accessors", accessor)); }

    /// Returns its triangles, lines or points.
    uint64_t add_primitive(const Field& primitive) {
        const auto positions = primitive.at("attributes").find("POSITION");
        if (!positions) return 0;
        const auto indices = primitive.find("indices");
        const Mode mode = mode_of(primitive);
        const size_t corners = list_length(mode, count(indices.value_or(*positions)));
        if (indices || !is_list(mode)) budget_.indices.spend(corners, primitive);
        // Indices may use few of their vertices, so those are counted only when they are read.
        if (!indices)
            budget_.vertices.spend(count(*positions) * (1 + items_of(primitive, "targets").size()),
                                   primitive.at("attributes"));
        return corners / (static_cast<size_t>(topology_of(mode)) + 1);
    }

    const Asset& asset_;
    ModelBudget budget_;
    Quota drawn_{limits::drawn_primitives, "triangles, lines and points, each instance counted"};
    std::map<size_t, uint64_t> primitives_of_mesh_;
};

/// Adds up what the JSON declares for these nodes and for the animations, and refuses a total past a limit before any
/// of it is allocated. An accessor needs no data, so a tiny file can declare gigabytes.
void refuse_declared_excess(const Asset& asset, std::span<const Item> shown) {
    DeclaredSizes sizes(asset);
    try {
        for (const Item& node : shown) sizes.add_node(node);
        for (const Field& animation : items_of(asset.root(), "animations")) sizes.add_animation(animation);
    } catch (const FinalInputError&) {
        throw;
    } catch (const InputError&) {
        return; // the reader of that part reports it, and each part has its own checks of the limits
    }
}

double above_zero(const Field& number) {
    if (real(number) < FLT_MIN) number.fail("it must be above 0");
    return number.number();
}

/// An item of "cameras", not yet on a node.
Camera read_camera(const Field& field) {
    constexpr std::string_view kinds[] = {"perspective", "orthographic"};
    const std::string_view kind = kinds[field.at("type").choice(kinds)];
    const Field lens = field.at(kind);
    Camera camera;
    camera.name = name_of(field);
    if (kind == "perspective") {
        camera.vertical_fov = above_zero(lens.at("yfov"));
        if (camera.vertical_fov >= std::numbers::pi) lens.at("yfov").fail("it must be below pi: the unit is radians");
        camera.near_plane = above_zero(lens.at("znear"));
        if (const auto ratio = lens.find("aspectRatio")) camera.aspect_ratio = real(*ratio);
    } else {
        camera.orthographic_height = 2 * std::abs(real(lens.at("ymag")));
        if (*camera.orthographic_height < FLT_MIN) lens.at("ymag").fail("it must not be 0");
        if (const auto half_width = lens.find("xmag"))
            camera.aspect_ratio = 2 * std::abs(real(*half_width)) / *camera.orthographic_height;
        camera.near_plane = real(lens.at("znear"));
    }
    if (const auto limit = lens.find("zfar")) {
        camera.far_plane = real(*limit);
        if (camera.far_plane <= camera.near_plane) limit->fail("it must be above znear");
    }
    return camera;
}

/// From a node's KHR_lights_punctual object.
Light read_light(Asset& asset, const Field& attachment) {
    asset.budget.lights.spend(1, attachment);
    const auto lights = extension(asset.root(), "KHR_lights_punctual");
    const Item field = item_of(lights ? lights->find("lights") : std::nullopt, "lights", attachment.at("light"));

    constexpr std::string_view kinds[] = {"directional", "point", "spot"};
    Light light;
    light.kind = static_cast<Light::Kind>(field.at("type").choice(kinds));
    read_into(light.color, field, "color");
    light.color = glm::clamp(light.color, 0.0F, 1.0F);
    if (const auto intensity = field.find("intensity"))
        light.color *= static_cast<float>(intensity->number(0, FLT_MAX));
    // Some exporters write a range of 0 for none.
    if (const auto range = field.find("range"); range && range->number() != 0 && light.kind != Light::Kind::directional)
        light.range = static_cast<float>(above_zero(*range));
    if (const auto spot = field.find("spot")) {
        read_into(light.inner_cone, *spot, "innerConeAngle");
        read_into(light.outer_cone, *spot, "outerConeAngle");
        light.outer_cone = std::clamp(light.outer_cone, 0.0F, std::numbers::pi_v<float> / 2);
        light.inner_cone = std::clamp(light.inner_cone, 0.0F, light.outer_cone);
    }
    return light;
}

/// From a node's EXT_mesh_gpu_instancing object. Each instance costs `part_count` of the budget.
Instances read_instances(Asset& asset, const Field& instancing, size_t part_count) {
    const Field attributes = instancing.at("attributes");
    const auto members = attributes.members();
    if (members.empty()) attributes.fail("there are no attributes");
    const size_t count = count_of(asset.item("accessors", members.front().second));
    asset.budget.instances.spend(count * part_count, instancing);

    const auto read = [&]<class T>(std::string_view name, const T& absent) {
        const auto reference = attributes.find(name);
        if (!reference) return std::vector<T>(count, absent);
        const Accessor accessor(asset, *reference, {sizeof(T) / sizeof(float)});
        if (accessor.count() != count)
            reference->fail(format_text("its accessor has {} elements, but {} has {}", accessor.count(),
                                        members.front().first, count));
        return accessor.read<T>();
    };
    const auto translations = read("TRANSLATION", glm::vec3(0));
    const auto rotations = read("ROTATION", glm::vec4(0, 0, 0, 1));
    const auto scales = read("SCALE", glm::vec3(1));
    Instances instances;
    instances.reserve(count);
    for (size_t i = 0; i < count; ++i) {
        const glm::dquat rotation(rotations[i].w, rotations[i].x, rotations[i].y, rotations[i].z);
        instances.emplace_back(Transform{translations[i], glm::normalize(rotation), scales[i]}.matrix());
    }
    return instances;
}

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
} // namespace frameproof::gltf

namespace frameproof {

Scene parse_gltf(std::string_view bytes, const Path& path, const FileReader& files, const ModelOptions& options) {
    gltf::Asset asset(bytes, path, files, options);
    return gltf::read_scene(asset);
}

} // namespace frameproof
