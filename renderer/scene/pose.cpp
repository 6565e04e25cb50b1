#include "renderer/scene/pose.h"

#include "renderer/scene/scene.h"

#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>

namespace frameproof {
namespace {

std::vector<double> slerp_keys(const float* from, const float* to, double blend) {
    const auto quaternion = [](const float* key) { return glm::normalize(glm::dquat(key[3], key[0], key[1], key[2])); };
    const glm::dquat result = glm::slerp(quaternion(from), quaternion(to), blend);
    return {result.x, result.y, result.z, result.w};
}

bool is_skinned(const Node& node, const Mesh& mesh) {
    return node.skin && !mesh.influences.empty();
}

std::vector<const Animation*> playing_animations(const Scene& scene, const Settings& settings) {
    std::vector<const Animation*> playing;
    if (settings.animation)
        playing.push_back(&choose_named(scene, scene.animations, "animation", *settings.animation));
    else if (!scene.animations.empty())
        playing.push_back(&*scene.animations.begin());
    for (const Animation& motion : scene.motions) playing.push_back(&motion);
    return playing;
}

template <class Vector>
void add_displacement(std::vector<Vector>& values, const std::vector<Vector>& displacements, const Vector& weight) {
    if (values.size() != displacements.size()) return;
    for (size_t index = 0; index < values.size(); ++index) values[index] += weight * displacements[index];
}

void add_morph_target(Vertices& vertices, const Vertices& target, float weight) {
    add_displacement(vertices.positions, target.positions, glm::vec3(weight));
    add_displacement(vertices.normals, target.normals, glm::vec3(weight));
    add_displacement(vertices.tangents, target.tangents, glm::vec4(glm::vec3(weight), 0));
    add_displacement(vertices.colors, target.colors, glm::vec4(weight));
    for (size_t set = 0; set < vertices.uvs.size(); ++set)
        add_displacement(vertices.uvs[set], target.uvs[set], glm::vec2(weight));
}

void apply_skin(Vertices& vertices, const Mesh& mesh, const std::vector<glm::mat4>& joints) {
    for (size_t vertex = 0; vertex < vertices.positions.size(); ++vertex) {
        glm::mat4 blend(0);
        for (const auto& set : mesh.influences)
            for (int slot = 0; slot < 4; ++slot)
                if (const float weight = set[vertex].weights[slot]; weight != 0)
                    blend += weight * joints.at(set[vertex].joints[slot]);
        // The last element is the sum of the weights, which exporters round.
        if (blend[3][3] == 0) continue;
        blend /= blend[3][3];

        vertices.positions[vertex] = blend * glm::vec4(vertices.positions[vertex], 1);
        const glm::mat3 linear(blend);
        if (!vertices.normals.empty()) {
            glm::vec3& normal = vertices.normals[vertex];
            const glm::mat3 cofactors(cross(linear[1], linear[2]), cross(linear[2], linear[0]),
                                      cross(linear[0], linear[1]));
            normal = normalize_or(cofactors * normal, normal);
        }
        if (!vertices.tangents.empty()) {
            glm::vec4& tangent = vertices.tangents[vertex];
            tangent = {normalize_or(linear * glm::vec3(tangent), tangent), tangent.w};
        }
    }
}

} // namespace

std::vector<double> Channel::sample(double time) const {
    const bool cubic = interpolation == Interpolation::cubic;
    const size_t stride = values.size() / times.size();
    const size_t width = cubic ? stride / 3 : stride;
    const auto value_of = [&](size_t key) { return values.data() + key * stride + (cubic ? width : 0); };

    // Compared as floats, so that a time typed as a key's decimal lands on that key.
    const auto next =
        static_cast<size_t>(std::upper_bound(times.begin(), times.end(), static_cast<float>(time)) - times.begin());
    const size_t key = next == 0 ? 0 : next - 1;
    const float* from = value_of(key);
    std::vector<double> result(from, from + width);
    if (next == 0 || next == times.size() || interpolation == Interpolation::step) return result;

    const float* to = value_of(next);
    const double span = static_cast<double>(times[next]) - times[key];
    const double t = std::clamp((time - times[key]) / span, 0.0, 1.0);
    if (!cubic && property == Property::rotation) return slerp_keys(from, to, t);
    // The cubic is a Hermite spline, whose tangents are per second.
    const double blend = cubic ? t * t * (3 - 2 * t) : t;
    for (size_t index = 0; index < width; ++index) {
        result[index] += blend * (static_cast<double>(to[index]) - from[index]);
        if (cubic) result[index] += span * t * (1 - t) * ((1 - t) * (from + width)[index] - t * (to - width)[index]);
    }
    return result;
}

Pose::Pose(const Scene& scene, const Settings& settings, std::optional<double> time) : scene_(&scene) {
    std::vector<Transform> local;
    local.reserve(scene.nodes.size());
    for (const Node& node : scene.nodes) {
        local.push_back(node.transform);
        visible_.push_back(node.visible);
    }

    for (const Animation* animation : playing_animations(scene, settings)) {
        if (!time) break;
        const double moment = animation->loop_seconds > 0 ? std::fmod(*time, animation->loop_seconds) : *time;
        for (const Channel& channel : animation->channels) apply(channel, channel.sample(moment), local);
    }
    world_.reserve(scene.nodes.size());
    for (const Node& node : scene.nodes) {
        if (node.parent && !is_visible(node.parent)) visible_[world_.size()] = false;
        const glm::dmat4 own = node.matrix ? *node.matrix : local[world_.size()].matrix();
        world_.push_back(node.parent ? world_.at(node.parent.index) * own : own);
    }
}

void Pose::apply(const Channel& channel, std::span<const double> values, std::vector<Transform>& local) {
    using enum Channel::Property;
    if (channel.property == other) return apply_setter(channel, values);
    Transform& transform = local.at(channel.node.index);
    if (channel.property == translation) transform.translation = {values[0], values[1], values[2]};
    if (channel.property == rotation)
        transform.rotation = normalize(glm::dquat(values[3], values[0], values[1], values[2]));
    if (channel.property == scale) transform.scale = {values[0], values[1], values[2]};
    if (channel.property == visible) visible_[channel.node.index] = values[0] != 0;
    if (channel.property != weights) return;
    const std::vector<float>& rest = scene_->nodes[channel.node].weights;
    std::vector<double>& moved = animated_weights_.try_emplace(channel.node, rest.begin(), rest.end()).first->second;
    moved.resize(std::max(moved.size(), channel.first_weight + values.size()));
    std::ranges::copy(values, &moved[channel.first_weight]);
}

void Pose::apply_setter(const Channel& channel, std::span<const double> values) {
    if (const auto* set = std::get_if<Setter<Material>>(&channel.set))
        (*set)(animated_materials_.try_emplace(channel.material, scene_->materials[channel.material]).first->second,
               values);
    if (const auto* set = std::get_if<Setter<Light>>(&channel.set))
        (*set)(
            animated_lights_.try_emplace(channel.node, scene_->lights[scene_->nodes[channel.node].light]).first->second,
            values);
    if (const auto* set = std::get_if<Setter<Camera>>(&channel.set))
        for (const Camera& camera : scene_->cameras)
            if (camera.node == channel.node)
                (*set)(animated_cameras_.try_emplace(channel.node, camera).first->second, values);
}

const Material& Pose::animated(const Material& material) const {
    const auto found = animated_materials_.find(scene_->materials.id_of(material));
    return found == animated_materials_.end() ? material : found->second;
}

const Camera& Pose::animated(const Camera& camera) const {
    const auto found = animated_cameras_.find(camera.node);
    return found == animated_cameras_.end() ? camera : found->second;
}

Light Pose::light(Id<Node> node) const {
    const auto found = animated_lights_.find(node);
    Light posed = found == animated_lights_.end() ? scene_->lights[scene_->nodes[node].light] : found->second;
    if (!is_visible(node)) posed.color = {};
    return posed;
}

bool Pose::deforms(const Node& node, const Mesh& mesh) {
    return is_skinned(node, mesh) || !mesh.morph_targets.empty();
}

glm::dmat4 Pose::placement(Id<Node> id, const Mesh& mesh) const {
    const Node& node = scene_->nodes[id];
    if (!is_skinned(node, mesh)) return world(id);
    // Joints alone place a skinned mesh. Its vertices are kept near the first, where floats are precise, and a
    // mirrored skeleton's reflection stays in the transform, where it turns the winding.
    const Skin& skin = scene_->skins[node.skin];
    const glm::dmat4& first = world(skin.joints.at(0));
    const bool mirrored = determinant(glm::dmat3(first * skin.inverse_binds.at(0))) < 0;
    return scale(translate(glm::dmat4(1), glm::dvec3(first[3])), {mirrored ? -1 : 1, 1, 1});
}

Vertices Pose::deform(Id<Node> id, const Mesh& mesh) const {
    const Node& node = scene_->nodes[id];
    const auto animated = animated_weights_.find(id);
    const auto weights = animated != animated_weights_.end()
                             ? animated->second
                             : std::vector<double>(node.weights.begin(), node.weights.end());
    Vertices vertices = mesh.vertices;
    for (size_t target = 0; target < std::min(weights.size(), mesh.morph_targets.size()); ++target)
        if (weights[target] != 0)
            add_morph_target(vertices, mesh.morph_targets[target], static_cast<float>(weights[target]));
    if (!is_skinned(node, mesh)) return vertices;

    const Skin& skin = scene_->skins[node.skin];
    const glm::dmat4 to_placement = glm::inverse(placement(id, mesh));
    std::vector<glm::mat4> joints;
    joints.reserve(skin.joints.size());
    for (size_t joint = 0; joint < skin.joints.size(); ++joint)
        joints.emplace_back(to_placement * world(skin.joints[joint]) * skin.inverse_binds.at(joint));
    apply_skin(vertices, mesh, joints);
    return vertices;
}

bool is_animated(const Scene& scene) {
    return !scene.animations.empty() || !scene.motions.empty();
}

} // namespace frameproof
