#pragma once

#include "renderer/scene/math.h"

#include <cstddef>

namespace frameproof::hlsl {

using uint = uint32_t;
using uint2 = glm::uvec2;
using float2 = glm::vec2;
using float3 = glm::vec3;
using float4 = glm::vec4;
using float4x4 = glm::mat4;

#include "renderer/shaders/constants.hlsli"
#include "renderer/shaders/tracing_constants.hlsli"

// HLSL would pad a member that straddles 16 bytes, and so move the last one.
static_assert(offsetof(ViewConstants, ray_up) == 13 * 16 && sizeof(ViewConstants) == 14 * 16);
static_assert(offsetof(LightConstants, fading) == 8 * 16 + 8 && sizeof(LightConstants) == 9 * 16);
static_assert(offsetof(MaterialConstants, uv_rows) == 9 * 16);
static_assert(offsetof(TraceConstants, ground_height) == 5 * 16 + 12);

} // namespace frameproof::hlsl
