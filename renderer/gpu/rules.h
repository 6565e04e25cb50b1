#pragma once

#include "renderer/compiler/shader.h"

#include <functional>
#include <span>

/// Rules that Windows enforces and vkd3d may let pass. The wrappers check them, so that Linux finds the breach too.
namespace frameproof::gpu {

/// Throws std::logic_error: a broken rule is our mistake, never the user's.
void require(bool rule_holds, std::string_view subject, std::string_view rule);

constexpr uint64_t align_up(uint64_t value, uint64_t alignment) {
    return (value + alignment - 1) / alignment * alignment;
}

void check_footprint(const D3D12_PLACED_SUBRESOURCE_FOOTPRINT& footprint, std::string_view subject);
void check_constant_address(D3D12_GPU_VIRTUAL_ADDRESS address);
void check_sampler(const D3D12_SAMPLER_DESC& sampler);
/// That a resource's `state` allows one of its uses by a command.
void check_use(D3D12_RESOURCE_STATES state, D3D12_RESOURCE_STATES use, std::string_view subject);
/// The stages are a user's, so this throws InputError.
void check_same_bytecode(std::span<const SharedShader> stages, std::string_view name);

/// As Capabilities numbers it. `ask` gives a device's answer to CheckFeatureSupport, or 0 where that fails: it is never
/// above the model that was asked for, and a runtime refuses a model that it has not heard of.
int highest_shader_model(const std::function<int(D3D_SHADER_MODEL)>& ask);

} // namespace frameproof::gpu
