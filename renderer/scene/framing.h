#pragma once

#include "renderer/scene/input.h"
#include "renderer/scene/scene.h"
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

/// A camera that stands in the world, whatever scene it is put in.
struct FixedCamera {
    Camera camera;
    glm::dmat4 placement{1};
};

/// The view that the input is rendered from, and then others evenly around it. Unless they follow a camera of the file,
/// every second one looks from below. An input with no geometry has one view. Throws InputError.
std::vector<FixedCamera> views_around(const Input& input, int count);

/// The input's first frame from each of the views, at that size. They share one copy of the scene.
std::vector<Input> inputs_from_views(const Input& input, const std::vector<FixedCamera>& views, Size size);

} // namespace frameproof
