#pragma once

#include "renderer/gpu/pipeline_cache.h"
#include "renderer/scene/render_state.h"

namespace frameproof {

/// Refuses a pixel shader that would leave a target undefined, and masks the channels that it does not write.
void fit_pixel_outputs(gpu::GraphicsState& state, const Shader& pixel, const std::optional<Blend>& blend,
                       std::string_view name);

} // namespace frameproof
