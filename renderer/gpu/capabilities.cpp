#include "renderer/gpu/device.h"
#include "renderer/gpu/rules.h"

namespace frameproof::gpu {
namespace {

/// A runtime that is too old to know a feature lacks it.
template <class Data>
Data query_feature(ID3D12Device* device, D3D12_FEATURE feature, Data data = {}) {
    return SUCCEEDED(device->CheckFeatureSupport(feature, &data, sizeof data)) ? data : Data{};
}

} // namespace

void Device::query_capabilities() {
    capabilities_.shader_model = highest_shader_model([&](D3D_SHADER_MODEL asked) {
        return query_feature(native(), D3D12_FEATURE_SHADER_MODEL, D3D12_FEATURE_DATA_SHADER_MODEL{asked})
            .HighestShaderModel;
    });
    const auto basic = query_feature<D3D12_FEATURE_DATA_D3D12_OPTIONS>(native(), D3D12_FEATURE_D3D12_OPTIONS);
    const auto waves = query_feature<D3D12_FEATURE_DATA_D3D12_OPTIONS1>(native(), D3D12_FEATURE_D3D12_OPTIONS1);
    const auto halves = query_feature<D3D12_FEATURE_DATA_D3D12_OPTIONS4>(native(), D3D12_FEATURE_D3D12_OPTIONS4);
    capabilities_.binding_tier = basic.ResourceBindingTier;
    capabilities_.wave_size = waves.WaveOps ? static_cast<int>(waves.WaveLaneCountMin) : 0;
    capabilities_.doubles = basic.DoublePrecisionFloatShaderOps;
    capabilities_.int64 = waves.Int64ShaderOps;
    capabilities_.native_16_bit = halves.Native16BitShaderOpsSupported;
    capabilities_.typed_uav_loads = basic.TypedUAVLoadAdditionalFormats;
    capabilities_.rasterizer_ordered_views = basic.ROVsSupported;
    capabilities_.layer_from_any_stage =
        basic.VPAndRTArrayIndexFromAnyShaderFeedingRasterizerSupportedWithoutGSEmulation;
    capabilities_.msaa_counts = sample_counts(DXGI_FORMAT_R8G8B8A8_UNORM_SRGB, DXGI_FORMAT_D32_FLOAT);
}

std::vector<int> Device::sample_counts(DXGI_FORMAT color, DXGI_FORMAT depth) const {
    const auto offers = [&](DXGI_FORMAT format, UINT count) {
        return query_feature(native(), D3D12_FEATURE_MULTISAMPLE_QUALITY_LEVELS,
                             D3D12_FEATURE_DATA_MULTISAMPLE_QUALITY_LEVELS{format, count})
                   .NumQualityLevels > 0;
    };
    std::vector<int> counts;
    for (UINT count = 1; count <= D3D12_MAX_MULTISAMPLE_SAMPLE_COUNT; count *= 2)
        if (offers(color, count) && offers(depth, count)) counts.push_back(static_cast<int>(count));
    return counts;
}

bool Device::supports(DXGI_FORMAT format, D3D12_FORMAT_SUPPORT1 use) const {
    return (query_feature(native(), D3D12_FEATURE_FORMAT_SUPPORT, D3D12_FEATURE_DATA_FORMAT_SUPPORT{format}).Support1 &
            use) == use;
}

} // namespace frameproof::gpu
