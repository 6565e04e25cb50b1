#pragma once

#include "renderer/scene/scene.h"

namespace frameproof {

/// Where every node is at one time, and what animations have made of materials, lights and cameras.
class Pose {
public:
    /// With no time, it is the rest pose. Throws InputError when the settings name an animation that is not there.
    Pose(const Scene& scene, const Settings& settings, std::optional<double> time);

    [[nodiscard]] const glm::dmat4& world(Id<Node> node) const { return world_[node.index]; }
    [[nodiscard]] bool is_visible(Id<Node> node) const { return visible_[node.index]; }
    /// Each of these takes an item of the scene.
    [[nodiscard]] const Material& animated(const Material& material) const;
    [[nodiscard]] const Camera& animated(const Camera& camera) const;
    /// A node's light, which is black while the node is hidden.
    [[nodiscard]] Light light(Id<Node> node) const;

    /// Whether skinning or morphing moves the vertices of that mesh on that node.
    [[nodiscard]] static bool deforms(const Node& node, const Mesh& mesh);

    /// The transform from the vertices that deform() gives, or else from the mesh's own, to the world.
    [[nodiscard]] glm::dmat4 placement(Id<Node> id, const Mesh& mesh) const;
    /// Morphed, then skinned.
    [[nodiscard]] Vertices deform(Id<Node> id, const Mesh& mesh) const;

private:
    void apply(const Channel& channel, std::span<const double> values, std::vector<Transform>& local);
    void apply_setter(const Channel& channel, std::span<const double> values);

    const Scene* scene_;
    std::vector<glm::dmat4> world_;
    std::map<Id<Node>, std::vector<double>> animated_weights_;
    std::vector<bool> visible_;
    std::map<Id<Material>, Material> animated_materials_;
    std::map<Id<Node>, Light> animated_lights_;
    std::map<Id<Node>, Camera> animated_cameras_;
};

/// Whether any animation plays as time passes.
bool is_animated(const Scene& scene);

} // namespace frameproof
