#include "renderer/core/format.h"
#include "renderer/load/models/gltf/accessor.h"
#include "renderer/load/models/gltf/animations.h"

#include <algorithm>

namespace frameproof::gltf {
namespace {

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
