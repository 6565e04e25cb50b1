#include "renderer/testing/dxil.h"

#include "renderer/compiler/user_compiler.h"
#include "renderer/core/format.h"
#include "renderer/core/hash.h"
#include "renderer/core/text.h"
#include "renderer/core/write_file.h"
#include "renderer/os/system.h"

namespace frameproof {
namespace {

const DiskCache no_cache(std::nullopt);

} // namespace

bool has_dxc() {
    static const bool is_there = [] {
        try {
            return !UserCompiler(no_cache).dxc_version("test.hlsl").empty();
        } catch (const InputError&) {
            return false;
        }
    }();
    return is_there;
}

bool has_dxil() {
    return has_dxc() || os::environment_variable("FRAMEPROOF_TEST_DXIL");
}

std::string dxil_of(std::string_view source, const std::string& model, const std::vector<std::string>& options) {
    const std::optional<std::string> folder = os::environment_variable("FRAMEPROOF_TEST_DXIL");
    const Path kept = utf8_path(folder.value_or("")) /
                      format_text("{:016x}.dxil", hash_bytes(source, hash_bytes(model + join(options, " "))));
    if (!has_dxc()) return read_file(kept);
    const ShaderCode code{
        .file = "test.hlsl", .code = std::string(source), .shader_model = model, .compiler_options = options};
    const std::string bytecode = UserCompiler(no_cache).compile(code, std::nullopt, {}).bytecode;
    if (folder) write_file(kept, bytecode);
    return bytecode;
}

} // namespace frameproof
