#pragma once

#include "renderer/compiler/shader.h"
#include "renderer/core/disk_cache.h"
#include "renderer/scene/settings.h"
#include "renderer/scene/user_shader.h"

#include <map>
#include <mutex>

namespace frameproof {

using Macros = std::map<std::string, std::string>;

/// One entry point of a file in renderer/shaders, with the macros that choose its variant.
struct BuiltinShader {
    std::string file;
    std::string entry;
    ShaderStage stage = ShaderStage::pixel;
    Macros macros;

    auto operator<=>(const BuiltinShader&) const = default;
};

/// Compiles shaders. Equal bytecode gives the same object, so that pipelines are shared too.
class ShaderLibrary {
public:
    explicit ShaderLibrary(const DiskCache& cache) : cache_(cache) {}

    /// Safe on any thread.
    SharedShader builtin(const BuiltinShader& wanted);
    /// Throws InputError with the compiler's messages.
    SharedShader user(const ShaderCode& code, ShaderStage stage, const Settings& settings);

private:
    const DiskCache& cache_;
    std::mutex mutex_;
    std::map<BuiltinShader, SharedShader> builtins_;
    std::map<std::string, SharedShader> users_;
};

} // namespace frameproof
