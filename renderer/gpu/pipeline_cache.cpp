#include "renderer/gpu/pipeline_cache.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/gpu/device.h"
#include "renderer/gpu/rules.h"

#include <algorithm>
#include <cstring>
#include <vector>

namespace frameproof::gpu {
namespace {

// Debian 12's headers are older than D3D12_RASTERIZER_DESC2 and D3D12_FEATURE_DATA_D3D12_OPTIONS19.
constexpr auto rasterizer2_subobject = static_cast<D3D12_PIPELINE_STATE_SUBOBJECT_TYPE>(28);
constexpr auto options19_feature = static_cast<D3D12_FEATURE>(48);
constexpr UINT narrow_quadrilateral_lines = 3;

struct RasterizerDesc2 {
    D3D12_FILL_MODE fill_mode;
    D3D12_CULL_MODE cull_mode;
    BOOL front_counter_clockwise;
    FLOAT depth_bias;
    FLOAT depth_bias_clamp;
    FLOAT slope_scaled_depth_bias;
    BOOL depth_clip;
    UINT line_mode;
    UINT forced_sample_count;
    D3D12_CONSERVATIVE_RASTERIZATION_MODE conservative;
};

struct Options19 {
    UINT before[3];
    BOOL rasterizer_desc2;
    BOOL narrow_lines;
    UINT after[5];
};

#if D3D12_SDK_VERSION >= 611
static_assert(rasterizer2_subobject == D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_RASTERIZER2 &&
              options19_feature == D3D12_FEATURE_D3D12_OPTIONS19 &&
              narrow_quadrilateral_lines == static_cast<UINT>(D3D12_LINE_RASTERIZATION_MODE_QUADRILATERAL_NARROW) &&
              sizeof(RasterizerDesc2) == sizeof(D3D12_RASTERIZER_DESC2) &&
              sizeof(Options19) == sizeof(D3D12_FEATURE_DATA_D3D12_OPTIONS19));
#endif

bool has_narrow_lines(const Device& device) {
    Options19 options{};
    return SUCCEEDED(device->CheckFeatureSupport(options19_feature, &options, sizeof options)) &&
           options.rasterizer_desc2 && options.narrow_lines;
}

/// Each subobject is its type and then its value, and starts at a multiple of a pointer's size.
class PipelineStream {
public:
    template <class Value>
    void add(D3D12_PIPELINE_STATE_SUBOBJECT_TYPE type, const Value& value) {
        const struct {
            D3D12_PIPELINE_STATE_SUBOBJECT_TYPE type;
            Value value;
        } subobject{type, value};
        const size_t start = words_.size();
        words_.resize(start + (sizeof subobject + sizeof(uintptr_t) - 1) / sizeof(uintptr_t));
        std::memcpy(&words_[start], &subobject, sizeof subobject);
    }

