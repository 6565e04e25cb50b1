#include "renderer/gpu/pipeline_cache.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/gpu/line_pipeline.h"
#include "renderer/gpu/rules.h"

#include <algorithm>

namespace frameproof::gpu {
namespace {

/// Member by member where a struct has padding, whose bytes are indeterminate.
std::string key_of(const GraphicsState& state) {
    std::string key;
    const auto add = [&](const auto&... values) {
        (key.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
    };
    const D3D12_DEPTH_STENCIL_DESC& depth = state.depth_stencil;
    const D3D12_RENDER_TARGET_BLEND_DESC& blend = state.blend;
    add(state.topology, state.rasterizer, state.depth_format, state.samples, state.inputs.size());
    add(depth.DepthEnable, depth.DepthWriteMask, depth.DepthFunc, depth.StencilEnable, depth.StencilReadMask,
        depth.StencilWriteMask, depth.FrontFace, depth.BackFace);
    add(blend.BlendEnable, blend.SrcBlend, blend.DestBlend, blend.BlendOp, blend.SrcBlendAlpha, blend.DestBlendAlpha,
        blend.BlendOpAlpha, blend.RenderTargetWriteMask);
    for (const D3D12_INPUT_ELEMENT_DESC& input : state.inputs) add(input);
    for (const DXGI_FORMAT format : state.color_formats) add(format);
    return key;
}

D3D12_SHADER_BYTECODE bytecode_of(const Shader& shader) {
    return {shader.bytecode.data(), shader.bytecode.size()};
}

/// vkd3d lets these pass; Windows refuses the pipeline, or its debug layer warns at every draw.
void check_state(const Program& program, const GraphicsState& state, std::string_view name) {
    for (const SignatureElement& input : program.stages().front()->inputs) {
        const auto feeds = [&](const D3D12_INPUT_ELEMENT_DESC& element) {
            return to_lower(element.SemanticName) == input.semantic && element.SemanticIndex == input.semantic_index;
        };
        require(is_generated(input) || std::any_of(state.inputs.begin(), state.inputs.end(), feeds), name,
                "the input layout must feed all that the vertex shader declares, read or not");
    }
    const bool tests = state.depth_stencil.DepthEnable || state.depth_stencil.StencilEnable;
    require(!tests || state.depth_format != DXGI_FORMAT_UNKNOWN, name, "a depth or stencil test needs a depth buffer");
}

} // namespace

// Windows checks even the members that are switched off, so each holds a valid value.
GraphicsState::GraphicsState()
    : rasterizer{.FillMode = D3D12_FILL_MODE_SOLID, .CullMode = D3D12_CULL_MODE_NONE, .DepthClipEnable = TRUE},
      depth_stencil{.DepthFunc = D3D12_COMPARISON_FUNC_ALWAYS,
                    .FrontFace = {D3D12_STENCIL_OP_KEEP, D3D12_STENCIL_OP_KEEP, D3D12_STENCIL_OP_KEEP,
                                  D3D12_COMPARISON_FUNC_ALWAYS},
                    .BackFace = {D3D12_STENCIL_OP_KEEP, D3D12_STENCIL_OP_KEEP, D3D12_STENCIL_OP_KEEP,
                                 D3D12_COMPARISON_FUNC_ALWAYS}},
      blend{FALSE,
            FALSE,
            D3D12_BLEND_ONE,
            D3D12_BLEND_ZERO,
            D3D12_BLEND_OP_ADD,
            D3D12_BLEND_ONE,
            D3D12_BLEND_ZERO,
            D3D12_BLEND_OP_ADD,
            D3D12_LOGIC_OP_NOOP,
            D3D12_COLOR_WRITE_ENABLE_ALL} {}

std::shared_ptr<const Program> PipelineCache::program(const std::vector<SharedShader>& stages, std::string_view name) {
    auto& program = programs_[stages];
    if (!program) program = std::make_shared<Program>(device_, stages, name);
    return program;
}

Pipeline PipelineCache::graphics(const std::shared_ptr<const Program>& program, const GraphicsState& state,
                                 std::string_view name) {
    Pipeline& pipeline = pipelines_[{program, key_of(state)}];
    if (pipeline) return pipeline;
    check_state(*program, state, name);

    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc{};
    desc.pRootSignature = program->root_signature();
    const std::array by_stage{&desc.PS, &desc.VS, &desc.GS, &desc.HS, &desc.DS};
    for (const SharedShader& shader : program->stages())
        *by_stage.at(static_cast<size_t>(shader->stage)) = bytecode_of(*shader);
    // The first serves every target, and is the only one that may name a second source.
    desc.BlendState.RenderTarget[0] = state.blend;
    desc.SampleMask = UINT32_MAX;
    desc.RasterizerState = state.rasterizer;
    // Lines are then quads, whose edges MSAA smooths like any other. Vulkan always draws them so.
    desc.RasterizerState.MultisampleEnable = state.samples > 1;
    desc.DepthStencilState = state.depth_stencil;
    desc.InputLayout = {state.inputs.data(), static_cast<UINT>(state.inputs.size())};
    desc.PrimitiveTopologyType = state.topology;
    desc.NumRenderTargets = static_cast<UINT>(state.color_formats.size());
    std::copy(state.color_formats.begin(), state.color_formats.end(), desc.RTVFormats);
    desc.DSVFormat = state.depth_format;
    desc.SampleDesc = {state.samples, 0};
    const bool may_draw_lines = desc.GS.BytecodeLength > 0 || desc.HS.BytecodeLength > 0 ||
                                state.topology == D3D12_PRIMITIVE_TOPOLOGY_TYPE_LINE ||
                                state.rasterizer.FillMode == D3D12_FILL_MODE_WIREFRAME;
    check_created(may_draw_lines && state.samples > 1
                      ? create_line_pipeline(device_, desc, pipeline)
                      : device_->CreateGraphicsPipelineState(&desc, IID_PPV_ARGS(&pipeline)),
                  name);
    return pipeline;
}

Pipeline PipelineCache::compute(const std::shared_ptr<const Program>& program, std::string_view name) {
    Pipeline& pipeline = pipelines_[{program, ""}];
    if (pipeline) return pipeline;
    const D3D12_COMPUTE_PIPELINE_STATE_DESC desc{program->root_signature(), bytecode_of(*program->stages().front())};
    check_created(device_->CreateComputePipelineState(&desc, IID_PPV_ARGS(&pipeline)), name);
    return pipeline;
}

ID3D12CommandSignature* PipelineCache::dispatch_signature() {
    if (dispatch_signature_) return dispatch_signature_.Get();
    const D3D12_INDIRECT_ARGUMENT_DESC argument{D3D12_INDIRECT_ARGUMENT_TYPE_DISPATCH};
    const D3D12_COMMAND_SIGNATURE_DESC desc{sizeof(D3D12_DISPATCH_ARGUMENTS), 1, &argument, 0};
    device_.check(device_->CreateCommandSignature(&desc, nullptr, IID_PPV_ARGS(&dispatch_signature_)),
                  "create a command signature");
    return dispatch_signature_.Get();
}

void PipelineCache::trim() {
    constexpr size_t most_pipelines = 128;
    if (pipelines_.size() <= most_pipelines && programs_.size() <= most_pipelines) return;
    pipelines_.clear();
    programs_.clear();
}

void PipelineCache::check_created(HRESULT result, std::string_view name) const {
    if (result == E_INVALIDARG || result == E_NOTIMPL)
        throw InputError(name, "the device refused the shader or its state; the bytecode may be damaged, or use "
                               "a feature that this device lacks");
    device_.check(result, format_text("create the pipeline of {}", name));
}

} // namespace frameproof::gpu
