#include "renderer/shaders/sources.h"

namespace frameproof {

const std::map<std::string, std::string, std::less<>>& shader_sources() {
    static const std::map<std::string, std::string, std::less<>> sources{
#include "shader_sources.inc"
    };
    return sources;
}

} // namespace frameproof
