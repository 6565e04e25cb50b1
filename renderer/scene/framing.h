#pragma once

#include "renderer/scene/viewpoint.h"

namespace frameproof {

/// Of the model in all the frames. Leaves `list` at any time of the sequence.
Bounds sequence_bounds(DrawList& list, const Settings& settings);

/// Decides where the camera stands in each frame. What the settings leave open, it chooses once, so that the posed
/// model stays in view through the whole sequence.
class Framing {
public:
    /// Leaves `list` at any time of the sequence. Throws InputError when the settings name a camera that is not there.
    Framing(DrawList& list, const Settings& settings);

    /// `list` is at that frame's time.
    [[nodiscard]] Viewpoint viewpoint(const DrawList& list, int frame) const;

private:
    [[nodiscard]] glm::dmat4 placement(const DrawList& list, int frame) const;
    [[nodiscard]] glm::dvec2 half_extent(const Camera* camera) const;
    [[nodiscard]] double fitting_radius(DrawList& list) const;

    const Settings& settings_;
    const Camera* camera_ = nullptr;
    Orbit orbit_;
    glm::dvec3 target_{0};
};

} // namespace frameproof