    [[nodiscard]] D3D12_PIPELINE_STATE_STREAM_DESC desc() { return {words_.size() * sizeof(uintptr_t), words_.data()}; }

private:
    std::vector<uintptr_t> words_;
};

/// As CreateGraphicsPipelineState, for lines that MSAA smooths. Direct3D makes those 1.4 pixels wide and Vulkan 1, so
/// this asks for narrow ones where the device offers the choice.
HRESULT create_line_pipeline(const Device& device, const D3D12_GRAPHICS_PIPELINE_STATE_DESC& desc,
                             ComPtr<ID3D12PipelineState>& pipeline) {
    D3D12_RT_FORMAT_ARRAY formats{.NumRenderTargets = desc.NumRenderTargets};
    std::ranges::copy(desc.RTVFormats, formats.RTFormats);
    PipelineStream stream;
    stream.add(D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_ROOT_SIGNATURE, desc.pRootSignature);
    stream.add(D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_VS, desc.VS);
    stream.add(D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_HS, desc.HS);
    stream.add(D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_DS, desc.DS);
    stream.add(D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_GS, desc.GS);
    stream.add(D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_PS, desc.PS);
    stream.add(D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_BLEND, desc.BlendState);
    stream.add(D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_SAMPLE_MASK, desc.SampleMask);
    stream.add(D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_DEPTH_STENCIL, desc.DepthStencilState);
    stream.add(D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_INPUT_LAYOUT, desc.InputLayout);
    stream.add(D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_PRIMITIVE_TOPOLOGY, desc.PrimitiveTopologyType);
    stream.add(D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_RENDER_TARGET_FORMATS, formats);
    stream.add(D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_DEPTH_STENCIL_FORMAT, desc.DSVFormat);
    stream.add(D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_SAMPLE_DESC, desc.SampleDesc);
    const D3D12_RASTERIZER_DESC& state = desc.RasterizerState;
    if (has_narrow_lines(device))
        stream.add(rasterizer2_subobject,
                   RasterizerDesc2{state.FillMode, state.CullMode, state.FrontCounterClockwise,
                                   static_cast<FLOAT>(state.DepthBias), state.DepthBiasClamp,
                                   state.SlopeScaledDepthBias, state.DepthClipEnable, narrow_quadrilateral_lines,
                                   state.ForcedSampleCount, state.ConservativeRaster});
    else
        stream.add(D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_RASTERIZER, state);

    ComPtr<ID3D12Device2> device2;
    device.check(device->QueryInterface(IID_PPV_ARGS(&device2)), "create a pipeline for lines");
    const D3D12_PIPELINE_STATE_STREAM_DESC stream_desc = stream.desc();
    return device2->CreatePipelineState(&stream_desc, IID_PPV_ARGS(&pipeline));
}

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
    const std::scoped_lock lock(mutex_);
    auto& program = programs_[stages];
    if (!program) program = std::make_shared<Program>(device_, stages, name);
    return program;
}

Pipeline PipelineCache::graphics(const std::shared_ptr<const Program>& program, const GraphicsState& state,
                                 std::string_view name) {
    const std::scoped_lock lock(mutex_);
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
    const std::scoped_lock lock(mutex_);
    Pipeline& pipeline = pipelines_[{program, ""}];
    if (pipeline) return pipeline;
    const D3D12_COMPUTE_PIPELINE_STATE_DESC desc{program->root_signature(), bytecode_of(*program->stages().front())};
    check_created(device_->CreateComputePipelineState(&desc, IID_PPV_ARGS(&pipeline)), name);
    return pipeline;
}

ID3D12CommandSignature* PipelineCache::dispatch_signature() {
    const std::scoped_lock lock(mutex_);
    if (dispatch_signature_) return dispatch_signature_.Get();
    const D3D12_INDIRECT_ARGUMENT_DESC argument{D3D12_INDIRECT_ARGUMENT_TYPE_DISPATCH};
    const D3D12_COMMAND_SIGNATURE_DESC desc{sizeof(D3D12_DISPATCH_ARGUMENTS), 1, &argument, 0};
    device_.check(device_->CreateCommandSignature(&desc, nullptr, IID_PPV_ARGS(&dispatch_signature_)),
                  "create a command signature");
    return dispatch_signature_.Get();
}

size_t PipelineCache::size() const {
    const std::scoped_lock lock(mutex_);
    return pipelines_.size();
}

void PipelineCache::trim() {
    constexpr size_t most_pipelines = 128;
    const std::scoped_lock lock(mutex_);
    if (pipelines_.size() <= most_pipelines && programs_.size() <= most_pipelines) return;
    pipelines_.clear();
    programs_.clear();
}

void PipelineCache::check_created(HRESULT result, std::string_view name) const {
    device_.report_debug_messages();
    if (result == E_INVALIDARG || result == E_NOTIMPL)
        throw InputError(name, "the device refused the shader or its state; the bytecode may be damaged, or use "
                               "a feature that this device lacks");
    device_.check(result, format_text("create the pipeline of {}", name));
}

} // namespace frameproof::gpu
