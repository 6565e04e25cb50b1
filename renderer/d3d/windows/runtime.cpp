#include "renderer/d3d/runtime.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/d3d/hlsl_compiler.h"
#include "renderer/os/system.h"
#include "renderer/os/windows/win32.h"

#include <dxgi1_6.h>

#include <array>
#include <atomic>
#include <mutex>

namespace frameproof::d3d {
namespace {

constexpr D3D_FEATURE_LEVEL feature_level = D3D_FEATURE_LEVEL_11_0;

AdapterInfo describe_adapter(IDXGIAdapter1* adapter) {
    DXGI_ADAPTER_DESC1 desc{};
    check(adapter->GetDesc1(&desc), "describe an adapter");
    // On a machine with no GPU, the Basic Render Driver is also listed once without the software flag.
    const bool basic_render = desc.VendorId == 0x1414 && desc.DeviceId == 0x8C;
    const bool software = basic_render || (desc.Flags & DXGI_ADAPTER_FLAG_SOFTWARE) != 0;
    LARGE_INTEGER version{};
    const bool has_version = SUCCEEDED(adapter->CheckInterfaceSupport(__uuidof(IDXGIDevice), &version));
    return {.name = os::from_wide(desc.Description),
            .driver = has_version ? os::dotted_version(static_cast<uint64_t>(version.QuadPart)) : "unknown",
            .kind = software ? AdapterInfo::Kind::software : AdapterInfo::Kind::hardware,
            .vendor_id = desc.VendorId,
            .device_id = desc.DeviceId,
            .memory_bytes = desc.DedicatedVideoMemory,
            .runtime = runtime_version(),
            .compiler = hlsl_compiler_version()};
}

/// Null after the last. Before Windows 10 1803, DXGI knows no order of preference.
ComPtr<IDXGIAdapter1> adapter_by_speed(IDXGIFactory4* factory, UINT index) {
    ComPtr<IDXGIAdapter1> adapter;
    ComPtr<IDXGIFactory6> ordered;
    const HRESULT result =
        SUCCEEDED(factory->QueryInterface(IID_PPV_ARGS(&ordered)))
            ? ordered->EnumAdapterByGpuPreference(index, DXGI_GPU_PREFERENCE_HIGH_PERFORMANCE, IID_PPV_ARGS(&adapter))
            : factory->EnumAdapters1(index, &adapter);
    if (result != DXGI_ERROR_NOT_FOUND) check(result, "list the adapters");
    return adapter;
}

/// Each runtime holds a share of this, so its count tells whether any is open.
const auto runtime_token = std::make_shared<bool>();

/// It stays on for the whole process, and turning it on removes every device that the process has.
void enable_debug_layer() {
    static std::atomic<bool> enabled;
    if (enabled) return;
    if (runtime_token.use_count() > 1)
        throw DeviceError("cannot turn on the debug layer while another device is open: on Windows, --debug must be "
                          "given for the whole run");
    ComPtr<ID3D12Debug> debug;
    check(D3D12GetDebugInterface(IID_PPV_ARGS(&debug)), "load the debug layer");
    debug->EnableDebugLayer();
    enabled = true;
}

ComPtr<ID3D12InfoQueue> listen_to_debug_layer(ID3D12Device* device) {
    ComPtr<ID3D12InfoQueue> queue;
    check(device->QueryInterface(IID_PPV_ARGS(&queue)), "read the debug layer's messages");
    std::array chatter{D3D12_MESSAGE_SEVERITY_INFO, D3D12_MESSAGE_SEVERITY_MESSAGE};
    // These say only that a clear may be slower.
    std::array hints{D3D12_MESSAGE_ID_CLEARRENDERTARGETVIEW_MISMATCHINGCLEARVALUE,
                     D3D12_MESSAGE_ID_CLEARDEPTHSTENCILVIEW_MISMATCHINGCLEARVALUE};
    D3D12_INFO_QUEUE_FILTER filter{};
    filter.DenyList.NumSeverities = static_cast<UINT>(chatter.size());
    filter.DenyList.pSeverityList = chatter.data();
    filter.DenyList.NumIDs = static_cast<UINT>(hints.size());
    filter.DenyList.pIDList = hints.data();
    check(queue->PushStorageFilter(&filter), "filter the debug layer's messages");
    check(queue->SetMessageCountLimit(UINT64_MAX), "keep the debug layer's messages");
    return queue;
}

bool in_developer_mode() {
    DWORD allowed = 0;
    DWORD size = sizeof allowed;
    return RegGetValueW(HKEY_LOCAL_MACHINE, L"SOFTWARE\\Microsoft\\Windows\\CurrentVersion\\AppModelUnlock",
                        L"AllowDevelopmentWithoutDevLicense", RRF_RT_REG_DWORD, nullptr, &allowed,
                        &size) == ERROR_SUCCESS &&
           allowed != 0;
}

} // namespace

std::string runtime_version() {
    return "d3d12 " + os::library_version(L"d3d12.dll");
}

struct Runtime::Native {
    std::shared_ptr<bool> token;
    bool debug = false;
    ComPtr<IDXGIFactory4> factory;
    std::vector<ComPtr<IDXGIAdapter1>> adapters;
    HRESULT warp_result = S_OK;
    ComPtr<ID3D12InfoQueue> messages;
    std::mutex messages_mutex;
    UINT64 next_message = 0;
    size_t message_count = 0;
};

Runtime::Runtime(bool debug, bool software_only) : native_(std::make_unique<Native>()) {
    native_->debug = debug;
    if (debug) enable_debug_layer();
    native_->token = runtime_token;
    check(CreateDXGIFactory2(0, IID_PPV_ARGS(&native_->factory)), "start DXGI");

    for (UINT index = 0; const ComPtr<IDXGIAdapter1> adapter = adapter_by_speed(native_->factory.Get(), index);
         ++index) {
        AdapterInfo info = describe_adapter(adapter.Get());
        // With nowhere to put a device, this call only asks whether there could be one.
        if (software_only || info.kind == AdapterInfo::Kind::software ||
            FAILED(D3D12CreateDevice(adapter.Get(), feature_level, __uuidof(ID3D12Device), nullptr)))
            continue;
        adapters_.push_back(std::move(info));
        native_->adapters.push_back(adapter);
    }
    ComPtr<IDXGIAdapter1> warp;
    native_->warp_result = native_->factory->EnumWarpAdapter(IID_PPV_ARGS(&warp));
    if (SUCCEEDED(native_->warp_result)) {
        adapters_.push_back(describe_adapter(warp.Get()));
        native_->adapters.push_back(warp);
    }
    if (adapters_.empty())
        throw DeviceError("no Direct3D 12 adapter was found, and " + advice(AdapterInfo::Kind::software));
}

Runtime::~Runtime() = default;

std::string Runtime::advice(AdapterInfo::Kind missing) const {
    if (missing == AdapterInfo::Kind::software)
        return format_text("DXGI offers no WARP adapter: {}", describe(native_->warp_result));
    return "install your GPU's Direct3D 12 driver, or use --warp for the software device";
}

ComPtr<ID3D12Device> Runtime::create_device(size_t adapter) {
    ComPtr<ID3D12Device> device;
    check(D3D12CreateDevice(native_->adapters.at(adapter).Get(), feature_level, IID_PPV_ARGS(&device)),
          "create a device on " + adapters_[adapter].name);
    if (native_->debug) {
        native_->messages = listen_to_debug_layer(device.Get());
        native_->next_message = native_->messages->GetNumStoredMessagesAllowedByRetrievalFilter();
    }
    return device;
}

void Runtime::amend_capabilities(size_t /*adapter*/, Capabilities& /*capabilities*/) const {}

// The queue is never cleared: another thread may be adding to it, and a process has one device for each adapter, so
// another runtime may be reading it.
size_t Runtime::report_debug_messages() const {
    ID3D12InfoQueue* queue = native_->messages.Get();
    if (!queue) return 0;
    const std::scoped_lock lock(native_->messages_mutex);
    for (UINT64& index = native_->next_message; index < queue->GetNumStoredMessagesAllowedByRetrievalFilter();
         ++index) {
        SIZE_T size = 0;
        if (FAILED(queue->GetMessage(index, nullptr, &size))) continue;
        // The text follows the record, in the same block.
        std::vector<D3D12_MESSAGE> block(size / sizeof(D3D12_MESSAGE) + 1);
        if (FAILED(queue->GetMessage(index, block.data(), &size)) ||
            block.front().Severity > D3D12_MESSAGE_SEVERITY_WARNING)
            continue;
        warn(DiagnosticKind::validation, "debug layer", block.front().pDescription);
        ++native_->message_count;
    }
    return native_->message_count;
}

Event::Event() : handle_(CreateEventW(nullptr, /*bManualReset=*/TRUE, FALSE, nullptr)) {
    if (!handle_) throw DeviceError("cannot create an event");
}

Event::~Event() {
    CloseHandle(handle_);
}

bool Event::sleep(std::chrono::milliseconds time) const {
    return WaitForSingleObject(handle_, static_cast<DWORD>(time.count())) == WAIT_OBJECT_0;
}

ComPtr<ID3DBlob> serialize_root_signature(const D3D12_ROOT_SIGNATURE_DESC& desc) {
    ComPtr<ID3DBlob> blob;
    check(D3D12SerializeRootSignature(&desc, D3D_ROOT_SIGNATURE_VERSION_1, &blob, nullptr),
          "serialize a root signature");
    return blob;
}

void set_stable_power_state(ID3D12Device* device) {
    // Anywhere else, the call removes the device.
    if (!in_developer_mode()) throw DeviceError("a stable power state needs Windows in Developer Mode");
    check(device->SetStablePowerState(TRUE), "set a stable power state");
}

} // namespace frameproof::d3d
