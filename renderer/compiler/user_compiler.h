#pragma once

#include "renderer/compiler/compiler.h"
#include "renderer/core/disk_cache.h"
#include "renderer/scene/settings.h"
#include "renderer/scene/user_shader.h"

#include <set>

namespace frameproof {
namespace os {
class Worker;
struct JobType;
} // namespace os

/// The request for a shader's HLSL, but for its stage. Throws InputError.
CompileRequest compile_request(const ShaderCode& code, const Settings& settings);
/// What reads its includes.
FileReader include_reader(const ShaderCode& code, Settings settings);
bool is_bytecode(const ShaderCode& code);

/// What a program must serve for UserCompiler to work in a process of its own.
std::vector<os::JobType> compiler_jobs();

/// Compiles users' HLSL in a worker process, within the limits on time and memory, and keeps the results on disk.
class UserCompiler {
public:
    explicit UserCompiler(const DiskCache& cache);
    ~UserCompiler();

    /// Gives the compiler's warnings, from the cache too. With no stage, the entry point tells it. Throws InputError.
    CompileResult compile(const ShaderCode& code, std::optional<ShaderStage> stage, const Settings& settings);
    /// Every place where the compilations looked for an include since the caller emptied it, even those that failed.
    std::set<Path>& included_files() { return included_files_; }
    /// What compiles each shader model, in two lines.
    std::string describe_compilers();

private:
    /// The library is loaded only if the cache does not know its file. Throws InputError.
    const std::string& version_of(const d3d::CompilerLibrary& library);

    const DiskCache& cache_;
    std::unique_ptr<os::Worker> worker_;
    std::map<Path, std::string> versions_;
    std::set<Path> included_files_;
};

} // namespace frameproof
