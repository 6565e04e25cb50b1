#include "renderer/gpu/rules.h"

#include "renderer/core/format.h"

#include <stdexcept>

namespace frameproof::gpu {

void require(bool rule_holds, std::string_view subject, std::string_view rule) {
    if (!rule_holds) throw std::logic_error(format_text("{}: {}", subject, rule));
}

void check_footprint(const D3D12_PLACED_SUBRESOURCE_FOOTPRINT& footprint, std::string_view subject) {
    require(footprint.Footprint.RowPitch % D3D12_TEXTURE_DATA_PITCH_ALIGNMENT == 0, subject,
            "a copy's row pitch must be a multiple of 256");
    require(footprint.Offset % D3D12_TEXTURE_DATA_PLACEMENT_ALIGNMENT == 0, subject,
            "a copy's offset must be a multiple of 512");
}

void check_constant_address(D3D12_GPU_VIRTUAL_ADDRESS address) {
    require(address != 0 && address % D3D12_CONSTANT_BUFFER_DATA_PLACEMENT_ALIGNMENT == 0, "constant buffer",
            "its address must be a multiple of 256");
}

} // namespace frameproof::gpu
