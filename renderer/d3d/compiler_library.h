#pragma once

#include "renderer/core/files.h"
#include "renderer/d3d/compiler_call.h"

namespace frameproof::d3d {

/// The library of one of Microsoft's compilers. It is loaded at its first use, and stays. On Linux, a DLL is loaded by
/// a process under Wine, which ends with this one. All of this is safe on any thread.
struct CompilerLibrary {
    /// Both throw InputError, which says where to get the library when it cannot be loaded.
    [[nodiscard]] std::string version() const;
    [[nodiscard]] CompilerOutput compile(const CompilerCall& call, const IncludeCallback& include) const;
    void serialize(auto& archive) { archive(kind, file); }

    CompilerKind kind = CompilerKind::fxc;
    Path file; // a bare name is looked for on the system's library path
};

/// The file or folder that FRAMEPROOF_FXC names, or else d3dcompiler_47.dll beside the program or in `compilers` there.
/// Failing that, or when the variable is empty, it is Windows's own, and on Linux none.
std::optional<CompilerLibrary> find_fxc();
/// The same for FRAMEPROOF_DXC. A native library comes before a DLL, and the system's library path counts too.
CompilerLibrary find_dxc();

/// A library that has been loaded.
class LoadedCompiler {
public:
    virtual ~LoadedCompiler() = default;
    virtual CompilerOutput compile(const CompilerCall& call, const IncludeCallback& include) = 0;

    std::string version;
};

/// On Linux. Throws std::runtime_error with the cause alone.
std::unique_ptr<LoadedCompiler> load_under_wine(const CompilerLibrary& library);

} // namespace frameproof::d3d
