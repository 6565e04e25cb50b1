#pragma once

#include "renderer/load/models/gltf/primitive.h"
#include "renderer/load/models/gltf/textures.h"

namespace frameproof::gltf {

struct ReadMaterial {
    Material material;
    VertexNeeds needs;
};

/// An item of "materials", with its KHR_materials_* extensions.
ReadMaterial read_material(const Item& item, Textures& textures);

/// The "weights" of a mesh or a node, one for each morph target.
std::vector<float> morph_weights(const Field& owner, size_t target_count);

/// Adds each mesh and material to the scene when it is first used. Geometry and images wait for read_all().
class Meshes {
public:
    struct KnownMesh {
        std::vector<Part> parts;
        std::vector<float> weights;
    };

    Meshes(Asset& asset, Scene& scene);

    const KnownMesh& mesh(const Item& item);
    /// The item of "materials" at that index. None if nothing uses it.
    [[nodiscard]] Id<Material> find_material(size_t index) const;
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
    KnownMaterial material(const Field& primitive);

    Asset& asset_;
    Scene& scene_;
    ImageQueue images_;
    Textures textures_;
    std::optional<size_t> variant_;
    std::map<size_t, KnownMesh> meshes_;
    std::map<size_t, KnownMaterial> materials_;
    std::vector<WaitingPrimitive> waiting_;
};

} // namespace frameproof::gltf
