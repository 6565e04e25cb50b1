#include "renderer/d3d/linux/vulkan_loader.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/core/text.h"
#include "renderer/d3d/busy_wait.h"
#include "renderer/os/linux/own_variable.h"
#include "renderer/os/system.h"

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <mutex>
#include <utility>

#define VULKAN_FUNCTION(instance, name) reinterpret_cast<PFN_##name>(loader_entry_point()(instance, #name))

namespace frameproof::d3d {
namespace {

constexpr std::string_view validation_layer = "VK_LAYER_KHRONOS_validation";

PFN_vkGetInstanceProcAddr loader_entry_point() {
    static void* const library = dlopen("libvulkan.so.1", RTLD_NOW);
    if (!library)
        throw DeviceError("the Vulkan loader, libvulkan.so.1, is missing; install libvulkan1 and a driver "
                          "(mesa-vulkan-drivers has the software device)");
    return reinterpret_cast<PFN_vkGetInstanceProcAddr>(dlsym(library, "vkGetInstanceProcAddr"));
}

/// Calls one of Vulkan's listing functions, first for the count and then for the items.
template <class Item, class Function, class... Leading>
std::vector<Item> enumerate(Function function, Leading... leading) {
    uint32_t count = 0;
    if (function(leading..., &count, nullptr) != VK_SUCCESS) return {};
    std::vector<Item> items(count);
    if (function(leading..., &count, items.data()) < 0) return {};
    items.resize(count);
    return items;
}

VkResult VKAPI_CALL create_validated_instance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* allocator,
                                              VkInstance* instance) {
    const char* layer = validation_layer.data();
    VkInstanceCreateInfo layered = *info;
    layered.enabledLayerCount = 1;
    layered.ppEnabledLayerNames = &layer;
    return VULKAN_FUNCTION(nullptr, vkCreateInstance)(&layered, allocator, instance);
}

/// vkd3d has no way to ask for a layer, so its call of vkCreateInstance is diverted.
PFN_vkVoidFunction VKAPI_CALL validating_entry_point(VkInstance instance, const char* name) {
    if (std::string_view(name) == "vkCreateInstance")
        return reinterpret_cast<PFN_vkVoidFunction>(create_validated_instance);
    return loader_entry_point()(instance, name);
}

// The driver's own, of the one device that a process which waits busily has.
PFN_vkGetDeviceProcAddr driver_entry_point = nullptr;
PFN_vkWaitSemaphores driver_wait = nullptr;

VkResult VKAPI_CALL spin_on_semaphores(VkDevice device, const VkSemaphoreWaitInfo* info, uint64_t timeout) {
    if (timeout != UINT64_MAX) return driver_wait(device, info, timeout);
    VkResult result = VK_TIMEOUT;
    while (result == VK_TIMEOUT) result = driver_wait(device, info, 0);
    return result;
}

PFN_vkVoidFunction VKAPI_CALL spinning_device_entry_point(VkDevice device, const char* name) {
    const PFN_vkVoidFunction function = driver_entry_point(device, name);
    if (!function || !std::string_view(name).starts_with("vkWaitSemaphores")) return function;
    driver_wait = reinterpret_cast<PFN_vkWaitSemaphores>(function);
    return reinterpret_cast<PFN_vkVoidFunction>(spin_on_semaphores);
}

/// A fence is signalled by a thread of vkd3d's that sleeps in the driver, so that wait is diverted too.
PFN_vkVoidFunction VKAPI_CALL spinning_entry_point(VkInstance instance, const char* name) {
    const PFN_vkVoidFunction function = loader_entry_point()(instance, name);
    if (std::string_view(name) != "vkGetDeviceProcAddr") return function;
    driver_entry_point = reinterpret_cast<PFN_vkGetDeviceProcAddr>(function);
    return reinterpret_cast<PFN_vkVoidFunction>(spinning_device_entry_point);
}

int preference(VkPhysicalDeviceType type) {
    if (type == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU) return 0;
    return type == VK_PHYSICAL_DEVICE_TYPE_CPU ? 2 : 1;
}

uint64_t video_memory(VkInstance instance, VkPhysicalDevice device) {
    VkPhysicalDeviceMemoryProperties memory{};
    VULKAN_FUNCTION(instance, vkGetPhysicalDeviceMemoryProperties)(device, &memory);
    uint64_t largest = 0;
    for (uint32_t heap = 0; heap < memory.memoryHeapCount; ++heap)
        if (memory.memoryHeaps[heap].flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT)
            largest = std::max(largest, memory.memoryHeaps[heap].size);
    return largest;
}

/// vkd3d makes the device that this variable numbers whichever it is asked for, so no other may be offered.
std::vector<VkPhysicalDevice> usable_devices(VkInstance instance) {
    auto devices = enumerate<VkPhysicalDevice>(VULKAN_FUNCTION(instance, vkEnumeratePhysicalDevices), instance);
    const std::string chosen = os::environment_variable("VKD3D_VULKAN_DEVICE").value_or("");
    if (chosen.empty() || devices.empty()) return devices;
    for (size_t index = 0; index < devices.size(); ++index) {
        if (trim(chosen) != std::to_string(index)) continue;
        if (devices.size() > 1)
            advise("",
                   format_text("VKD3D_VULKAN_DEVICE={} hides every other adapter; unset it to choose with --adapter",
                               index));
        return {devices[index]};
    }
    throw DeviceError(format_text(
        "VKD3D_VULKAN_DEVICE is '{}', but Vulkan's devices are 0 to {}; unset it, and choose with --adapter", chosen,
        devices.size() - 1));
}

/// The variables that have the loader take the private lavapipe, which the program's run path finds, and no other.
std::vector<std::string> private_lavapipe_variables(bool alone) {
    for (const char* users : {"VK_DRIVER_FILES", "VK_ICD_FILENAMES", "VK_ADD_DRIVER_FILES", "VK_LOADER_DRIVERS_SELECT"})
        if (!os::environment_variable(users).value_or("").empty()) return {};
    void* const library = dlopen("libframeproof_lavapipe.so", RTLD_LAZY); // it fails on a system with another LLVM
    std::array<char, PATH_MAX> folder{};
    if (!library || dlinfo(library, RTLD_DI_ORIGIN, folder.data()) != 0) return {};
    const std::string manifest = format_text("{}/frameproof_lavapipe.json", folder.data());
    // Mesa's layer that orders the devices has nothing to do then. VKD3D_VULKAN_DEVICE counts among them all.
    if (alone && !os::environment_variable("VKD3D_VULKAN_DEVICE"))
        return {"VK_DRIVER_FILES=" + manifest, "NODEVICE_SELECT=1"};
    const auto disabled = os::environment_variable("VK_LOADER_DRIVERS_DISABLE");
    return {"VK_ADD_DRIVER_FILES=" + manifest,
            format_text("VK_LOADER_DRIVERS_DISABLE=lvp_icd*{}", disabled ? ',' + *disabled : "")};
}

struct LongerEnvironment {
    explicit LongerEnvironment(char** entries) {
        const std::scoped_lock lock(os::environment_mutex);
        os::users_environment = std::exchange(environ, entries);
    }
    ~LongerEnvironment() {
        const std::scoped_lock lock(os::environment_mutex);
        environ = std::exchange(os::users_environment, nullptr);
    }
};

} // namespace

