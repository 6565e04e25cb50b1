#pragma once

#include "renderer/core/json.h"

namespace frameproof {

struct Shader;
struct ShaderConstant;
struct ShaderSlot;

/// A shader's stage and all that a scene must bind, for programs and for people.
struct ShaderDescription {
    Json::Object json;
    std::string text; // ends in a newline
};

ShaderDescription describe_shader(const Shader& shader);

/// Such as "float3", "float4x4" or "uint2[8]".
std::string hlsl_type(const ShaderConstant& constant);
/// Such as "Texture2D<float4>", "RWStructuredBuffer" or "cbuffer". That of an array is its elements'.
std::string hlsl_type(const ShaderSlot& slot);

} // namespace frameproof
