#pragma once

#include "renderer/load/models/gltf/material.h"

namespace frameproof::gltf {

/// Adds each mesh and material to the scene when it is first used. Geometry and images wait for read_all().
class Meshes {
public:
    Meshes(Asset& asset, Scene& scene, const std::optional<std::string>& variant);

    const std::vector<Part>& parts(const Item& mesh);
    /// Reads the geometry and decodes the images, on all cores. Removes the parts that turn out to be empty.
    void read_all();

private:
    struct KnownMaterial {
        Id<Material> id;
        VertexNeeds needs;
    };
    struct WaitingPrimitive {
        Field field;
        VertexNeeds needs;
        Id<Mesh> id;
    };

    [[nodiscard]] std::optional<Field> material_reference(const Field& primitive) const;
    KnownMaterial material(const std::optional<Field>& reference);

    Asset& asset_;
    Scene& scene_;
    ImageQueue images_;
    Textures textures_;
    std::optional<size_t> variant_;
    std::map<size_t, std::vector<Part>> parts_;
    std::map<size_t, KnownMaterial> materials_;
    std::vector<WaitingPrimitive> waiting_;
};

} // namespace frameproof::gltf
