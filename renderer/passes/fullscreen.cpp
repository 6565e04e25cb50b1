#include "renderer/passes/fullscreen.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/passes/material_variant.h"

#include <bit>

namespace frameproof {
namespace {

BuiltinShader vertex_shader_for(const Shader& pixel, std::string_view name) {
    if (std::ranges::count_if(pixel.inputs, [](const auto& input) { return !input.is_system_value(); }) > 1)
        throw InputError(format_text(
            "{}: a full-screen shader may take only SV_Position and one pair of texture coordinates", name));
    BuiltinShader vertex{
        "fullscreen.hlsl", "vertex_main", ShaderStage::vertex, {{"UV_SEMANTIC", "texcoord0"}, {"UV_TYPE", "float2"}}};
    for (const SignatureElement& input : pixel.inputs) {
        if (input.is_system_value()) continue;
        vertex.macros["UV_SEMANTIC"] = format_text("{}{}", input.semantic, input.semantic_index);
        // Vulkan, unlike Direct3D, refuses an output that is wider than its input.
        vertex.macros["UV_TYPE"] = format_text("float{}", std::bit_width(input.mask));
        if (input.register_index == 0) vertex.macros["UV_FIRST"] = "1";
        break;
    }
    return vertex;
}

SharedShader sky_shader(SceneResources& resources) {
    if (resources.settings.env == "none")
        throw InputError(format_text("{}: --skybox needs an environment; give --env a file or 'studio'",
                                     to_utf8(resources.scene.file)));
    Macros macros = resources.environment.macros();
    macros.merge(tone_map_macros(resources.settings));
    return resources.workshop.shaders.builtin({"sky.hlsl", "pixel_main", ShaderStage::pixel, macros});
}

} // namespace

FullscreenPipeline::FullscreenPipeline(Workshop& workshop, const SharedShader& pixel, const gpu::GraphicsState& state,
                                       std::string_view name)
    : program_(workshop.pipelines.program({workshop.shaders.builtin(vertex_shader_for(*pixel, name)), pixel}, name)),
      pipeline_(workshop.pipelines.graphics(program_, state, name)) {}

void FullscreenPipeline::bind(gpu::CommandList& list) const {
    list->SetPipelineState(pipeline_.Get());
    list->IASetPrimitiveTopology(D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    program_->bind(list);
}

FilterStep::FilterStep(SceneResources& resources, std::string entry, const gpu::TextureView& source,
                       const gpu::TargetView& destination, Macros macros)
    : destination_(destination),
      pipeline_(
          resources.workshop,
          resources.workshop.shaders.builtin({"filters.hlsl", std::move(entry), ShaderStage::pixel, std::move(macros)}),
          state_for(destination.texture), "a filter"),
      tables_(resources.builtin_tables(
          pipeline_.program(), {{"source", source}, {"multisampled_source", source}, {"multisampled_depth", source}})) {
}

void FilterStep::record(gpu::CommandList& list, const D3D12_RECT* only) const {
    list.set_targets({&destination_, 1});
    if (only) list->RSSetScissorRects(1, only);
    pipeline_.bind(list);
    tables_.bind(list);
    FullscreenPipeline::draw(list);
}

SkyPass::SkyPass(SceneResources& resources, const gpu::GraphicsState& state)
    : pipeline_(resources.workshop, sky_shader(resources), state, "the sky"),
      tables_(resources.builtin_tables(pipeline_.program(), {}, {{"panorama_sampler", {.wrap_v = Wrap::clamp}}})) {}

void SkyPass::record(const FrameContext& frame) const {
    pipeline_.bind(frame.list);
    tables_.bind(frame.list);
    frame.set_constants(pipeline_.program());
    FullscreenPipeline::draw(frame.list);
}

} // namespace frameproof
