#pragma once

#include "renderer/scene/input.h"
#include "renderer/scene/scene.h"

namespace frameproof {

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
