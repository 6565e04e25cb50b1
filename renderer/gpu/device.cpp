#include "renderer/gpu/device.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/interrupt.h"
#include "renderer/core/log.h"
#include "renderer/core/text.h"
#include "renderer/gpu/rules.h"

#include <algorithm>
#include <utility>

namespace frameproof::gpu {
namespace {

size_t find_adapter(const d3d::Runtime& runtime, std::string_view wanted) {
    const std::string word = to_lower(wanted);
    const std::vector<AdapterInfo>& adapters = runtime.adapters();
    if (const auto index = choose_adapter(adapters, word)) {
        if (word == "auto" && adapters[*index].kind == AdapterInfo::Kind::software)
            advise("", format_text("no GPU was found, so the software device is used: {} (--warp asks for it by name)",
                                   adapters[*index].name));
        return *index;
    }
    if (word == "warp")
        throw DeviceError("there is no software device; " + runtime.advice(AdapterInfo::Kind::software));
    if (word == "hardware" || word == "auto")
        throw DeviceError("there is no hardware adapter; " + runtime.advice(AdapterInfo::Kind::hardware));
    std::vector<std::string> names;
    names.reserve(adapters.size());
    for (const AdapterInfo& adapter : adapters) names.push_back(format_text("{} ({})", names.size(), adapter.name));
    throw DeviceError(format_text("there is no adapter '{}'; the adapters are: {}", wanted, join(names, ", ")));
}

/// A runtime that is too old to know a feature lacks it.
template <class Data>
Data query_feature(ID3D12Device* device, D3D12_FEATURE feature, Data data = {}) {
    return SUCCEEDED(device->CheckFeatureSupport(feature, &data, sizeof data)) ? data : Data{};
}

} // namespace

std::optional<size_t> choose_adapter(std::span<const AdapterInfo> adapters, std::string_view wanted) {
    const std::string word = to_lower(wanted);
    // Longer numbers are model names, such as 4090.
    const bool is_index = word.size() <= 2 && word.find_first_not_of("0123456789") == std::string::npos;
    for (size_t index = 0; index < adapters.size(); ++index) {
        const bool software = adapters[index].kind == AdapterInfo::Kind::software;
        const bool matches = word == "auto"       ? true
                             : word == "hardware" ? !software
                             : word == "warp"     ? software
                             : is_index           ? word == std::to_string(index)
                                                  : to_lower(adapters[index].name).find(word) != std::string::npos;
        if (matches) return index;
    }
    return std::nullopt;
}

Device::Device(std::string_view adapter, bool debug)
    : runtime_(debug, to_lower(adapter) == "warp"), has_debug_layer_(debug) {
    const size_t index = find_adapter(runtime_, adapter);
    adapter_ = runtime_.adapters()[index];
    device_ = runtime_.create_device(index);
    const D3D12_COMMAND_QUEUE_DESC queue{.Type = D3D12_COMMAND_LIST_TYPE_DIRECT};
    check(device_->CreateCommandQueue(&queue, IID_PPV_ARGS(&queue_)), "create the command queue");
    check(device_->CreateFence(0, D3D12_FENCE_FLAG_NONE, IID_PPV_ARGS(&fence_)), "create a fence");
    // A software device's memory is the process's own, and counts towards its limit.
    constexpr uint64_t least_kept = 64 << 20;
    resource_pool_.emplace(std::clamp(adapter_.memory_bytes / 16, least_kept, 8 * least_kept));
    query_capabilities();
    runtime_.amend_capabilities(index, capabilities_);
}

Device::~Device() {
    report_debug_messages();
}

void Device::check(HRESULT result, std::string_view action) const {
    if (SUCCEEDED(result)) return;
    report_debug_messages();
    const HRESULT reason = device_->GetDeviceRemovedReason();
    if (FAILED(reason))
        throw DeviceError(format_text("cannot {}: the device was lost: {}", action, d3d::describe(reason)));
    d3d::check(result, action);
}

uint64_t Device::timestamp_frequency() const {
    UINT64 frequency = 0;
    check(queue_->GetTimestampFrequency(&frequency), "read the timestamp frequency");
    return frequency;
}

FenceValue Device::execute(ID3D12CommandList* list) {
    if (hung_) throw DeviceError("the device is still busy with a frame that timed out");
    const std::scoped_lock lock(queue_mutex_);
    queue_->ExecuteCommandLists(1, &list);
    check(queue_->Signal(fence_.Get(), last_signalled_ + 1), "submit work");
    return {++last_signalled_};
}

bool Device::has_reached(FenceValue point) const {
    const uint64_t completed = fence_->GetCompletedValue();
    // A removed device reports every fence as complete.
    if (completed == UINT64_MAX) check(E_FAIL, "finish the frame");
    return completed >= point.value;
}

void Device::wait(FenceValue point, double timeout_seconds) {
    wait_for(point, timeout_seconds, /*interruptible=*/true);
    // vkd3d goes on signalling fences for work that it dropped.
    check(device_->GetDeviceRemovedReason(), "finish the frame");
    report_debug_messages();
}

bool Device::drain(FenceValue point, double timeout_seconds) noexcept {
    try {
        wait_for(point, timeout_seconds, /*interruptible=*/false);
        return true;
    } catch (const std::exception&) {
        return false;
    }
}

void Device::wait_for(FenceValue point, double timeout_seconds, bool interruptible) {
    using Clock = std::chrono::steady_clock;
    constexpr std::chrono::milliseconds slice(20);
    if (has_reached(point)) return;

    auto event = std::make_unique<d3d::Event>();
    check(fence_->SetEventOnCompletion(point.value, event->handle()), "wait for the GPU");
    try {
        // The timeout is for one submission, not for those that are queued before it.
        uint64_t completed = fence_->GetCompletedValue();
        auto last_progress = Clock::now();
        while (!event->wait(slice)) {
            if (interruptible) throw_if_interrupted();
            check(device_->GetDeviceRemovedReason(), "finish the frame");
            if (const uint64_t now = fence_->GetCompletedValue(); std::exchange(completed, now) != now)
                last_progress = Clock::now();
            if (std::chrono::duration<double>(Clock::now() - last_progress).count() > timeout_seconds) hung_ = true;
            if (hung_)
                throw DeviceError(format_text("GPU timeout: a frame did not finish within {} s; a shader may never end "
                                              "(--timeout allows longer)",
                                              timeout_seconds));
        }
    } catch (...) {
        const std::scoped_lock lock(events_mutex_);
        abandoned_events_.push_back(std::move(event));
        throw;
    }
    if (!has_reached(point)) throw DeviceError("the fence was signalled before the frame finished");
}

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

// Every device loads R32_FLOAT, so a runtime that denies it does not tell.
bool Device::loads_from_uav(DXGI_FORMAT format) const {
    const auto is_reported = [&](DXGI_FORMAT asked) {
        return (query_feature(native(), D3D12_FEATURE_FORMAT_SUPPORT, D3D12_FEATURE_DATA_FORMAT_SUPPORT{asked})
                    .Support2 &
                D3D12_FORMAT_SUPPORT2_UAV_TYPED_LOAD) != 0;
    };
    return is_reported(format) || !is_reported(DXGI_FORMAT_R32_FLOAT);
}

} // namespace frameproof::gpu
