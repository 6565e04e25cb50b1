#pragma once

#include "renderer/load/models/three_mf/layers.h"

namespace frameproof::three_mf {

/// Turns objects into meshes, and their properties into materials, vertex colours and texture coordinates.
class MeshConverter {
public:
    MeshConverter(ZipArchive& archive, PlainModel& model) : archive_(archive), model_(model) {}

    /// A mesh for each material. It takes the object's vertices and triangles.
    std::vector<RawMesh> convert(const ModelPart& part, Object& object);

private:
    /// All that sets one material apart from another.
    struct Look {
        const Material* display = nullptr;
        std::array<float, 4> color{1, 1, 1, 1};
        Id<Texture> texture;
        bool has_vertex_colors = false;

        auto operator<=>(const Look&) const = default;
    };
    struct Sorted;

    void sort_triangle(const ModelPart& part, const Property& property, std::span<const uint32_t> corners,
                       Sorted& sorted);
    Layers layers_of(const ModelPart& part, const Property& property);
    Id<Texture> texture(const ModelPart& part, ResourceId id);
    Id<Material> material(const Look& look);

    ZipArchive& archive_;
    PlainModel& model_;
    std::map<std::string, Id<Image>> images_;
    std::map<const TextureFile*, Id<Texture>> textures_;
    std::map<Look, Id<Material>> materials_;
};

} // namespace frameproof::three_mf
