#include "renderer/load/models/gltf/hierarchy.h"

#include "renderer/core/format.h"
#include "renderer/load/models/gltf/accessor.h"

#include <glm/gtc/type_ptr.hpp>

#include <algorithm>
#include <iterator>
#include <map>

namespace frameproof::gltf {
namespace {

Node placed_node(const Field& field) {
    Node node{.name = name_of(field)};
    read_into(node.transform.translation, field, "translation");
    read_into(node.transform.scale, field, "scale");
    glm::dvec4 rotation(0, 0, 0, 1);
    read_into(rotation, field, "rotation");
    if (glm::length(rotation) == 0) field.at("rotation").fail("a quaternion of length 0 is not a rotation");
    rotation = glm::normalize(rotation);
    node.transform.rotation = {rotation.w, rotation.x, rotation.y, rotation.z};
    if (const auto numbers = field.find("matrix")) {
        glm::dmat4 matrix(1);
        read_reals(*numbers, {glm::value_ptr(matrix), 16});
        // Some exporters write an identity matrix beside the translation, rotation and scale that they mean.
        if (matrix != glm::dmat4(1)) node.matrix = matrix;
    }
    if (const auto visibility = extension(field, "KHR_node_visibility"))
        node.visible = !visibility->find("visible") || flag_of(*visibility, "visible");
    return node;
}

Skin read_skin(Asset& asset, Hierarchy& hierarchy, const Field& field) {
    Skin skin;
    for (const Field& joint : field.at("joints").items())
        skin.joints.push_back(hierarchy.add(asset.item("nodes", joint).index));
    if (skin.joints.empty()) field.at("joints").fail("the skin has no joints");
    skin.inverse_binds.assign(skin.joints.size(), glm::dmat4(1));
    if (const auto reference = field.find("inverseBindMatrices")) {
        const Accessor accessor(asset, *reference, {16});
        if (accessor.count() < skin.joints.size())
            reference->fail(format_text("there are {} matrices for {} joints", accessor.count(), skin.joints.size()));
        asset.budget.key_numbers.spend(accessor.count() * accessor.width(), accessor);
        const auto matrices = accessor.read<glm::mat4>();
        std::copy_n(matrices.begin(), skin.joints.size(), skin.inverse_binds.begin());
    }
    return skin;
}

size_t highest_joint(const Mesh& mesh) {
    uint16_t highest = 0;
    for (const auto& set : mesh.influences)
        for (const JointInfluences& four : set)
            highest = std::max({highest, four.joints.x, four.joints.y, four.joints.z, four.joints.w});
    return highest;
}

} // namespace

Hierarchy::Hierarchy(Asset& asset, Scene& scene)
    : asset_(asset), scene_(scene), nodes_(items_of(asset.root(), "nodes")) {
    asset.budget.nodes.spend(nodes_.size(), asset.root());
    parents_.assign(nodes_.size(), no_parent);
    ids_.resize(nodes_.size());
    for (size_t parent = 0; parent < nodes_.size(); ++parent) {
        for (const Field& reference : items_of(nodes_[parent], "children")) {
            const size_t child = asset.item("nodes", reference).index;
            if (parents_[child] != no_parent)
                reference.fail(format_text("nodes[{}] is already a child of nodes[{}]", child, parents_[child]));
            parents_[child] = parent;
        }
    }
    refuse_cycles();
}

void Hierarchy::refuse_cycles() const {
    std::vector<size_t> reached_from(nodes_.size(), no_parent);
    for (size_t start = 0; start < nodes_.size(); ++start) {
        size_t node = start;
        for (; node != no_parent && reached_from[node] == no_parent; node = parents_[node]) reached_from[node] = start;
        if (node != no_parent && reached_from[node] == start)
            nodes_[node].fail("the node is its own ancestor: the hierarchy has a cycle");
    }
}

std::vector<size_t> Hierarchy::roots(const std::optional<std::string>& choice) const {
    const std::vector<Field> scenes = items_of(asset_.root(), "scenes");
    std::optional<Field> scene;
    if (choice)
        scene = scenes[choose(scenes, *choice, "scene", asset_.path())];
    else if (const auto reference = asset_.root().find("scene"))
        scene = asset_.item("scenes", *reference);
    else if (!scenes.empty())
        scene = scenes.front();

    std::vector<size_t> found;
    if (scene) {
        for (const Field& reference : items_of(*scene, "nodes")) found.push_back(asset_.item("nodes", reference).index);
    } else {
        for (size_t node = 0; node < nodes_.size(); ++node)
            if (parents_[node] == no_parent) found.push_back(node);
    }
    return found;
}

std::vector<Item> Hierarchy::add_scene(const std::optional<std::string>& choice) {
    std::vector<Item> shown;
    std::vector<bool> seen(nodes_.size()); // some exporters list every node as a root
    std::vector<size_t> pending = roots(choice);
    std::reverse(pending.begin(), pending.end());
    while (!pending.empty()) {
        const size_t node = pending.back();
        pending.pop_back();
        if (seen[node]) continue;
        seen[node] = true;
        add(node);
        shown.push_back({nodes_[node], node});
        const std::vector<Field> children = items_of(nodes_[node], "children");
        std::transform(children.rbegin(), children.rend(), std::back_inserter(pending),
                       [&](const Field& child) { return asset_.item("nodes", child).index; });
    }
    return shown;
}

Id<Node> Hierarchy::add(size_t index) {
    std::vector<size_t> missing;
    for (size_t node = index; node != no_parent && !ids_[node]; node = parents_[node]) missing.push_back(node);
    for (; !missing.empty(); missing.pop_back()) {
        const size_t at = missing.back();
        Node node = placed_node(nodes_[at]);
        if (parents_[at] != no_parent) node.parent = ids_[parents_[at]];
        ids_[at] = scene_.nodes.add(std::move(node));
    }
    return ids_[index];
}

void read_skins(Asset& asset, Scene& scene, Hierarchy& hierarchy, std::span<const Item> shown) {
    std::vector<size_t> highest_joints;
    for (const Mesh& mesh : scene.meshes) highest_joints.push_back(highest_joint(mesh));

    std::map<size_t, Id<Skin>> skins;
    const auto attach = [&](const Item& item, const Field& reference) {
        const Item skin = asset.item("skins", reference);
        Id<Skin>& id = skins[skin.index];
        if (!id) id = scene.skins.add(read_skin(asset, hierarchy, skin));

        Node& node = scene.nodes[hierarchy.find(item.index)];
        const size_t joint_count = scene.skins[id].joints.size();
        for (const Part& part : node.parts)
            if (highest_joints[part.mesh.index] >= joint_count)
                reference.fail(format_text("the node's mesh uses joint {}, but the skin has {} joints",
                                           highest_joints[part.mesh.index], joint_count));
        for (const Part& part : node.parts)
            if (!scene.meshes[part.mesh].influences.empty()) node.skin = id;
    };
    for (const Item& item : shown)
        if (const auto reference = item.find("skin"))
            asset.options().attempt("draws the mesh without its skin", [&] { attach(item, *reference); });
}

} // namespace frameproof::gltf
