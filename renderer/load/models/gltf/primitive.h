#pragma once

#include "renderer/load/models/gltf/asset.h"
#include "renderer/scene/mesh.h"

namespace frameproof::gltf {

/// What a material asks of the meshes that use it.
struct VertexNeeds {
    std::array<int64_t, 2> texcoords{0, 1}; // the n of the TEXCOORD_n behind each of the mesh's UV sets
    std::array<bool, 2> samples_uv_set{};
    std::optional<uint8_t> tangent_uv_set; // that of the normal map
};

/// Reads a primitive that has positions. The mesh is empty when it has too few to draw. Safe on any thread.
Mesh read_primitive(Asset& asset, const Field& primitive, const VertexNeeds& needs);

} // namespace frameproof::gltf
