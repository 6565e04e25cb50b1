#include "renderer/gpu/rules.h"

#include "renderer/core/error.h"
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

void check_sampler(const D3D12_SAMPLER_DESC& sampler) {
    require(D3D12_DECODE_IS_COMPARISON_FILTER(sampler.Filter) || sampler.ComparisonFunc == D3D12_COMPARISON_FUNC_NEVER,
            "sampler", "only a comparison filter takes a comparison");
}

void check_use(D3D12_RESOURCE_STATES state, D3D12_RESOURCE_STATES use, std::string_view subject) {
    require((state & use) == use, subject, "its state must allow every use that a command makes of it");
}

void check_same_bytecode(std::span<const SharedShader> stages, std::string_view name) {
    const auto describe = [](const Shader& shader) {
        return format_text("the {} shader is model {}.{}", shader_stage_names.at(static_cast<size_t>(shader.stage)),
                           shader.model >> 4, shader.model & 0xF);
    };
    for (const SharedShader& stage : stages)
        if (stage->is_dxil() != stages.front()->is_dxil())
            throw InputError(std::string(name),
                             format_text("{} and {}, but a pipeline cannot mix DXBC and DXIL; give all its stages "
                                         "the same 'shader_model'",
                                         describe(*stages.front()), describe(*stage)));
}

int highest_shader_model(const std::function<int(D3D_SHADER_MODEL)>& ask) {
    for (int asked = 0x69; asked >= D3D_SHADER_MODEL_6_0; --asked)
        if (const int highest = ask(static_cast<D3D_SHADER_MODEL>(asked))) return highest / 16 * 10 + highest % 16;
    return 51;
}

} // namespace frameproof::gpu
