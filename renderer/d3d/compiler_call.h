#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

/// Calls into Microsoft's compilers. The program that hosts them under Wine is built from this alone, so it uses
/// nothing else of the project, and throws std::runtime_error.
namespace frameproof::d3d {

enum class CompilerKind : uint8_t { fxc, dxc };

constexpr const char* exported_function(CompilerKind kind) {
    return kind == CompilerKind::fxc ? "D3DCompile" : "DxcCreateInstance";
}

struct CompilerCall {
    std::string source;
    std::string name; // for messages
    std::string entry;
    std::string profile; // such as "ps_5_0"
    std::vector<std::pair<std::string, std::string>> defines;
    uint32_t flags = 0;                 // FXC's D3DCOMPILE flags
    std::vector<std::string> arguments; // DXC's other arguments

    void serialize(auto& archive) { archive(source, name, entry, profile, defines, flags, arguments); }
};

struct CompilerOutput {
    std::string bytecode; // empty when it failed
    std::string messages;

    void serialize(auto& archive) { archive(bytecode, messages); }
};

/// FXC asks for a name as the #include spells it. DXC searches by itself, and asks for each path that it tries.
struct IncludeQuery {
    std::string name;
    uint64_t parent = 0; // from FXC: 0 for the source, and n for the nth text that it was given

    void serialize(auto& archive) { archive(name, parent); }
};

/// The text of an included file, or none. It must not throw.
using IncludeCallback = std::function<std::optional<std::string>(const IncludeQuery&)>;

/// `function` is the library's exported_function().
CompilerOutput call_compiler(CompilerKind kind, void* function, const CompilerCall& call,
                             const IncludeCallback& include);
/// Such as "FXC 10.0.22621.3233" or "DXC 1.8.4739 (d9a5e97d)". Refuses a DXC that is too old to call.
std::string ask_version(CompilerKind kind, void* function);

/// The host under Wine first writes the version. It answers each CompilerCall with any number of queries, each of which
/// waits for an optional string, and then the output.
using HostReply = std::variant<IncludeQuery, CompilerOutput>;
inline constexpr int host_out_of_memory = 97; // its exit code

} // namespace frameproof::d3d
