#include "renderer/load/models/gltf/animations.h"

#include "renderer/core/format.h"
#include "renderer/core/values.h"
#include "renderer/load/models/gltf/accessor.h"
#include "renderer/load/models/gltf/pointers.h"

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

void read_keys(Asset& asset, const Field& sampler, ChannelTarget& target) {
    Channel& channel = target.channel;
    constexpr std::string_view interpolations[] = {"STEP", "LINEAR", "CUBICSPLINE"};
    if (const auto interpolation = sampler.find("interpolation"))
        channel.interpolation = static_cast<Channel::Interpolation>(interpolation->choice(interpolations));

    const Accessor times(asset, sampler.at("input"), {1});
    const Accessor values(asset, sampler.at("output"), {target.width});
    const size_t expected =
        times.count() * (channel.interpolation == Channel::Interpolation::cubic ? 3 : 1) * target.count;
    if (values.count() != expected)
        sampler.fail(format_text("{} key times need {} output elements, but there are {}", times.count(), expected,
                                 values.count()));

    asset.budget.key_numbers.spend(times.count() + values.count() * target.width, sampler);
    channel.times = times.read_flat();
    channel.values = values.read_flat();
    const auto disorder = std::is_sorted_until(channel.times.begin(), channel.times.end());
    if (disorder != channel.times.end())
        times.fail(format_text("key time {} is earlier than the one before it", disorder - channel.times.begin()));
}

std::optional<Field> pointer_of(const Field& channel) {
    const auto owner = extension(channel.at("target"), "KHR_animation_pointer");
    return owner ? owner->find("pointer") : std::nullopt;
}

std::vector<ChannelTarget> targets_of(const Asset& asset, Pointers& pointers, const Field& channel,
                                      const std::set<std::string>& animated) {
    if (const auto pointer = pointer_of(channel))
        return blame(*pointer, [&] { return pointers.resolve(pointer->text(), animated); });
    const Field target = channel.at("target");
    const auto node = target.find("node"); // absent when another extension defines the target
    if (!node) return {};
    constexpr std::string_view properties[] = {"translation", "rotation", "scale", "weights"};
    return pointers.node_targets(asset.item("nodes", *node).index, properties[target.at("path").choice(properties)])
        .value_or(std::vector<ChannelTarget>());
}

Animation read_animation(Asset& asset, Pointers& pointers, const Field& field) {
    const std::vector<Field> channels = items_of(field, "channels");
    std::set<std::string> animated;
    for (const Field& channel : channels)
        if (const auto pointer = pointer_of(channel)) animated.insert(pointer->text());
    std::vector<ChannelTarget> targets;
    for (const Field& channel : channels)
        asset.options().attempt("leaves the channel out", [&] {
            for (ChannelTarget& target : targets_of(asset, pointers, channel, animated)) {
                read_keys(asset, item_of(field.find("samplers"), "samplers", channel.at("sampler")), target);
                targets.push_back(std::move(target));
            }
        });
    std::ranges::stable_sort(targets, {}, &ChannelTarget::scales);
    Animation animation{name_of(field)};
    for (ChannelTarget& target : targets) animation.channels.push_back(std::move(target.channel));
    return animation;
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

void read_animations(Asset& asset, Scene& scene, const Hierarchy& hierarchy, const Meshes& meshes) {
    const std::vector<Field> animations = items_of(asset.root(), "animations");
    if (animations.empty()) return;
    Pointers pointers(asset, scene, hierarchy, meshes);
    for (const Field& field : animations) scene.animations.add(read_animation(asset, pointers, field));
}

} // namespace frameproof::gltf
