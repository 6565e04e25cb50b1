#pragma once

#include "renderer/image/image.h"
#include "renderer/scene/math.h"

#include <span>

namespace frameproof {

/// Fractal gradient noise (after Perlin) between -1 and 1. Scene files store seeds, so its values must never change.
struct Noise {
    /// `place` is in cells of the first octave. Each further octave is twice as fine and half as strong.
    [[nodiscard]] double at(glm::dvec2 place) const;

    uint32_t seed = 1;
    int octaves = 1;
    int period = 0; // the cells after which it repeats, or 0
};

/// Colours at even steps from 0 to 1, mixed in linear light. There must be at least one.
glm::vec4 color_ramp(std::span<const glm::vec4> colors, double position);

// These take linear colours, and make square images that tile.

Image checker_pattern(int side, int cells, const glm::vec4& first, const glm::vec4& second);
/// From the first row to the last.
Image gradient_pattern(int side, std::span<const glm::vec4> colors);
/// The noise must have a period, which spans the image.
Image noise_pattern(int side, const Noise& noise, std::span<const glm::vec4> colors);
/// A tangent-space normal map of the same noise, whose height is `strength` cells.
Image bump_pattern(int side, const Noise& noise, double strength);

/// Diagonal wire in a frame, with holes of alpha 0.
struct Fence {
    int cells = 1;
    double wire_width = 0;  // as a fraction of a cell
    double frame_width = 0; // as a fraction of the image
    glm::vec4 wire_color{1};
    glm::vec4 frame_color{1};
};

Image fence_pattern(int side, const Fence& fence);

} // namespace frameproof