// Debian 12's loader takes a driver only from the environment. setenv is unsafe beside other threads, and would reach
// the programs that we run, so for the length of the call the environment is a longer copy, which outlives it.
void with_private_lavapipe(bool alone, const std::function<void()>& create) {
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    static std::array variables{private_lavapipe_variables(false), private_lavapipe_variables(true)};
    static std::vector<char*> longer;
    longer.clear();
    for (std::string& variable : variables[alone ? 1 : 0]) longer.push_back(variable.data());
    for (char** entry = environ; *entry; ++entry) longer.push_back(*entry);
    longer.push_back(nullptr);
    const LongerEnvironment environment(longer.data());
    create();
}

PFN_vkGetInstanceProcAddr vulkan_entry_point(bool validation) {
    const PFN_vkGetInstanceProcAddr plain = loader_entry_point();
    if (!validation) return is_busy_waiting() ? spinning_entry_point : plain;
    const auto layers = enumerate<VkLayerProperties>(VULKAN_FUNCTION(nullptr, vkEnumerateInstanceLayerProperties));
    if (std::none_of(layers.begin(), layers.end(),
                     [](const auto& layer) { return layer.layerName == validation_layer; }))
        throw DeviceError("--debug needs the Vulkan validation layer; install vulkan-validationlayers");
    return validating_entry_point;
}

