#pragma once

#include "renderer/core/json.h"

namespace frameproof {

struct Shader;

/// A shader's stage and all that a scene must bind, for programs and for people.
struct ShaderDescription {
    Json::Object json;
    std::string text; // ends in a newline
};

ShaderDescription describe_shader(const Shader& shader);

} // namespace frameproof
