#include "renderer/gpu/line_pipeline.h"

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

} // namespace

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

} // namespace frameproof::gpu
