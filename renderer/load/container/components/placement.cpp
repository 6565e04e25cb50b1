#include "renderer/load/container/components/placement.h"

#include "renderer/core/limits.h"
#include "renderer/scene/mesh.h"
#include "renderer/scene/shapes.h"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>

namespace frameproof {

using namespace values;

namespace {

Animation read_path(Properties& in) {
    const auto times = in.required("times", Numbers{1, {0, limits::seconds}}, "Seconds, in rising order");
    const auto positions = in.required("positions", Numbers{3}, "One for each time");
    const bool loop = in.get("loop", Flag{}, false, "Start again after the last time");
    in.check(!times.empty() && std::ranges::is_sorted(times), "times", "expected one or more times in rising order");
    in.check(positions.size() == 3 * times.size(), "positions", "expected one position for each time");
    Channel channel{.times = {times.begin(), times.end()}, .values = {positions.begin(), positions.end()}};
    return {.channels = {std::move(channel)}, .loop_seconds = loop && !times.empty() ? times.back() : 0};
}

/// One whole turn as key frames. Spherical interpolation between them is exact.
Animation spin_motion(const glm::dvec3& degrees_per_second, const glm::dquat& start) {
    constexpr int quarters = 4;
    const double period = 360 / glm::length(degrees_per_second);
    Channel channel{.property = Channel::Property::rotation};
    for (int quarter = 0; quarter <= quarters; ++quarter) {
        const glm::quat key(glm::angleAxis(glm::radians(90.0 * quarter), glm::normalize(degrees_per_second)) * start);
        channel.times.push_back(static_cast<float>(period * quarter / quarters));
        channel.values.insert(channel.values.end(), {key.x, key.y, key.z, key.w});
    }
    return {.channels = {std::move(channel)}, .loop_seconds = period};
}

Placement read_placement_section(Properties& in) {
    Transform transform;
    transform.translation = in.get("position", Vector<3>{}, 0, "In its parent");
    transform.rotation = glm::radians(in.get("rotation", Vector<3>{}, 0, "Degrees about X, then Y, then Z"));
    transform.scale = in.get("scale", Vector<3>{}, 1, "Applied before the rotation. A negative one mirrors");

    std::vector<Animation> motions;
    const glm::dvec3 spin = in.get("spin", Vector<3>{}, 0, "An axis, whose length is the degrees turned each second");
    if (glm::length(spin) > positive.least) motions.push_back(spin_motion(spin, transform.rotation));
    if (auto path =
            in.optional("path", Record("Path", read_path), "Moves it in straight lines, in place of `position`")) {
        // The rest pose is the path's start.
        const std::vector<float>& start = path->channels.front().values;
        transform.translation = {start[0], start[1], start[2]};
        motions.push_back(std::move(*path));
    }
    in.at_most_one_of({"position", "path"});
    if (motions.empty()) return {transform};
    return {transform, std::make_shared<const std::vector<Animation>>(std::move(motions))};
}

} // namespace

Placement read_placement(Properties& in) {
    return in.shared("Placement", read_placement_section);
}

std::shared_ptr<Prefab> Placement::prefab() const {
    auto prefab = std::make_shared<Prefab>();
    prefab->node.transform = transform;
    if (!motions) return prefab;
    for (const Animation& motion : *motions)
        prefab->cost.key_numbers += static_cast<double>(motion.channels.front().values.size());
    prefab->actions.emplace_back([all = motions](Assembly& assembly, Id<Node> node) {
        for (const Animation& motion : *all) assembly.scene.motions.emplace_back(motion).channels.front().node = node;
    });
    return prefab;
}

std::shared_ptr<Prefab> Placement::prefab(Assembly& assembly, Mesh mesh, Id<Material> material) const {
    if (!material && !assembly.default_material)
        assembly.default_material = assembly.scene.materials.add({.metallic = 0});
    const Part part{assembly.scene.meshes.add(std::move(mesh)), material ? material : assembly.default_material};
    std::shared_ptr<Prefab> placed = prefab();
    placed->node.parts.push_back(part);
    placed->cost.instances = 1;
    placed->cost.primitives = static_cast<double>(primitive_count(assembly.scene.meshes[part.mesh]));
    return placed;
}

ShapeProperties read_shape(Properties& in) {
    const Placement placement = read_placement(in);
    return in.shared("Shape", [&](Properties&) {
        return ShapeProperties{
            placement, in.optional("material", in.reference(Family::material), "Without one, it is matt white"),
            in.get("uv_scale", Vector<2, float>{}, 1, "Multiplies the texture coordinates, to repeat every map"),
            in.get("inside_out", Flag{}, false, "Reverses the faces and normals, for a room or a sky")};
    });
}

std::shared_ptr<Prefab> ShapeProperties::prefab(Assembly& assembly, Mesh mesh) const {
    for (glm::vec2& uv : mesh.vertices.uvs[0]) uv *= uv_scale;
    if (inside_out) flip_faces(mesh);
    return placement.prefab(assembly, std::move(mesh), material ? assembly.material(*material) : Id<Material>{});
}

Cost grid_cost(glm::ivec2 segments) {
    return {.vertices = (segments.x + 1.0) * (segments.y + 1.0), .indices = 6.0 * segments.x * segments.y};
}

glm::dmat4 read_aim(Properties& in, const Json& position, const Json& direction) {
    const glm::dvec3 eye = in.get("position", Vector<3>{}, position, "In its parent");
    glm::dvec3 forward = in.get("direction", Vector<3>{}, direction, "The way that it points");
    const auto target = in.optional("target", Vector<3>{}, "A point to aim at, in place of `direction`");
    const glm::dvec3 up = in.get("up", Vector<3>{}, Json::Array{0, 1, 0}, "The top of its view");
    in.at_most_one_of({"direction", "target"});
    if (target) forward = *target - eye;
    in.check(glm::length(forward) > 0, target ? "target" : "direction",
             target ? "the target is at the position, which leaves no direction" : "a direction cannot be 0");
    return facing(eye, forward, up);
}

Recipe action_recipe(const Prefab::Action& action) {
    return [action](Assembly&) -> Product { return std::make_shared<const Prefab>(Prefab{.actions = {action}}); };
}

void replace_materials(Prefab& prefab, Assembly& assembly, std::optional<Ref> material) {
    if (!material) return;
    prefab.actions.emplace_back([id = assembly.material(*material)](Assembly& placing, Id<Node> first) {
        for (Node& node : nodes_from(placing.scene, first))
            for (Part& part : node.parts) part.material = id;
    });
}

std::span<Node> nodes_from(Scene& scene, Id<Node> first) {
    return {scene.nodes.begin() + first.index, scene.nodes.end()};
}

} // namespace frameproof
