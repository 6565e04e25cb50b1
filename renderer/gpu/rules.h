#pragma once

#include "renderer/d3d/direct3d.h"

/// Rules that Windows enforces and vkd3d may let pass. The wrappers check them, so that Linux finds the breach too.
namespace frameproof::gpu {

/// Throws std::logic_error: a broken rule is our mistake, never the user's.
void require(bool rule_holds, std::string_view subject, std::string_view rule);

constexpr uint64_t align_up(uint64_t value, uint64_t alignment) {
    return (value + alignment - 1) / alignment * alignment;
}

void check_footprint(const D3D12_PLACED_SUBRESOURCE_FOOTPRINT& footprint, std::string_view subject);
void check_constant_address(D3D12_GPU_VIRTUAL_ADDRESS address);

} // namespace frameproof::gpu
