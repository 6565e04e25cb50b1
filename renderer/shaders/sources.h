#pragma once

#include <functional>
#include <map>
#include <string>

namespace frameproof {

/// The HLSL files of this folder, by name. They are embedded, so the program needs no file beside it.
const std::map<std::string, std::string, std::less<>>& shader_sources();

} // namespace frameproof
