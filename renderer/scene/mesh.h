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

} // namespace frameproof
