#pragma once

#include "renderer/scene/mesh.h"

namespace frameproof {

/// These treat a mesh without indices as one whose indices count up.
inline size_t corner_count(const Mesh& mesh) {
    return mesh.indices.empty() ? mesh.vertices.positions.size() : mesh.indices.size();
}
inline uint32_t vertex_of_corner(const Mesh& mesh, size_t corner) {
    return mesh.indices.empty() ? static_cast<uint32_t>(corner) : mesh.indices[corner];
}

/// Its triangles, lines or points.
inline size_t primitive_count(const Mesh& mesh) {
    return corner_count(mesh) / (static_cast<size_t>(mesh.topology) + 1);
}

/// Replaces the normals of a triangle mesh with the mean of the faces at each vertex, weighted by their angles there.
/// Faces that share no vertex stay apart, so a split edge stays sharp.
void generate_smooth_normals(Mesh& mesh);

/// Replaces the tangents by MikkTSpace's rules, for a normal map whose green points up the image. Vertices that
/// mirrored and unmirrored faces share are split. Does nothing unless the mesh has triangles, normals and that UV set.
void generate_tangents(Mesh& mesh, size_t uv_set = 0);

} // namespace frameproof
