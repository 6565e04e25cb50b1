#include "renderer/load/models/gltf/animations.h"

#include "renderer/core/format.h"
#include "renderer/load/models/common/nodes.h"
#include "renderer/load/models/gltf/accessor.h"

#include <algorithm>

namespace frameproof::gltf {
namespace {

/// `weight_count` is the number of morph targets, for a channel of weights.
void read_keys(Asset& asset, const Field& sampler, Channel& channel, size_t weight_count) {
    constexpr std::string_view interpolations[] = {"STEP", "LINEAR", "CUBICSPLINE"};
    if (const auto interpolation = sampler.find("interpolation"))
        channel.interpolation = static_cast<Channel::Interpolation>(interpolation->choice(interpolations));

    const bool is_weights = channel.property == Channel::Property::weights;
    const size_t width = channel.property == Channel::Property::rotation ? 4 : is_weights ? 1 : 3;
    const Accessor times(asset, sampler.at("input"), {1});
    const Accessor values(asset, sampler.at("output"), {width});
    const size_t expected = times.count() * (channel.interpolation == Channel::Interpolation::cubic ? 3 : 1) *
                            (is_weights ? weight_count : 1);
    if (values.count() != expected)
        sampler.fail(format_text("{} key times need {} output elements, but there are {}", times.count(), expected,
                                 values.count()));

    asset.budget.key_numbers.spend(times.count() + values.count() * width, sampler);
    channel.times = times.read_flat();
    channel.values = values.read_flat();
    const auto disorder = std::is_sorted_until(channel.times.begin(), channel.times.end());
    if (disorder != channel.times.end())
        times.fail(format_text("key time {} is earlier than the one before it", disorder - channel.times.begin()));
}

std::optional<Channel> read_channel(Asset& asset, Scene& scene, const Hierarchy& hierarchy, const Field& animation,
                                    const Field& field) {
    const Field target = field.at("target");
    const auto reference = target.find("node"); // absent when an extension defines the target
    Channel channel;
    if (reference) channel.node = hierarchy.find(asset.item("nodes", *reference).index);
    if (!channel.node) return std::nullopt;

    constexpr std::string_view properties[] = {"translation", "rotation", "scale", "weights"};
    channel.property = static_cast<Channel::Property>(target.at("path").choice(properties));
    Node& node = scene.nodes[channel.node];
    if (channel.property != Channel::Property::weights)
        replace_matrix_with_transform(node); // glTF forbids a matrix here, but older exporters write one
    else if (node.weights.empty())
        return std::nullopt;
    read_keys(asset, item_of(animation.find("samplers"), "samplers", field.at("sampler")), channel,
              node.weights.size());
    return channel;
}

} // namespace

void read_animations(Asset& asset, Scene& scene, const Hierarchy& hierarchy) {
    for (const Field& field : items_of(asset.root(), "animations")) {
        Animation animation;
        animation.name = name_of(field);
        for (const Field& item : items_of(field, "channels"))
            asset.options().attempt("leaves the channel out", [&] {
                if (auto channel = read_channel(asset, scene, hierarchy, field, item))
                    animation.channels.push_back(std::move(*channel));
            });
        scene.animations.add(std::move(animation));
    }
}

} // namespace frameproof::gltf