std::vector<VulkanAdapter> vulkan_adapters(VkInstance instance) {
    std::vector<std::pair<int, VulkanAdapter>> ranked;
    const auto get_properties = VULKAN_FUNCTION(instance, vkGetPhysicalDeviceProperties2KHR);
    if (!get_properties) return {};
    for (auto* device : usable_devices(instance)) {
        VkPhysicalDeviceDriverProperties driver{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
        VkPhysicalDeviceProperties2 chain{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &driver};
        get_properties(device, &chain);
        const VkPhysicalDeviceProperties& properties = chain.properties;
        const bool software = properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
        const AdapterInfo info{.name = properties.deviceName,
                               .driver = format_text("{} {}", driver.driverName, driver.driverInfo),
                               .kind = software ? AdapterInfo::Kind::software : AdapterInfo::Kind::hardware,
                               .vendor_id = properties.vendorID,
                               .device_id = properties.deviceID,
                               .memory_bytes = software ? 0 : video_memory(instance, device)};
        ranked.push_back({preference(properties.deviceType), {device, info}});
    }
    std::stable_sort(ranked.begin(), ranked.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
    std::vector<VulkanAdapter> adapters;
    adapters.reserve(ranked.size());
    for (auto& entry : ranked) adapters.push_back(std::move(entry.second));
    return adapters;
}

bool has_descriptor_arrays(VkInstance instance, VkPhysicalDevice device) {
    VkPhysicalDeviceDescriptorIndexingFeatures indexing{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_INDEXING_FEATURES};
    VkPhysicalDeviceFeatures2 chain{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &indexing};
    VULKAN_FUNCTION(instance, vkGetPhysicalDeviceFeatures2KHR)(device, &chain);
    return indexing.runtimeDescriptorArray == VK_TRUE;
}

ValidationListener::ValidationListener(VkInstance instance)
    : instance_(instance), destroy_messenger_(VULKAN_FUNCTION(instance, vkDestroyDebugUtilsMessengerEXT)) {
    const auto callback = [](VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                             VkDebugUtilsMessageTypeFlagsEXT /*type*/, const VkDebugUtilsMessengerCallbackDataEXT* data,
                             void* listener) -> VkBool32 {
        // For any unbounded array, vkd3d 2.1 asks for the rest of the heap, though its own layout holds 16,384 views.
        constexpr std::string_view vkd3ds = "VUID-VkDescriptorSetVariableDescriptorCountAllocateInfo-pSetLayouts-03046";
        if (data->pMessageIdName && data->pMessageIdName == vkd3ds) return VK_FALSE;
        static_cast<ValidationListener*>(listener)->receive(data->pMessage);
        return VK_FALSE;
    };
    const VkDebugUtilsMessengerCreateInfoEXT info{.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
                                                  .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                                                                     VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
                                                  .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
                                                  .pfnUserCallback = callback,
                                                  .pUserData = this};
    if (VULKAN_FUNCTION(instance, vkCreateDebugUtilsMessengerEXT)(instance, &info, nullptr, &messenger_) != VK_SUCCESS)
        throw DeviceError("cannot listen to the Vulkan validation layer");
}

ValidationListener::~ValidationListener() {
    destroy_messenger_(instance_, messenger_, nullptr);
    report();
}

// At once where it can be, since the driver may crash on the call that was wrong.
void ValidationListener::receive(const char* message) {
    ++count_;
    if (DiagnosticLog::current()) return warn(DiagnosticKind::validation, "debug layer", message);
    const std::scoped_lock lock(mutex_);
    held_.emplace_back(message);
}

size_t ValidationListener::report() {
    const std::scoped_lock lock(mutex_);
    for (const std::string& message : std::exchange(held_, {}))
        warn(DiagnosticKind::validation, "debug layer", message);
    return count_;
}

} // namespace frameproof::d3d
