#include "renderer/scene/pose.h"

#include "renderer/scene/choice.h"

#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>

#include <cmath>

namespace frameproof {
namespace {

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

Pose::Pose(const Scene& scene, const Settings& settings, std::optional<double> time) : scene_(&scene) {
    std::vector<Transform> local;
    local.reserve(scene.nodes.size());
    for (const Node& node : scene.nodes) local.push_back(node.transform);

    for (const Animation* animation : playing_animations(scene, settings)) {
        if (!time) break;
        const double moment = animation->loop_seconds > 0 ? std::fmod(*time, animation->loop_seconds) : *time;
        for (const Channel& channel : animation->channels) {
            std::vector<double> v = channel.sample(moment);
            Transform& transform = local.at(channel.node.index);
            switch (channel.property) {
            case Channel::Property::translation: transform.translation = {v[0], v[1], v[2]}; break;
            case Channel::Property::rotation: transform.rotation = normalize(glm::dquat(v[3], v[0], v[1], v[2])); break;
            case Channel::Property::scale: transform.scale = {v[0], v[1], v[2]}; break;
            case Channel::Property::weights: animated_weights_[channel.node] = std::move(v); break;
            }
        }
    }

    world_.reserve(scene.nodes.size());
    for (const Node& node : scene.nodes) {
        const glm::dmat4 own = node.matrix ? *node.matrix : local[world_.size()].matrix();
        world_.push_back(node.parent ? world_.at(node.parent.index) * own : own);
    }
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
