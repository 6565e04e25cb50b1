#pragma once

#include "renderer/image/pixels.h"
#include "renderer/scene/math.h"

namespace frameproof {

/// For importance sampling of an equirectangular image: the sphere cut into cells that hold equal shares of its light
/// (Debevec's median cut). Only light above the mean counts, since sampling the BSDF finds the rest (MIS compensation,
/// Karlik and others). Brightness is the sum of red, green and blue.
struct MedianCut {
    float threshold = 0; // the mean brightness
    float integral = 0;  // of the brightness above the threshold, over the sphere; 0 for uniform light
    /// The first and last u, then the first and last y of the direction, so that a cell's area is proportional to its
    /// solid angle. Neighbours in the list are neighbours on the sphere, which keeps stratified samples stratified.
    std::vector<glm::vec4> cells;
};

/// Makes 2^levels cells.
MedianCut median_cut(const Pixels& image, int levels);

} // namespace frameproof
