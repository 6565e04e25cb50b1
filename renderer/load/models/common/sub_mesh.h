#pragma once

#include "renderer/scene/mesh.h"

#include <span>

namespace frameproof {

/// Renumbers the indices so that no vertex is unused, and returns the old number of each vertex, ascending.
/// Many meshes may share one large array, and none should carry, or be framed by, the others' vertices.
std::vector<uint32_t> compact_indices(std::span<uint32_t> indices);

/// The primitives that `indices` make of a mesh's vertices, with only the vertices that they use.
Mesh sub_mesh(const Mesh& mesh, std::vector<uint32_t> indices);

} // namespace frameproof
