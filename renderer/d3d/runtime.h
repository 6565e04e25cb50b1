#pragma once

#include "renderer/core/adapter_info.h"
#include "renderer/d3d/direct3d.h"

#include <chrono>
#include <memory>
#include <vector>

namespace frameproof::d3d {

/// The way to a device: DXGI on Windows, a vkd3d instance on Linux. It must outlive the device that it creates.
class Runtime {
public:
    /// Throws DeviceError, with advice, when there is no driver, or no debug layer though one is asked for.
    /// With `software_only` it may leave out the hardware adapters, whose drivers are slow to load.
    explicit Runtime(bool debug, bool software_only = false);
    Runtime(const Runtime&) = delete;
    Runtime& operator=(const Runtime&) = delete;
    ~Runtime();

    /// Hardware, fastest first, then the software device.
    [[nodiscard]] const std::vector<AdapterInfo>& adapters() const { return adapters_; }
    /// What to tell a user who asks for a kind of adapter that is not there.
    [[nodiscard]] std::string advice(AdapterInfo::Kind missing) const;
    ComPtr<ID3D12Device> create_device(size_t adapter);
    /// Sets what CheckFeatureSupport does not tell, or tells wrongly.
    void amend_capabilities(size_t adapter, Capabilities& capabilities) const;

    /// Passes the debug layer's new errors and warnings to warn(), and returns how many there have been in all.
    /// Safe on any thread.
    size_t report_debug_messages() const;

private:
    struct Native;
    std::unique_ptr<Native> native_;
    std::vector<AdapterInfo> adapters_;
};

/// What ID3D12Fence::SetEventOnCompletion signals.
class Event {
public:
    Event();
    Event(const Event&) = delete;
    Event& operator=(const Event&) = delete;
    ~Event();

    [[nodiscard]] HANDLE handle() const { return handle_; }
    /// Whether it was signalled within that time.
    [[nodiscard]] bool wait(std::chrono::milliseconds time) const;

private:
    [[nodiscard]] bool sleep(std::chrono::milliseconds time) const;

    HANDLE handle_;
};

ComPtr<ID3DBlob> serialize_root_signature(const D3D12_ROOT_SIGNATURE_DESC& desc);

/// Calls SetStablePowerState where that is safe. Throws DeviceError elsewhere.
void set_stable_power_state(ID3D12Device* device);

} // namespace frameproof::d3d
