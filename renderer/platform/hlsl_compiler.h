#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace frameproof::platform {

struct HlslRequest {
    std::string_view source;
    std::string name; // for messages
    std::string entry;
    std::string profile; // such as "ps_5_0"
    std::vector<std::pair<std::string, std::string>> defines;
    /// The text of an included file, which must stay alive through the compilation, or null when there is none.
    /// `parent` is the data() of the text that includes it, or null for the main source. It must not throw.
    std::function<const std::string*(std::string_view name, const char* parent)> include;
};

struct HlslResult {
    std::string bytecode; // empty when it failed
    std::string messages;
};

/// D3DCompile on Windows, vkd3d-shader on Linux. Safe on any thread.
HlslResult compile_hlsl(const HlslRequest& request);

/// Changes whenever the same source might compile to other bytecode.
std::string hlsl_compiler_version();

} // namespace frameproof::platform
