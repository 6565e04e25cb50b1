#pragma once

#include "renderer/gpu/pipeline_cache.h"
#include "renderer/scene/mesh.h"
#include "renderer/scene/user_shader.h"

/// A scene's plain data in Direct3D's terms.
namespace frameproof {

void apply_state(gpu::GraphicsState& pipeline, const RenderState& state, const Conventions& conventions);
void apply_blend(gpu::GraphicsState& pipeline, const std::optional<Blend>& blend);

D3D12_SAMPLER_DESC sampler_desc(const Sampler& sampler, bool compares = false);
D3D12_SAMPLER_DESC sampler_desc(const D3D12_STATIC_SAMPLER_DESC& fixed);
/// Of a list or a strip.
D3D12_PRIMITIVE_TOPOLOGY_TYPE topology_type(D3D_PRIMITIVE_TOPOLOGY topology);
D3D_PRIMITIVE_TOPOLOGY primitive_topology(Primitive primitive);
D3D_PRIMITIVE_TOPOLOGY primitive_topology(Topology topology);

inline constexpr Sampler clamping_sampler{.wrap_u = Wrap::clamp, .wrap_v = Wrap::clamp};

} // namespace frameproof
