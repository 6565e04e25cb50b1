#include "renderer/passes/user/user_pipeline.h"

#include "renderer/passes/frame/translate.h"
#include "renderer/passes/user/user_tables.h"

#include <bit>

namespace frameproof {
namespace {

std::string_view type_name(const SignatureElement& element) {
    return element.type == D3D_REGISTER_COMPONENT_UINT32   ? "uint"
           : element.type == D3D_REGISTER_COMPONENT_SINT32 ? "int"
                                                           : "float";
}

} // namespace

std::string fit_pixel_outputs(gpu::GraphicsState& state, const Shader& pixel, const std::optional<Blend>& blend,
                              std::string_view name) {
    const size_t targets = state.color_formats.size();
    const bool dual = blend && blend->is_dual_source();
    if (dual && targets != 1) throw InputError(name, "a src1 blend factor allows only one target");
    uint32_t written = 0;
    for (size_t index = 0; index < (dual ? 2 : targets) && state.blend.RenderTargetWriteMask != 0; ++index) {
        const auto output = std::ranges::find_if(pixel.outputs, [&](const SignatureElement& element) {
            return element.semantic == "sv_target" && element.semantic_index == index;
        });
        if (output == pixel.outputs.end())
            throw InputError(name, format_text("the pixel shader does not write SV_Target{}", index));
        const FormatInfo& format = gpu::info_of(state.color_formats[dual ? 0 : index]);
        if (type_name(*output) != shader_type_of(format) || (format.is_integer() && blend))
            throw InputError(name, format_text("SV_Target{} must be {}{}", index, shader_type_of(format),
                                               format.is_integer() ? ", with no blending" : ""));
        written |= output->mask;
    }
    state.blend.RenderTargetWriteMask &= static_cast<UINT8>(written);
    for (const SignatureElement& output : pixel.outputs) {
        if (output.semantic == "sv_target" && output.semantic_index >= (dual ? 2 : targets))
            return format_text("SV_Target{}", output.semantic_index);
        if (output.semantic.starts_with("sv_depth") && state.depth_format == DXGI_FORMAT_UNKNOWN) return "SV_Depth";
    }
    return "";
}

UserGeometry::UserGeometry(Pass& pass, const GeometryShaders& shaders, bool has_mesh, size_t vertices)
    : name_(to_utf8(shaders.vertex.file)) {
    SceneResources& resources = pass.resources;
    stages_.push_back(resources.compile(shaders.vertex, ShaderStage::vertex));
    for (const auto& [code, stage] : {std::pair{&shaders.hull, ShaderStage::hull},
                                      {&shaders.domain, ShaderStage::domain},
                                      {&shaders.geometry, ShaderStage::geometry}})
        if (*code) stages_.push_back(resources.compile(**code, stage));
    if (std::ranges::count(stages_.back()->outputs, "sv_position", &SignatureElement::semantic) == 0)
        throw InputError(name_, format_text("the {} shader does not write SV_Position",
                                            shader_stage_names[static_cast<size_t>(stages_.back()->stage)]));

    std::vector<std::string> names;
    for (const SignatureElement& input : stages_.front()->inputs) {
        if (gpu::is_generated(input)) continue;
        const auto* binding =
            find_binding(shaders.inputs, names.emplace_back(format_text("{}{}", input.semantic, input.semantic_index)));
        if (!binding && input.semantic_index == 0)
            binding = find_binding(shaders.inputs, names.emplace_back(input.semantic));
        const auto* id = binding ? std::get_if<Id<Buffer>>(&binding->value) : nullptr;
        if (!id && !has_mesh)
            throw InputError(
                name_,
                format_text("the vertex shader reads {}{}, and with no 'mesh' only a buffer in 'inputs' can feed it",
                            input.semantic, input.semantic_index));
        if (!id) {
            layout_.push_back(mesh_input(input, name_, binding ? std::get<std::string>(binding->value) : ""));
            continue;
        }
        const auto declared = static_cast<uint32_t>(std::bit_width(input.mask));
        const std::optional<PixelFormat> given = resources.scene.buffers[*id].format;
        const FormatInfo& format = given ? format_info(*given) : format_of_words(declared, type_name(input));
        gpu::Buffer& buffer = resources.storage.buffer(*id);
        if (shader_type_of(format) != type_name(input) || buffer.size() < format.bytes * vertices)
            throw InputError(binding->where,
                             format_text("the buffer must hold {} values, {} bytes for each of {} vertices",
                                         type_name(input), format.bytes, vertices));
        pass.reads(buffer);
        layout_.push_back({input.semantic.c_str(), input.semantic_index, gpu::dxgi_format(format.format),
                           static_cast<UINT>(first_free_slot + streams_.size())});
        streams_.emplace_back(&buffer, format.bytes);
    }
    check_binding_names(shaders.inputs, "vertex input", names, false);
}

std::vector<SharedShader> UserGeometry::stages_with(const SharedShader& pixel) const {
    std::vector<SharedShader> stages = stages_;
    if (pixel) stages.push_back(pixel);
    return stages;
}

D3D_PRIMITIVE_TOPOLOGY UserGeometry::fit(gpu::GraphicsState& state, D3D_PRIMITIVE_TOPOLOGY given) const {
    state.inputs = layout_;
    state.topology = topology_type(given);
    if (stages_.size() == 1) return given;
    const Shader& next = *stages_[1];
    if (next.stage == ShaderStage::hull) {
        state.topology = D3D12_PRIMITIVE_TOPOLOGY_TYPE_PATCH;
        return static_cast<D3D_PRIMITIVE_TOPOLOGY>(D3D_PRIMITIVE_TOPOLOGY_1_CONTROL_POINT_PATCHLIST +
                                                   next.control_points - 1);
    }
    // Each list and strip has a twin with adjacency, and D3D_PRIMITIVE lists its kinds in the same order.
    const bool adjacency = next.input_primitive >= D3D_PRIMITIVE_LINE_ADJ;
    const int taken = next.input_primitive - (adjacency ? D3D_PRIMITIVE_LINE_ADJ - D3D_PRIMITIVE_LINE : 0);
    constexpr std::array kinds{"nothing", "points", "lines", "triangles", "patches"};
    if (taken != static_cast<int>(state.topology))
        throw InputError(name_, format_text("the geometry shader takes {}, and it is given {}",
                                            kinds.at(std::min(taken, 4)), kinds.at(state.topology)));
    return static_cast<D3D_PRIMITIVE_TOPOLOGY>(
        given + (adjacency ? D3D_PRIMITIVE_TOPOLOGY_LINELIST_ADJ - D3D_PRIMITIVE_TOPOLOGY_LINELIST : 0));
}

bool UserGeometry::is_fed_by(const gpu::Resource& resource) const {
    return std::ranges::any_of(streams_, [&](const auto& stream) { return stream.first == &resource; });
}

void UserGeometry::bind_buffers(gpu::CommandList& list) const {
    UINT slot = first_free_slot;
    for (const auto& [buffer, stride] : streams_) {
        list.read(*buffer);
        const D3D12_VERTEX_BUFFER_VIEW view{buffer->address(), static_cast<UINT>(buffer->size()), stride};
        list->IASetVertexBuffers(slot++, 1, &view);
    }
}

} // namespace frameproof
