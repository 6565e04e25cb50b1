#include "renderer/testing/dxil.h"

#include "renderer/compiler/user_compiler.h"
#include "renderer/core/hash.h"
#include "renderer/core/write_file.h"
#include "renderer/os/system.h"
#include "renderer/testing/testing.h"

#include <cstdlib>

namespace frameproof {
namespace {

const DiskCache test_cache(os::cache_folder());

/// Windows has no other compiler to change to.
void choose_fxc([[maybe_unused]] const std::string& library) {
#ifndef _WIN32
    setenv("FRAMEPROOF_FXC", library.c_str(), 1);
#endif
}

} // namespace

// A library that is there but does not load must fail the tests, not skip them.
bool has_fxc() {
    const UsingFxc fxc;
    return exists(d3d::find_fxc()->file);
}

bool has_dxc() {
    return exists(d3d::find_dxc().file);
}

UsingFxc::UsingFxc() : previous_(os::environment_variable("FRAMEPROOF_FXC").value_or("")) {
    if (previous_.empty()) choose_fxc(to_utf8(source_path(".deps/compilers/d3dcompiler_47.dll")));
}

UsingFxc::~UsingFxc() {
    choose_fxc(previous_);
}

std::string dxil_of(std::string_view source, const std::string& model, const std::vector<std::string>& options) {
    const ShaderCode code{
        .file = "test.hlsl", .code = std::string(source), .shader_model = model, .compiler_options = options};
    std::string bytecode = UserCompiler(test_cache).compile(code, std::nullopt, {}).bytecode;
    if (const std::optional<Path> cache = os::cache_folder()) // for scripts/fuzz
        write_file(*cache / "dxil" / std::to_string(hash_bytes(bytecode)), bytecode);
    return bytecode;
}

} // namespace frameproof
