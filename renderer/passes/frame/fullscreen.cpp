#include "renderer/passes/frame/fullscreen.h"

#include "renderer/compiler/fullscreen_dxil.h"
#include "renderer/compiler/tokens.h"
#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/passes/frame/translate.h"

#include <bit>

namespace frameproof {

SharedShader fullscreen_vertex_shader(RenderContext& context, const Shader& pixel, std::string_view name) {
    const auto is_of_mesh = [](const SignatureElement& input) {
        return is_one_of(input.semantic, {"position", "normal", "tangent", "binormal", "color"});
    };
    if (std::ranges::count_if(pixel.inputs, [](const auto& input) { return !input.is_system_value(); }) > 1 ||
        std::ranges::any_of(pixel.inputs, is_of_mesh))
        throw InputError(name, "a full-screen shader may take only SV_Position and one pair of texture coordinates");
    const auto input = std::ranges::find_if_not(pixel.inputs, &SignatureElement::is_system_value);
    const SignatureElement uv =
        input == pixel.inputs.end() ? SignatureElement{.semantic = "texcoord", .register_index = 1, .mask = 3} : *input;
    if (pixel.is_dxil())
        return context.shaders.user({.file = "fullscreen.dxil", .code = fullscreen_dxil(uv)}, ShaderStage::vertex,
                                    Settings());
    // Vulkan, unlike Direct3D, refuses an output that is wider than its input.
    BuiltinShader vertex{"fullscreen.hlsl",
                         "vertex_main",
                         ShaderStage::vertex,
                         {{"UV_SEMANTIC", format_text("{}{}", uv.semantic, uv.semantic_index)},
                          {"UV_TYPE", format_text("float{}", std::bit_width(uv.mask))}}};
    if (uv.register_index == 0) vertex.macros["UV_FIRST"] = "1";
    return context.shaders.builtin(vertex);
}

FullscreenStep::FullscreenStep(Pass& pass, const BuiltinShader& shader, const gpu::TargetView& target,
                               const std::map<std::string, gpu::View>& views, const std::optional<Blend>& blend)
    : target_(target) {
    RenderContext& context = pass.resources.context;
    const SharedShader pixel = context.shaders.builtin(shader);
    gpu::GraphicsState state = state_for(target.texture);
    apply_blend(state, blend);
    program_ = context.pipelines.program({fullscreen_vertex_shader(context, *pixel, pass.name), pixel}, pass.name);
    pipeline_ = context.pipelines.graphics(program_, state, pass.name);
    tables_ = pass.builtin_tables(*program_, views);
    pass.writes(*target.texture, target.mip);
}

void FullscreenStep::operator()(const FrameContext& frame, D3D12_GPU_VIRTUAL_ADDRESS constants,
                                const D3D12_RECT* only) const {
    gpu::CommandList& list = frame.list;
    list.set_targets({&target_, 1});
    if (only) list->RSSetScissorRects(1, only);
    list->SetPipelineState(pipeline_.Get());
    list->IASetPrimitiveTopology(D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    program_->bind(list);
    tables_.bind(list);
    frame.set_constants(*program_, constants);
    list.draw(3, 1, 0, 0);
}

FullscreenStep filter_step(Pass& pass, const std::string& entry, const gpu::TextureView& source,
                           const gpu::TargetView& target, const Macros& macros) {
    return {pass,
            {"filters.hlsl", entry, ShaderStage::pixel, macros},
            target,
            {{"source", source}, {"multisampled_source", source}, {"multisampled_depth", source}}};
}

FullscreenStep conversion(Pass& pass, const Picture& from, const Picture& to) {
    const gpu::TextureDesc& source = from.target->texture.shape();
    const gpu::Texture& destination = to.target->texture;
    const int factor = source.size.width / destination.shape().size.width;
    Macros macros{{"SAMPLES", std::to_string(source.samples)}, {"FACTOR", std::to_string(factor)}};
    if (from.encoded) macros["DECODE"] = "1";
    if (to.encoded) macros["ENCODE"] = "1";
    if (destination.format().bytes == 4) macros["ROUND_TO_8_BITS"] = "1";
    if (to.alpha == PixelView::Alpha::straight && destination.format().kind != NumberKind::floating) {
        if (from.alpha == PixelView::Alpha::straight && factor > 1) macros["PREMULTIPLY"] = "1";
        if (from.alpha == PixelView::Alpha::premultiplied || factor > 1) macros["UNPREMULTIPLY"] = "1";
    }
    return filter_step(pass, "convert", {&from.target->texture}, to.target->view, macros);
}

} // namespace frameproof
