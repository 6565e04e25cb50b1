#pragma once

#include "renderer/load/models/gltf/asset.h"
#include "renderer/scene/scene.h"

namespace frameproof::gltf {

/// Checks that the file's nodes form trees, and adds them to the scene with their transforms, parents first.
class Hierarchy {
public:
    Hierarchy(Asset& asset, Scene& scene);

    /// Adds the nodes of the chosen scene, or of the file's default one, and returns them.
    std::vector<Item> add_scene(const std::optional<std::string>& choice);
    /// Adds a node and its ancestors, unless they are there.
    Id<Node> add(size_t index);
    /// None for a node that has not been added.
    [[nodiscard]] Id<Node> find(size_t index) const { return ids_[index]; }

private:
    static constexpr size_t no_parent = SIZE_MAX;

    void refuse_cycles() const;
    [[nodiscard]] std::vector<size_t> roots(const std::optional<std::string>& choice) const;

    Asset& asset_;
    Scene& scene_;
    std::vector<Field> nodes_;
    std::vector<size_t> parents_;
    std::vector<Id<Node>> ids_;
};

/// Gives the nodes in `shown` their skins, and checks the joint indices of their meshes, which must have been read.
void read_skins(Asset& asset, Scene& scene, Hierarchy& hierarchy, std::span<const Item> shown);

} // namespace frameproof::gltf
