#pragma once

#include "renderer/load/models/common/model_options.h"
#include "renderer/scene/mesh.h"

#include <cmath>
#include <span>
#include <string_view>

namespace frameproof {

/// Renumbers the indices so that no vertex is unused, and returns the old number of each vertex, ascending.
/// Many meshes may share one large array, and none should carry, or be framed by, the others' vertices.
std::vector<uint32_t> compact_indices(std::span<uint32_t> indices);

/// The primitives that `indices` make of a mesh's vertices, with only the vertices that they use.
Mesh sub_mesh(const Mesh& mesh, std::vector<uint32_t> indices);

template <glm::length_t Length, class T>
bool is_finite_vector(const glm::vec<Length, T>& vector) {
    const glm::vec<Length, T> zeros = vector * T{0}; // or NaN
    return !std::isnan(glm::dot(zeros, zeros));
}

/// Returns whether any was not finite.
template <class Vector>
bool zero_non_finite(std::vector<Vector>& vectors) {
    bool found = false;
    for (Vector& vector : vectors) {
        if (is_finite_vector(vector)) continue;
        vector = Vector(0);
        found = true;
    }
    return found;
}

/// Removes the vertices whose position is not finite, which is how scanners mark a missed sample. That a line or a
/// face uses one is a fault. `where` is for messages. Returns whether the mesh changed; it may now be empty.
bool drop_non_finite_positions(Mesh& mesh, std::string_view where, const ModelOptions& options);

/// Exporters write a normal of length 0, or NaN, where they have none. Drops the normals when all are such, and
/// otherwise takes those from the faces. Gives every normal length 1. `where` is for the warning about NaN.
void repair_normals(Mesh& mesh, std::string_view where);

} // namespace frameproof
