#pragma once

#include "renderer/scene/math.h"

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace frameproof {

/// A node of a compressed 8-wide BVH (after Ylitie, Karras and Laine), as bvh.hlsli reads it. A child in slot s lies
/// towards +X when bit 0 of s is set, +Y for bit 1 and +Z for bit 2, so a ray finds its order from its signs alone.
struct BvhNode {
    /// A child's box is origin + [least, most] * 2^(exponent - 127), for each axis.
    glm::vec3 origin{0};
    std::array<uint8_t, 4> exponents{};
    uint32_t first_child = 0;    // inner children follow each other in the order of their slots
    uint32_t first_triangle = 0; // and so do the leaves' triangles
    /// Bits 3s to 3s + 2 stand for the triangles of a leaf in slot s, and bit 24 + s for an inner child.
    uint32_t contents = 0;
    uint32_t unused = 0;
    struct Axis {
        std::array<uint8_t, 8> least{};
        std::array<uint8_t, 8> most{};
    };
    std::array<Axis, 3> axes{};
};
static_assert(sizeof(BvhNode) == 80);

/// No path from the root has more nodes, for up to 2^27 triangles.
inline constexpr int bvh_max_depth = 24;

struct Bvh {
    std::vector<BvhNode> nodes;  // the root is first
    std::vector<uint32_t> order; // the triangles' indices, as the leaves hold them
};

/// Builds by the binned surface area heuristic, on all cores. The same input always gives the same tree.
/// The first three numbers of each triangle index `positions`.
Bvh build_bvh(std::span<const glm::vec3> positions, std::span<const glm::uvec4> triangles);

/// A bound on the nodes that build_bvh makes.
constexpr uint64_t most_bvh_nodes(uint64_t triangles) {
    return triangles / 2 + 1;
}

} // namespace frameproof
