#pragma once

#include "renderer/core/adapter_info.h"

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan.h>

#include <atomic>
#include <functional>
#include <mutex>
#include <string>
#include <vector>

namespace frameproof::d3d {

/// The Vulkan loader's entry point. It is opened at run time, so that commands without a device run without it.
/// With `validation`, instances get the Khronos validation layer. Throws DeviceError when either is missing.
PFN_vkGetInstanceProcAddr vulkan_entry_point(bool validation);

/// An instance that `create` makes has frameproof's own lavapipe in place of the system's, unless that is not installed
/// or the environment names the drivers. If `alone`, it then has no other driver.
void with_private_lavapipe(bool alone, const std::function<void()>& create);

struct VulkanAdapter {
    VkPhysicalDevice device;
    AdapterInfo info;
};

/// Discrete GPUs, then other GPUs, then software devices. VKD3D_VULKAN_DEVICE leaves only one.
std::vector<VulkanAdapter> vulkan_adapters(VkInstance instance);

bool has_descriptor_arrays(VkInstance instance, VkPhysicalDevice device);

/// While it lives, validation errors and warnings go to warn(). Those of a thread with no DiagnosticLog, such as a
/// driver's, are held for report(), so that a job's policy judges them.
class ValidationListener {
public:
    explicit ValidationListener(VkInstance instance);
    ValidationListener(const ValidationListener&) = delete;
    ValidationListener& operator=(const ValidationListener&) = delete;
    ~ValidationListener();

    /// Returns how many messages there have been in all.
    size_t report();

private:
    void receive(const char* message);

    VkInstance instance_;
    PFN_vkDestroyDebugUtilsMessengerEXT destroy_messenger_;
    VkDebugUtilsMessengerEXT messenger_ = VK_NULL_HANDLE;
    std::atomic<size_t> count_ = 0;
    std::mutex mutex_;
    std::vector<std::string> held_;
};

} // namespace frameproof::d3d
