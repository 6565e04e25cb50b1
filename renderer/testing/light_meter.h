#pragma once

#include "renderer/scene/scene.h"
#include "renderer/testing/rendering.h"

/// Pictures as scene-linear light, for tests whose answers are integrals.
namespace frameproof {

/// As head_on(), but 8x8 through a narrow lens, with no environment and a transparent background; then `more`.
Options through_narrow_lens(const Options& more = {});

/// Premultiplied floats.
Pixels render_light(const Scene& scene, const Options& options, int frame = 0);

/// Over `columns` columns from `first`, or all of them.
glm::dvec4 mean_light(const Pixels& picture, int first = 0, std::optional<int> columns = {});

/// With no specular reflection.
Material lambertian_material(float albedo);

/// The share of a point's cosine-weighted hemisphere that a square covers, which faces it from `distance` above.
double square_form_factor(double half_side, double distance);

} // namespace frameproof
