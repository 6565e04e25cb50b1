#pragma once

#include "renderer/shaders/constants.h"

#include <cstdint>

namespace frameproof::hlsl {

using uint = uint32_t;
using uint2 = glm::uvec2;

#include "renderer/shaders/tracing_constants.hlsli"

static_assert(offsetof(TraceConstants, ground_height) == 5 * 16 + 12);

} // namespace frameproof::hlsl
