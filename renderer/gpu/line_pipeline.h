#pragma once

#include "renderer/gpu/device.h"

namespace frameproof::gpu {

/// As CreateGraphicsPipelineState, for lines that MSAA smooths. Direct3D makes those 1.4 pixels wide and Vulkan 1, so
/// this asks for narrow ones where the device offers the choice.
HRESULT create_line_pipeline(const Device& device, const D3D12_GRAPHICS_PIPELINE_STATE_DESC& desc,
                             ComPtr<ID3D12PipelineState>& pipeline);

} // namespace frameproof::gpu
