#pragma once

#include "renderer/compiler/device_support.h"
#include "renderer/compiler/shader_library.h"
#include "renderer/gpu/command_list.h"
#include "renderer/gpu/device_probe.h"
#include "renderer/gpu/pipeline_cache.h"
#include "renderer/os/system.h"

namespace frameproof {

/// A device, and what its scenes share.
struct RenderContext {
    explicit RenderContext(const DeviceSettings& settings) : device(settings.adapter, settings.debug) {}

    gpu::Device device;
    DiskCache cache{os::cache_folder()};
    gpu::DeviceProbe probe{device, cache};
    ShaderLibrary shaders{cache, [this](const Shader& shader) {
                              check_device_support(shader, device.capabilities(), device.adapter());
                              probe.check(shader);
                          }};
    gpu::PipelineCache pipelines{device};
    gpu::CommandListPool lists{device};
    bool merges_variants = false; // for the input being prepared; see merge_variants
};

} // namespace frameproof
