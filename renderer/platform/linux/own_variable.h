#pragma once

#include <array>

namespace frameproof::platform {

/// What we add to our own environment, unless the user has set it. Programs that we run do not get it: they know it by
/// its address. Without it vkd3d makes Vulkan descriptor heaps of the largest size, which takes 0.7 s on recent
/// lavapipe.
inline std::array own_variable = std::to_array("VKD3D_CONFIG=virtual_heaps");

} // namespace frameproof::platform
