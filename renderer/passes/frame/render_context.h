#pragma once

#include "renderer/compiler/device_support.h"
#include "renderer/compiler/shader_library.h"
#include "renderer/gpu/command_list.h"
#include "renderer/gpu/device_probe.h"
#include "renderer/gpu/pipeline_cache.h"
#include "renderer/os/system.h"

namespace frameproof {

/// A device, and what its scenes share. Safe on any thread, but for compiling users' shaders.
struct RenderContext {
    explicit RenderContext(const DeviceSettings& settings) : device(settings.adapter, settings.debug) {}

    /// Whether to spare the software device work that a benchmark would want it to do.
    [[nodiscard]] bool favors_first_frame() const {
        return !prefers_frame_rate && device.adapter().kind == AdapterInfo::Kind::software;
    }

    gpu::Device device;
    DiskCache cache{os::cache_folder()};
    gpu::DeviceProbe probe{device, cache};
    ShaderLibrary shaders{cache, [this](const Shader& shader) {
                              check_device_support(shader, device.capabilities(), device.adapter());
                              probe.check(shader);
                          }};
    gpu::PipelineCache pipelines{device};
    gpu::CommandListPool lists{device};
    bool prefers_frame_rate = false;
};

} // namespace frameproof
