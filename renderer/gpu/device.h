#pragma once

#include "renderer/core/adapter_info.h"
#include "renderer/d3d/runtime.h"
#include "renderer/gpu/resource_pool.h"

#include <atomic>
#include <mutex>
#include <optional>
#include <span>
#include <string_view>

namespace frameproof::gpu {

/// The adapter that `wanted` means: auto, hardware, warp, an index, or part of a name in any letter case.
/// `adapters` is in order of preference.
std::optional<size_t> choose_adapter(std::span<const AdapterInfo> adapters, std::string_view wanted);

using d3d::ComPtr;

/// The point in the queue that follows one submission.
struct FenceValue {
    uint64_t value = 0;
};

/// A device with its one command queue and the fence that follows that queue. Safe on any thread.
class Device {
public:
    /// `adapter` is as for choose_adapter.
    Device(std::string_view adapter, bool debug);
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    ~Device();

    [[nodiscard]] ID3D12Device* native() const { return device_.Get(); }
    ID3D12Device* operator->() const { return device_.Get(); }
    [[nodiscard]] ID3D12CommandQueue* queue() const { return queue_.Get(); }
    [[nodiscard]] const AdapterInfo& adapter() const { return adapter_; }
    [[nodiscard]] bool has_debug_layer() const { return has_debug_layer_; }
    ResourcePool& resource_pool() { return *resource_pool_; }

    /// As d3d::check, with the debug layer's messages, and the reason when the device has been removed.
    void check(HRESULT result, std::string_view action) const;

    [[nodiscard]] const Capabilities& capabilities() const { return capabilities_; }
    /// The counts that both a colour and a depth target of these formats can have.
    [[nodiscard]] std::vector<int> sample_counts(DXGI_FORMAT color, DXGI_FORMAT depth) const;
    [[nodiscard]] bool supports(DXGI_FORMAT format, D3D12_FORMAT_SUPPORT1 use) const;
    /// Whether shaders can read that format through a UAV, given Capabilities::typed_uav_loads.
    [[nodiscard]] bool loads_from_uav(DXGI_FORMAT format) const;
    [[nodiscard]] uint64_t timestamp_frequency() const;
    size_t report_debug_messages() const { return runtime_.report_debug_messages(); }

    FenceValue execute(ID3D12CommandList* list);
    [[nodiscard]] bool has_reached(FenceValue point) const;
    /// Throws DeviceError when the device is lost, or when no submission ends for that long.
    void wait(FenceValue point, double timeout_seconds);
    /// The same for destructors: it ignores Ctrl-C. When it returns false, the GPU may still be running, and whatever
    /// that work uses must never be released.
    [[nodiscard]] bool drain(FenceValue point, double timeout_seconds) noexcept;

    /// Of all the resources that are alive.
    std::atomic<uint64_t> memory_bytes = 0;

private:
    void query_capabilities();
    void wait_for(FenceValue point, double timeout_seconds, bool interruptible);

    d3d::Runtime runtime_;
    bool has_debug_layer_;
    AdapterInfo adapter_;
    Capabilities capabilities_;
    // A fence may signal an event long after the wait for it was given up.
    std::vector<std::unique_ptr<d3d::Event>> abandoned_events_;
    std::mutex events_mutex_;
    ComPtr<ID3D12Device> device_;
    ComPtr<ID3D12CommandQueue> queue_;
    ComPtr<ID3D12Fence> fence_;
    std::optional<ResourcePool> resource_pool_;
    std::mutex queue_mutex_;
    uint64_t last_signalled_ = 0;
    std::atomic<bool> hung_ = false;
};

} // namespace frameproof::gpu
