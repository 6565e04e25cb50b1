#pragma once

#include "renderer/scene/draw_list.h"

namespace frameproof {

/// A camera or a shadow-casting light, placed for one frame. Depth runs from 0 at the near plane to 1 at the far one.
struct Viewpoint {
    [[nodiscard]] glm::dvec3 eye() const { return placement[3]; }
    [[nodiscard]] glm::dvec3 forward() const { return -placement[2]; }
    [[nodiscard]] glm::dmat4 view() const;
    [[nodiscard]] glm::dmat4 projection() const;
    /// As the depth buffer needs it: with reversed Z, the near plane is at 1.
    [[nodiscard]] glm::dmat4 depth_projection() const;
    /// Puts the planes close around a box.
    void fit_depth(const Bounds& bounds);

    glm::dmat4 placement{1}; // rigid; it looks along -Z
    bool orthographic = false;
    glm::dvec2 half_extent{1}; // of the picture: at distance 1, or at any distance when orthographic. -X mirrors it
    double near_plane = 1;
    double far_plane = 2;
    bool reversed_z = false;
};

/// A node's transform without its scale and shear.
glm::dmat4 rigid_placement(const glm::dmat4& matrix);

/// The batches that may show, in the order of drawing: those that need it are sorted from back to front.
std::vector<const Batch*> visible_batches(const DrawList& list, const Viewpoint& viewpoint);

/// The pixels outside which nothing of a box shows: left, top, right and bottom, the last two exclusive.
glm::ivec4 pixels_covered(const Bounds& box, const Viewpoint& viewpoint, Size size);
/// The same for a draw list: closely, unless it has very many vertices.
glm::ivec4 pixels_covered(const DrawList& list, const Viewpoint& viewpoint, Size size);

} // namespace frameproof
