#include "renderer/load/fuzz/targets.h"
#include "renderer/scene/mesh.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace frameproof {
namespace {

void require(bool holds, const char* promise) {
    if (!holds) throw std::logic_error(std::string("a loader broke the promise that ") + promise);
}

template <class T>
void require_known(Id<T> id, const Table<T>& table) {
    require(!id || id.index < table.size(), "ids are in range");
}

template <class Vector>
void check_attribute(const std::vector<Vector>& values, size_t count) {
    require(values.empty() || values.size() == count, "attributes are as long as the positions");
    for (const Vector& value : values)
        for (int i = 0; i < Vector::length(); ++i) require(std::isfinite(value[i]), "vertices are finite");
}

void check_vertices(const Vertices& vertices, size_t count) {
    check_attribute(vertices.positions, count);
    check_attribute(vertices.normals, count);
    check_attribute(vertices.tangents, count);
    for (const auto& uvs : vertices.uvs) check_attribute(uvs, count);
    check_attribute(vertices.colors, count);
}

void check_mesh(const Mesh& mesh) {
    const size_t count = mesh.vertices.positions.size();
    require(count > 0, "a mesh has vertices");
    check_vertices(mesh.vertices, count);
    for (const Vertices& target : mesh.morph_targets) check_vertices(target, count);
    for (const auto& set : mesh.influences) require(set.size() == count, "every vertex has influences");
    for (const uint32_t index : mesh.indices) require(index < count, "indices are in range");
    const size_t corners = static_cast<size_t>(mesh.topology) + 1;
    require(corner_count(mesh) % corners == 0, "primitives are whole");
}

void check_node(const Scene& scene, const Node& node) {
    require(!node.parent || node.parent < scene.nodes.id_of(node), "parents come first");
    require_known(node.instances, scene.instances);
    require_known(node.light, scene.lights);
    const glm::dmat4 matrix = node.matrix.value_or(node.transform.matrix());
    check_attribute(std::vector{matrix[0], matrix[1], matrix[2], matrix[3]}, 4);
    for (const Part& part : node.parts) {
        require(part.mesh.index < scene.meshes.size() && part.material.index < scene.materials.size(),
                "parts are whole");
        if (!node.skin) continue;
        for (const auto& set : scene.meshes[part.mesh].influences)
            for (const JointInfluences& four : set)
                for (int i = 0; i < 4; ++i)
                    require(four.joints[i] < scene.skins[node.skin].joints.size(), "joints are within the skin");
    }
}

void check_animation(const Scene& scene, const Animation& animation) {
    for (const Channel& channel : animation.channels) {
        using enum Channel::Property;
        const size_t parts = channel.interpolation == Channel::Interpolation::cubic ? 3 : 1;
        require(!channel.times.empty() && std::ranges::is_sorted(channel.times), "key times never decrease");
        const size_t width = channel.values.size() / (channel.times.size() * parts);
        require(width > 0 && channel.values.size() == channel.times.size() * width * parts, "every key has its values");
        require_known(channel.material, scene.materials);
        if (channel.material) continue;
        const Node& node = scene.nodes[channel.node];
        if (channel.property == weights) require(channel.first_weight + width <= node.weights.size(), "weights exist");
        if (channel.property > scale) continue;
        require(!node.matrix, "an animated node has no matrix");
        require(width == (channel.property == rotation ? 4U : 3U), "a key is as wide as its property");
    }
}

} // namespace

void check_invariants(const Scene& scene) {
    for (const Image& image : scene.images)
        require(image.size.area() > 0 && image.pixels.size() == image.size.area(), "images are decoded");
    for (const Texture& texture : scene.textures) {
        require_known(texture.image, scene.images);
        require_known(texture.target, scene.targets);
        require_known(texture.data, scene.texture_data);
    }
    for (const Material& material : scene.materials)
        for (const auto& [map, use] : material.maps)
            require(use.texture.index < scene.textures.size() && use.uv_set < 2, "maps have textures");
    for (const Mesh& mesh : scene.meshes) check_mesh(mesh);
    for (const Node& node : scene.nodes) check_node(scene, node);
    for (const Skin& skin : scene.skins) {
        require(skin.inverse_binds.size() == skin.joints.size(), "every joint has a matrix");
        for (const Id<Node> joint : skin.joints) require_known(joint, scene.nodes);
    }
    for (const Camera& camera : scene.cameras) require_known(camera.node, scene.nodes);
    for (const Animation& animation : scene.animations) check_animation(scene, animation);
    for (const Animation& motion : scene.motions) check_animation(scene, motion);
}

} // namespace frameproof
