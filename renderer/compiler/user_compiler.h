#pragma once

#include "renderer/compiler/compiler.h"
#include "renderer/compiler/compiler_jobs.h"
#include "renderer/core/disk_cache.h"
#include "renderer/scene/settings.h"
#include "renderer/scene/user_shader.h"

#include <set>

namespace frameproof {

/// Compiles users' HLSL in a worker process, within the limits on time and memory, and keeps the results on disk.
class UserCompiler {
public:
    explicit UserCompiler(const DiskCache& cache) : cache_(cache) {}

    /// Gives the compiler's warnings, from the cache too. With no stage, the entry point tells it. Throws InputError.
    CompileResult compile(const ShaderCode& code, std::optional<ShaderStage> stage, const Settings& settings);
    /// Every place where the compilations so far looked for an include.
    [[nodiscard]] const std::set<Path>& included_files() const { return included_files_; }
    /// The library's name and version. It is loaded only if the cache does not know this file. Throws InputError.
    const std::string& version_of(const d3d::CompilerLibrary& library);

private:
    os::Message run(const os::WorkerJob& job, const os::Message& request);

    const DiskCache& cache_;
    os::Worker worker_;
    std::map<Path, std::string> versions_;
    std::set<Path> included_files_;
};

} // namespace frameproof
