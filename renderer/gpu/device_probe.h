#pragma once

#include "renderer/compiler/shader.h"
#include "renderer/core/disk_cache.h"
#include "renderer/gpu/device.h"

#include <map>

namespace frameproof::gpu {

/// Before Mesa 25, lavapipe cuts loops short and gets wave operations wrong, and says nothing. So when a shader first
/// needs either, a software device is tried with a tiny shader, and the answer is cached.
class DeviceProbe {
public:
    DeviceProbe(Device& device, const DiskCache& cache) : device_(device), cache_(cache) {}

    /// Throws InputError when the device might give that shader wrong numbers.
    void check(const Shader& shader);

private:
    bool passes(std::string_view entry);

    Device& device_;
    const DiskCache& cache_;
    std::map<std::string_view, bool> passed_;
};

} // namespace frameproof::gpu
