#pragma once

#include "renderer/load/models/gltf/hierarchy.h"
#include "renderer/load/models/gltf/meshes.h"

#include <set>

namespace frameproof::gltf {

/// What an animation's channel moves.
struct ChannelTarget {
    Channel channel;     // without keys
    size_t width = 1;    // of its accessor
    size_t count = 1;    // elements in each key
    bool scales = false; // it multiplies what another channel sets, and so must come after it
};

/// Resolves the JSON pointers of KHR_animation_pointer.
class Pointers {
public:
    Pointers(const Asset& asset, Scene& scene, const Hierarchy& hierarchy, const Meshes& meshes);

    /// A target for each place in the scene that the pointer leads to. Warns of one that we cannot animate.
    /// `animated` holds all the pointers of the same animation.
    std::vector<ChannelTarget> resolve(const std::string& pointer, const std::set<std::string>& animated);
    /// For a property of a node, such as "rotation" or "weights/2". None if there is no such property.
    std::optional<std::vector<ChannelTarget>> node_targets(size_t node, std::string_view property);

private:
    /// "/materials/3/emissiveFactor", taken apart.
    struct Pointer {
        [[nodiscard]] bool also_animates(std::string_view other) const {
            return animated.contains(owner + std::string(other));
        }

        std::string owner; // "/materials/3/"
        size_t index;
        std::string_view property;
        const std::set<std::string>& animated;
    };
    std::optional<std::vector<ChannelTarget>> material_targets(const Pointer& pointer);
    std::optional<std::vector<ChannelTarget>> light_targets(const Pointer& pointer);
    std::optional<std::vector<ChannelTarget>> camera_targets(const Pointer& pointer);

    const Asset& asset_;
    Scene& scene_;
    const Hierarchy& hierarchy_;
    const Meshes& meshes_;
    std::map<size_t, std::vector<Id<Node>>> light_nodes_; // by the index of the light
    std::map<size_t, std::vector<Id<Node>>> camera_nodes_;
};

} // namespace frameproof::gltf
