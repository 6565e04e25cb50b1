#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace frameproof::d3d {

// The D3DCOMPILE flags that vkd3d has too.
inline constexpr uint32_t hlsl_row_major = 1 << 3;
inline constexpr uint32_t hlsl_backward_compatible = 1 << 12;

struct HlslRequest {
    std::string_view source;
    std::string name; // for messages
    std::string entry;
    std::string profile; // such as "ps_5_0"
    std::vector<std::pair<std::string, std::string>> defines;
    /// The text of an included file, which must stay alive through the compilation, or null.
    std::function<const std::string*(std::string_view name)> include;
    uint32_t flags = 0;            // D3DCOMPILE flags
    bool writable_globals = false; // for vkd3d: let a shader write to a uniform, which D3DCompile refuses
};

struct HlslResult {
    std::string bytecode; // empty when it failed
    std::string messages;
};

/// D3DCompile on Windows, vkd3d-shader on Linux. Safe on any thread.
HlslResult compile_hlsl(const HlslRequest& request);

/// DXC before 1.8.2502 leaves its output unsigned unless dxil.dll is beside it. On Linux, this supplies the hash.
std::string signed_bytecode(std::string bytecode);

/// Why the Direct3D 12 runtime would refuse the bytecode. Empty when nothing is known against it.
std::string bytecode_fault(std::string_view bytecode);

/// The register and the space of each texture that is read through that sampler. Windows does not tell.
std::vector<std::pair<uint32_t, uint32_t>> textures_sampled_by(std::string_view bytecode, uint32_t index,
                                                               uint32_t space);

inline bool is_unsigned_bytecode(std::string_view bytecode) {
    return bytecode.starts_with("DXBC") && bytecode.find_first_not_of('\0', 4) >= 20;
}

/// Changes whenever the same source might compile to other bytecode.
std::string hlsl_compiler_version();

/// What implements Direct3D 12 here, with its version: vkd3d, or Windows's d3d12.dll.
std::string runtime_version();

} // namespace frameproof::d3d
