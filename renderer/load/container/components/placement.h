#pragma once

#include "renderer/load/container/wiring/assembly.h"
#include "renderer/load/container/wiring/properties.h"

namespace frameproof {

/// Where an object stands in its parent, and how it moves.
struct Placement {
    /// A node in this place, for a recipe to fill.
    [[nodiscard]] std::shared_ptr<Prefab> prefab() const;
    /// The same, drawing a mesh. Without a material, it is matt white.
    [[nodiscard]] std::shared_ptr<Prefab> prefab(Assembly& assembly, Mesh mesh, Id<Material> material) const;

    Transform transform;
    std::shared_ptr<const std::vector<Animation>> motions; // their channels have no node yet
};

Placement read_placement(Properties& in);

/// The placement and the material of one mesh.
struct ShapeProperties {
    [[nodiscard]] std::shared_ptr<Prefab> prefab(Assembly& assembly, Mesh mesh) const;

    Placement placement;
    std::optional<Ref> material;
    glm::vec2 uv_scale{1};
    bool inside_out = false;
};

ShapeProperties read_shape(Properties& in);

/// The cost of a mesh that is a grid of quads.
Cost grid_cost(glm::ivec2 segments);

/// For a light or a camera: stands at `position` and turns -Z to its `direction` or `target`.
glm::dmat4 read_aim(Properties& in, const Json& position, const Json& direction);

/// An object that draws nothing, but acts on the scene when it is placed.
Recipe action_recipe(const Prefab::Action& action);

/// Makes a prefab draw everything within it with one material, if one is given.
void replace_materials(Prefab& prefab, Assembly& assembly, std::optional<Ref> material);

/// The nodes from `first` to the last one of the scene: within a Prefab::Action, a node and its descendants.
std::span<Node> nodes_from(Scene& scene, Id<Node> first);

} // namespace frameproof
