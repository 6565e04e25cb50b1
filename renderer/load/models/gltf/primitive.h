#pragma once

#include "renderer/core/document.h"
#include "renderer/load/models/gltf/asset.h"
#include "renderer/scene/mesh.h"

#include <span>

namespace frameproof::gltf {

/// A primitive's "mode", with glTF's values.
enum class Mode : uint8_t { points, lines, line_loop, line_strip, triangles, triangle_strip, triangle_fan };

Mode mode_of(const Field& primitive);
Topology topology_of(Mode mode);
bool is_list(Mode mode);
/// The number of indices in the whole points, lines or triangles that `count` vertices make.
size_t list_length(Mode mode, size_t count);
/// A strip, fan or loop as a list with the same winding.
std::vector<uint32_t> to_list(Mode mode, std::span<const uint32_t> indices);

/// What a material asks of the meshes that use it.
struct VertexNeeds {
    std::array<int64_t, 2> texcoords{0, 1}; // the n of the TEXCOORD_n behind each of the mesh's UV sets
    std::array<bool, 2> samples_uv_set{};
    std::optional<uint8_t> tangent_uv_set; // that of the normal map
};

/// Reads a primitive that has positions. The mesh is empty when it has too few to draw. Safe on any thread.
Mesh read_primitive(Asset& asset, const Field& primitive, const VertexNeeds& needs);

} // namespace frameproof::gltf
