#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

/// Microsoft's DirectX Shader Compiler, loaded at its first use: the file that FRAMEPROOF_DXC names, or else the one
/// beside the program or on the system's library path. Without it these throw InputError, saying where to get it.
namespace frameproof::d3d {

struct DxcResult {
    std::string bytecode; // empty when it failed
    std::string messages;
};

/// The text at a path where DXC looks for an included file, or null. It must not throw.
using DxcIncludes = std::function<const std::string*(const std::string& path)>;

/// `arguments` are those of the dxc program.
DxcResult compile_with_dxc(std::string_view source, const std::vector<std::string>& arguments,
                           const DxcIncludes& includes);

/// Such as "DXC 1.8.4739 (d9a5e97d)".
std::string dxc_version();

} // namespace frameproof::d3d
