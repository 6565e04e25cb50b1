#pragma once

#include "renderer/renderer.h"
#include "renderer/scene/options.h"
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

} // namespace frameproof
