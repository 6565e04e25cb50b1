#pragma once

#include <mutex>
#include <string_view>

namespace frameproof::os {

/// What we add to the end of VKD3D_CONFIG. Without it vkd3d makes Vulkan descriptor heaps of the largest size, which
/// takes 0.7 s on recent lavapipe.
inline constexpr std::string_view own_vkd3d_option = "virtual_heaps";

/// The entry of our environment that holds it. Programs that we run get the user's value instead.
inline const char* own_variable = nullptr;

/// While `environ` is a longer copy for the Vulkan loader, this is the environment that programs which we run get.
inline char** users_environment = nullptr;
inline std::mutex environment_mutex; // for both

} // namespace frameproof::os
