#pragma once

#include "renderer/scene/math.h"
#include "renderer/scene/waves.h"

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

namespace frameproof {

/// Loaders turn strips, fans and loops into these lists.
enum class Topology : uint8_t { points, lines, triangles };

/// Each array is empty, or as long as `positions`.
struct Vertices {
    std::vector<glm::vec3> positions;
    std::vector<glm::vec3> normals;            // without them triangles are shaded flat, and points and lines unlit
    std::vector<glm::vec4> tangents;           // w is the handedness; normal maps need them
    std::array<std::vector<glm::vec2>, 2> uvs; // (0, 0) is an image's top left corner
    std::vector<glm::vec4> colors;             // linear
};

/// Four of the joints that move a vertex, as indices into a Skin.
struct JointInfluences {
    glm::vec<4, uint16_t> joints{0};
    glm::vec4 weights{0};
};

/// Loaders guarantee finite numbers, indices in range and whole primitives. Front faces wind counter-clockwise.
struct Mesh {
    Topology topology = Topology::triangles;
    Vertices vertices;
    std::vector<uint32_t> indices;                        // empty: the vertices in order
    std::vector<std::vector<JointInfluences>> influences; // sets of four, each as long as the positions
    std::vector<Vertices> morph_targets;                  // displacements; any of their arrays may be empty
    std::optional<Waves> waves;                           // moves the vertices of a grid with time
};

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
