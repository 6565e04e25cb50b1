#pragma once

#include "renderer/renderer.h"
#include "renderer/scene/options.h"
#include "renderer/scene/scene.h"
#include "renderer/testing/testing.h"

namespace frameproof {

/// The software device, shared by the tests of a process. The debug layer is on unless FRAMEPROOF_TEST_DEBUG is 0,
/// and FRAMEPROOF_TEST_ADAPTER chooses another adapter.
Renderer& test_renderer();
DeviceSettings test_device_settings();

/// 64x64, from (0, 0, 5) to the origin, over black, with no tone map, and black allowed; then `more`.
Options head_on(const Options& more = {});

/// These render on test_renderer(), and fail the test if the debug layer has anything to say.
Frame finished_frame(const Input& input, int index);
Image render_input(const Input& input, int frame = 0);
Image render_file(const Path& path, const Options& options = {});

// Pictures as scene-linear light, for tests whose answers are integrals.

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
