#pragma once

#include <string_view>

namespace frameproof::os {

/// What we add to the end of VKD3D_CONFIG. Without it vkd3d makes Vulkan descriptor heaps of the largest size, which
/// takes 0.7 s on recent lavapipe.
inline constexpr std::string_view own_vkd3d_option = "virtual_heaps";

/// The entry of our environment that holds it. Programs that we run get the user's value instead.
inline const char* own_variable = nullptr;

} // namespace frameproof::os
