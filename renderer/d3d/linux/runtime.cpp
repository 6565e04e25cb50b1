#include "renderer/d3d/runtime.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/d3d/hlsl_compiler.h"
#include "renderer/d3d/linux/vulkan_loader.h"
#include "renderer/os/linux/own_variable.h"
#include "renderer/os/system.h"

#define VKD3D_NO_WIN32_TYPES
#include <vkd3d.h>
#include <vkd3d_shader.h>

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <cstring>
#include <optional>

namespace frameproof::d3d {
namespace {

// Before main(), while changing the environment is still safe.
const bool vkd3d_configured = [] {
    const char* users = std::getenv("VKD3D_CONFIG");
    os::own_variable =
        strdup(format_text("VKD3D_CONFIG={}{}{}", users ? users : "", users ? "," : "", os::own_vkd3d_option).c_str());
    putenv(const_cast<char*>(os::own_variable));
    if (!std::getenv("VKD3D_DEBUG")) vkd3d_set_log_callback([](const char* /*format*/, va_list /*arguments*/) {});
    return true;
}();

// An event is an eventfd, whose descriptor is one less than the handle's value, since a handle is never null.
int descriptor_of(HANDLE event) {
    return static_cast<int>(reinterpret_cast<intptr_t>(event) - 1);
}

HRESULT signal_event(HANDLE event) {
    return eventfd_write(descriptor_of(event), 1) == 0 ? S_OK : E_FAIL;
}

} // namespace

std::string runtime_version() {
    // libvkd3d has no such function. It is released with libvkd3d-shader, under one number.
    unsigned major = 0;
    unsigned minor = 0;
    vkd3d_shader_get_version(&major, &minor);
    return format_text("vkd3d {}.{}", major, minor);
}

struct Runtime::Native {
    std::unique_ptr<vkd3d_instance, decltype(&vkd3d_instance_decref)> instance{nullptr, vkd3d_instance_decref};
    std::optional<ValidationListener> validation;
    std::vector<VkPhysicalDevice> devices;
};

Runtime::Runtime(bool debug, bool software_only) : native_(std::make_unique<Native>()) {
    const char* debug_extension = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
    const vkd3d_application_info application{.type = VKD3D_STRUCTURE_TYPE_APPLICATION_INFO,
                                             .application_name = "frameproof",
                                             .api_version = VKD3D_API_VERSION_2_1};
    const vkd3d_instance_create_info info{.type = VKD3D_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                          .next = &application,
                                          .pfn_signal_event = signal_event,
                                          .wchar_size = sizeof(WCHAR),
                                          .pfn_vkGetInstanceProcAddr = vulkan_entry_point(debug),
                                          .instance_extensions = &debug_extension,
                                          .instance_extension_count = debug ? 1U : 0U};
    vkd3d_instance* instance = nullptr;
    HRESULT created = E_FAIL;
    with_private_lavapipe(software_only, [&] { created = vkd3d_create_instance(&info, &instance); });
    if (SUCCEEDED(created)) {
        native_->instance.reset(instance);
        // The loader unloads a driver with its last instance, and NVIDIA's can be loaded only so many times.
        static std::atomic<vkd3d_instance*> kept = nullptr;
        if (vkd3d_instance* none = nullptr; !software_only && kept.compare_exchange_strong(none, instance))
            vkd3d_instance_incref(instance);
        if (debug) native_->validation.emplace(vkd3d_instance_get_vk_instance(instance));
        for (const VulkanAdapter& adapter : vulkan_adapters(vkd3d_instance_get_vk_instance(instance))) {
            native_->devices.push_back(adapter.device);
            adapters_.push_back(adapter.info);
            adapters_.back().runtime = runtime_version();
            adapters_.back().compiler = hlsl_compiler_version();
        }
    }
    if (adapters_.empty())
        throw DeviceError(
            "no Vulkan driver was found; install your GPU's, or mesa-vulkan-drivers for the software device");
}

Runtime::~Runtime() = default;

std::string Runtime::advice(AdapterInfo::Kind missing) const {
    if (!os::environment_variable("VKD3D_VULKAN_DEVICE").value_or("").empty()) return "VKD3D_VULKAN_DEVICE is set";
    return missing == AdapterInfo::Kind::software ? "install mesa-vulkan-drivers, which has lavapipe"
                                                  : "install your GPU's Vulkan driver (NVIDIA's also needs libegl1), "
                                                    "or use --warp for the software device";
}

ComPtr<ID3D12Device> Runtime::create_device(size_t adapter) {
    const vkd3d_device_create_info info{.type = VKD3D_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                        .minimum_feature_level = D3D_FEATURE_LEVEL_11_0,
                                        .instance = native_->instance.get(),
                                        .vk_physical_device = native_->devices.at(adapter)};
    ComPtr<ID3D12Device> device;
    check(vkd3d_create_device(&info, IID_PPV_ARGS(&device)), "create a device on " + adapters_[adapter].name);
    return device;
}

void Runtime::amend_capabilities(size_t adapter, Capabilities& capabilities) const {
    capabilities.resource_arrays =
        has_descriptor_arrays(vkd3d_instance_get_vk_instance(native_->instance.get()), native_->devices.at(adapter));
    // lavapipe loads by the view's format, even in versions that do not say so.
    if (adapters_[adapter].driver.starts_with("llvmpipe")) capabilities.typed_uav_loads = true;
    if (capabilities.shader_model >= 60) capabilities.partial_shader_model = 65;
}

size_t Runtime::report_debug_messages() const {
    return native_->validation ? native_->validation->report() : 0;
}

Event::Event() {
    const intptr_t descriptor = eventfd(0, EFD_CLOEXEC);
    if (descriptor < 0) throw DeviceError("cannot create an event");
    handle_ = reinterpret_cast<HANDLE>(descriptor + 1); // NOLINT(performance-no-int-to-ptr)
}

Event::~Event() {
    close(descriptor_of(handle_));
}

bool Event::sleep(std::chrono::milliseconds time) const {
    pollfd signalled{descriptor_of(handle_), POLLIN, 0};
    return poll(&signalled, 1, static_cast<int>(time.count())) == 1;
}

ComPtr<ID3DBlob> serialize_root_signature(const D3D12_ROOT_SIGNATURE_DESC& desc) {
    ComPtr<ID3DBlob> blob;
    check(vkd3d_serialize_root_signature(&desc, D3D_ROOT_SIGNATURE_VERSION_1, &blob, nullptr),
          "serialize a root signature");
    return blob;
}

void set_stable_power_state(ID3D12Device* /*device*/) {
    throw DeviceError("a stable power state needs Windows in Developer Mode; on Linux, lock the clocks with the GPU "
                      "vendor's tool");
}

} // namespace frameproof::d3d
