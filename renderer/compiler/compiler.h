#pragma once

#include "renderer/compiler/source_files.h"
#include "renderer/compiler/stage.h"
#include "renderer/d3d/compiler_library.h"

#include <map>

namespace frameproof {

/// Part of the cache's keys. Raise it when our own steps around a compiler change what it writes.
inline constexpr int compiler_revision = 7;

/// Such as "ps_5_0".
std::string shader_profile(ShaderStage stage, uint32_t model);

/// One entry point of a user's HLSL.
struct CompileRequest {
    Path file;
    std::string source; // as hlsl_text() gives it
    std::string entry;
    ShaderStage stage = ShaderStage::pixel;
    uint32_t model = 0x50;
    std::vector<std::string> defines; // NAME, NAME=VALUE or NAME(x)=VALUE; a later one replaces an earlier
    std::vector<Path> include_folders;
    std::vector<std::string> options; // the other compiler options
    bool is_model_stated = false;     // otherwise 5.1 serves where 5.0 is refused
    std::string compiler;             // its name and version, for messages

    [[nodiscard]] std::string profile() const { return shader_profile(stage, model); }
    /// Throws InputError with the compiler's messages.
    [[noreturn]] void refuse(std::string_view messages) const;
    void serialize(auto& archive) {
        archive(file, source, entry, stage, model, defines, include_folders, options, is_model_stated, compiler);
    }
};

struct CompileResult {
    std::string bytecode;
    std::string messages;              // the compiler's own warnings
    std::vector<std::string> warnings; // about what may change the picture

    // What bytecode may not record.
    std::string root_signature;
    std::map<std::string, bool> initialised; // as initialised_constants
    std::vector<std::string> raw_buffers;    // writable ones, which may have been compiled as structured

    std::string compiler; // its version

    void serialize(auto& archive) { archive(bytecode, messages, warnings, root_signature, initialised, raw_buffers); }
};

/// The three compilers. Shader::reflect reads what each writes. They throw InputError.

/// The built-in compiler of Linux: vkd3d, behind our own preprocessor.
CompileResult compile_dxbc(const CompileRequest& asked, SourceFiles& files);
/// Microsoft's, for shader model 5 and for 6. They get the user's files as they are written.
CompileResult compile_with_fxc(const d3d::CompilerLibrary& library, const CompileRequest& asked, SourceFiles& files);
CompileResult compile_with_dxc(const d3d::CompilerLibrary& library, const CompileRequest& request, SourceFiles& files);

/// The D3DCOMPILE flags of the request's options. Refuses an option that FXC lacks.
uint32_t fxc_flags(const CompileRequest& request);

/// Sorts a shader's `compiler_options` into the request. Throws InputError for one that is not ours to pass on.
void add_compiler_options(CompileRequest& request, const std::vector<std::string>& options);

} // namespace frameproof
