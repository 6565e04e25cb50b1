#pragma once

#include "renderer/scene/mesh.h"

#include <span>

namespace frameproof {

/// Renumbers the indices so that no vertex is unused, and returns the old number of each vertex, ascending.
/// Many meshes may share one large array, and none should carry, or be framed by, the others' vertices.
std::vector<uint32_t> compact_indices(std::span<uint32_t> indices);

/// The primitives that `indices` make of a mesh's vertices, with only the vertices that they use.
Mesh sub_mesh(const Mesh& mesh, std::vector<uint32_t> indices);

/// These treat a mesh without indices as one whose indices count up.
inline size_t corner_count(const Mesh& mesh) {
    return mesh.indices.empty() ? mesh.vertices.positions.size() : mesh.indices.size();
}
inline uint32_t vertex_of_corner(const Mesh& mesh, size_t corner) {
    return mesh.indices.empty() ? static_cast<uint32_t>(corner) : mesh.indices[corner];
}

} // namespace frameproof
