#include "renderer/d3d/hlsl_compiler.h"

#include "renderer/d3d/compiler_library.h"

namespace frameproof::d3d {

HlslResult compile_hlsl(const HlslRequest& request) {
    CompilerOutput output = find_fxc()->compile(
        {std::string(request.source), request.name, request.entry, request.profile, request.defines, request.flags},
        [&](const IncludeQuery& query) {
            const std::string* text = request.include ? request.include(query.name) : nullptr;
            return text ? std::optional(*text) : std::nullopt;
        });
    return {std::move(output.bytecode), std::move(output.messages)};
}

std::string signed_bytecode(std::string bytecode) {
    return bytecode;
}

std::vector<std::pair<uint32_t, uint32_t>> textures_sampled_by(std::string_view /*bytecode*/, uint32_t /*index*/,
                                                               uint32_t /*space*/) {
    return {};
}

std::string bytecode_fault(std::string_view bytecode) {
    return is_unsigned_bytecode(bytecode) ? "it is not signed; use DXC 1.8.2502 or later, or put dxil.dll beside it"
                                          : "";
}

std::string hlsl_compiler_version() {
    return find_fxc()->version();
}

} // namespace frameproof::d3d
