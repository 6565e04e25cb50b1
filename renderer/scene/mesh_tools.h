#pragma once

#include "renderer/scene/mesh.h"

namespace frameproof {

/// Its triangles, lines or points.
size_t primitive_count(const Mesh& mesh);

/// Replaces the normals of a triangle mesh with the mean of the faces at each vertex, weighted by their angles there.
/// Faces that share no vertex stay apart, so a split edge stays sharp.
void generate_smooth_normals(Mesh& mesh);

/// Replaces the tangents by MikkTSpace's rules, for a normal map whose green points up the image. Vertices that
/// mirrored and unmirrored faces share are split. Does nothing unless the mesh has triangles, normals and that UV set.
void generate_tangents(Mesh& mesh, size_t uv_set = 0);

} // namespace frameproof
