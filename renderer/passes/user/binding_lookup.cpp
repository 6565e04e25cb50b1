#include "renderer/passes/user/binding_lookup.h"

#include "renderer/core/values.h"

namespace frameproof {

std::string canonical_register(std::string_view key) {
    const std::string text = to_lower(replace_all(key, " ", ""));
    if (text.find_first_of("btus") != 0) return "";
    const size_t comma = text.find(",space");
    const auto index = parse_whole_number(text.substr(1, comma - 1), 0, UINT32_MAX);
    const auto space = comma == std::string::npos ? 0 : parse_whole_number(text.substr(comma + 6), 0, UINT32_MAX);
    if (!index || !space) return "";
    return format_text("{}{}", text[0], *index) + (*space == 0 ? "" : format_text(",space{}", *space));
}

std::vector<std::string> slot_names(const gpu::Program& program, bool samplers) {
    std::vector<std::string> names;
    for (const SharedShader& shader : program.stages()) {
        for (const ShaderSlot& slot : samplers ? shader->samplers : shader->resources) {
            names.push_back(slot.name);
            for (uint32_t index = 0; slot.count > 1 && index < slot.count; ++index)
                names.push_back(gpu::element_of(slot, index).name);
        }
        for (const ConstantBufferLayout& buffer : shader->constant_buffers)
            if (!samplers) names.push_back(buffer.slot.name);
    }
    return names;
}

} // namespace frameproof
