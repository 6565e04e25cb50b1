#pragma once

#include "golden/run/explanation.h"
#include "renderer/jobs/drawing.h"

namespace frameproof {

/// Draws which node and material each pixel shows, and fills the objects of `explanation` from the wrong pixels of a
/// heat map. Returns the id picture, or none if no object shows.
std::optional<Image> find_objects(const Drawing& drawing, int frame, const Image& heat_map, Explanation& explanation);

} // namespace frameproof
