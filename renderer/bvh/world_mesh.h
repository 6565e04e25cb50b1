#pragma once

#include "renderer/scene/draw_list.h"

namespace frameproof {

/// The triangles of a posed scene as one mesh, with every instance copied to its place in the world. Front faces wind
/// counter-clockwise, also where the instance is mirrored.
struct WorldMesh {
    /// Three vertices and the index of a material.
    std::vector<glm::uvec4> triangles;

    /// Each is empty when no mesh needs it, or else as long as `positions`.
    std::vector<glm::vec3> positions;
    std::vector<glm::vec4> normals; // zero on a flat mesh; w is padding
    std::vector<glm::vec4> tangents;
    std::vector<glm::vec4> uvs; // both sets
    std::vector<glm::vec4> colors;
};

/// Whether rays can hit it: points, lines and wireframes have no area, and users' shaders may put vertices anywhere.
bool is_traceable(const Scene& scene, const Part& part);

/// Its arrays have the same lengths at every time. Throws InputError when it would pass limits::traced_triangles.
WorldMesh flatten(const DrawList& draws);

} // namespace frameproof
