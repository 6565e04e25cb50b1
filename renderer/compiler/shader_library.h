#pragma once

#include "renderer/compiler/user_compiler.h"

#include <map>
#include <mutex>

namespace frameproof {

struct Shader;
using SharedShader = std::shared_ptr<const Shader>;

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
    /// `check` sees each of the users' shaders once, and throws InputError for one that the device cannot run.
    explicit ShaderLibrary(const DiskCache& cache, std::function<void(const Shader&)> check = {})
        : cache_(cache), user_compiler_(cache), check_(std::move(check)) {}

    /// Safe on any thread.
    SharedShader builtin(const BuiltinShader& wanted);
    /// Throws InputError with the compiler's messages. With no stage, the entry point or the bytecode tells it.
    SharedShader user(const ShaderCode& code, std::optional<ShaderStage> stage, const Settings& settings);
    std::set<Path>& included_files() { return user_compiler_.included_files(); }

private:
    const DiskCache& cache_;
    UserCompiler user_compiler_;
    std::function<void(const Shader&)> check_;
    std::mutex mutex_;
    std::map<BuiltinShader, SharedShader> builtins_;
    std::map<std::string, SharedShader> users_;
};

} // namespace frameproof
