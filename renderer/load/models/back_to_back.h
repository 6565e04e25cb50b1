#pragma once

#include "renderer/scene/scene.h"

#include <span>

namespace frameproof {

/// A mesh as a file has it, before it is checked and added to a scene.
struct RawMesh {
    Mesh mesh;
    Id<Material> material;
    std::vector<uint32_t> face_sizes; // the number of triangles in each polygon; empty if that is always 1
};

/// Finds the polygons that have the corners of another in reverse, and may look different from it. That is how
/// SketchUp and others paint the two sides of a face, so neither may be drawn from behind. The result has a flag for
/// each triangle of each mesh, or no flags for a mesh that has no such polygon.
std::vector<std::vector<bool>> find_back_to_back(std::span<const RawMesh> meshes, const Table<Material>& materials);

} // namespace frameproof
