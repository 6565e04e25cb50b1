#pragma once

#include "renderer/scene/draw_list.h"
#include "renderer/scene/mesh.h"

namespace frameproof {

/// The state of the rasteriser that decides whether a triangle covers a sample.
struct CullingView {
    glm::mat4 view_projection;
    Size size;
    int samples = 1;
    bool culls_clockwise = false; // as the triangle appears in the picture
    bool culls_counter_clockwise = false;
};

/// Some triangles of a mesh, in their own order.
struct TriangleSubset {
    std::vector<uint32_t> vertices; // places in the mesh's arrays
    std::vector<uint16_t> indices;  // places in `vertices`
};

/// The most that one call of cull_triangles takes.
inline constexpr size_t triangles_per_subset = 16384;

/// The triangles from `first` on, less those that are out of view, face away, or fall between the samples. It allows
/// for the device's rounding, so those that are left draw the same pixels as all of them. `bounds` are the mesh's.
TriangleSubset cull_triangles(const Mesh& mesh, const Bounds& bounds, size_t first, const Instance& instance,
                              const CullingView& view);

} // namespace frameproof
