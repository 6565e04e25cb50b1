#pragma once

#include "renderer/compiler/shader.h"

/// Reflected types, as HLSL spells them.
namespace frameproof {

/// Such as "float3", "float4x4" or "uint2[8]".
std::string hlsl_type(const ShaderConstant& constant);

/// Such as "Texture2D<float4>", "RWStructuredBuffer" or "cbuffer". That of an array is its elements'.
std::string hlsl_type(const ShaderSlot& slot);

} // namespace frameproof
