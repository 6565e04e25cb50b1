#pragma once

#include "renderer/core/disk_cache.h"
#include "renderer/gpu/program.h"
#include "renderer/scene/settings.h"
#include "renderer/scene/user_shader.h"

namespace frameproof {

using Macros = std::map<std::string, std::string>;

/// One entry point of a file in renderer/shaders, with the macros that choose its variant.
struct BuiltinShader {
    std::string file;
    std::string entry;
    gpu::ShaderStage stage = gpu::ShaderStage::pixel;
    Macros macros;

    auto operator<=>(const BuiltinShader&) const = default;
};

/// Compiles shaders. Equal bytecode gives the same object, so that pipelines are shared too.
class ShaderLibrary {
public:
    explicit ShaderLibrary(const DiskCache& cache) : cache_(cache) {}

    /// Safe on any thread.
    gpu::SharedShader builtin(const BuiltinShader& wanted);
    /// Throws InputError with the compiler's messages.
    gpu::SharedShader user(const ShaderCode& code, gpu::ShaderStage stage, const Settings& settings);

private:
    const DiskCache& cache_;
    std::mutex mutex_;
    std::map<BuiltinShader, gpu::SharedShader> builtins_;
    std::map<std::string, gpu::SharedShader> users_;
};

} // namespace frameproof
