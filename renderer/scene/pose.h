#pragma once

#include "renderer/scene/scene.h"

namespace frameproof {

/// Where every node is at one time.
class Pose {
public:
    /// With no time, it is the rest pose. Throws InputError when the settings name an animation that is not there.
    Pose(const Scene& scene, const Settings& settings, std::optional<double> time);

    [[nodiscard]] const glm::dmat4& world(Id<Node> node) const { return world_[node.index]; }
    /// Whether skinning or morphing moves the vertices of that mesh on that node.
    [[nodiscard]] static bool deforms(const Node& node, const Mesh& mesh);

    /// The transform from the vertices that deform() gives, or else from the mesh's own, to the world.
    [[nodiscard]] glm::dmat4 placement(Id<Node> id, const Mesh& mesh) const;
    /// Morphed, then skinned.
    [[nodiscard]] Vertices deform(Id<Node> id, const Mesh& mesh) const;

private:
    const Scene* scene_;
    std::vector<glm::dmat4> world_;
    std::map<Id<Node>, std::vector<double>> animated_weights_;
};

/// Whether any node moves or morphs as time passes.
bool is_animated(const Scene& scene);

} // namespace frameproof
