#pragma once

#include "renderer/compiler/dxbc_container.h"
#include "renderer/compiler/shader.h"

/// Of a shader's own root signature only the static samplers matter: we lay out the rest from reflection. The
/// readers return those that `stage` can see.
namespace frameproof {

/// From the RTS0 part of a container.
std::vector<D3D12_STATIC_SAMPLER_DESC> read_static_samplers(const ContainerPart& signature, ShaderStage stage);

/// From the text of a [RootSignature] attribute, which vkd3d's compiler does not embed. Throws InputError.
std::vector<D3D12_STATIC_SAMPLER_DESC> parse_static_samplers(std::string_view signature, ShaderStage stage);

/// Whether the root signature sets that sampler.
bool is_static_sampler(const Shader& shader, const ShaderSlot& slot);

} // namespace frameproof
