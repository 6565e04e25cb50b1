#include "renderer/compiler/type_names.h"

#include "renderer/core/format.h"

namespace frameproof {
namespace {

std::string_view scalar_name(D3D_SHADER_VARIABLE_TYPE type) {
    switch (type) {
    case D3D_SVT_BOOL: return "bool";
    case D3D_SVT_INT: return "int";
    case D3D_SVT_UINT: return "uint";
    case D3D_SVT_DOUBLE: return "double";
    case D3D_SVT_INT16: return "int16_t";
    case D3D_SVT_UINT16: return "uint16_t";
    case D3D_SVT_FLOAT16: return "float16_t";
    case D3D_SVT_INT64: return "int64_t";
    case D3D_SVT_UINT64: return "uint64_t";
    default: return "float";
    }
}

std::string typed_view_name(const ShaderSlot& slot) {
    // In the order of D3D_SRV_DIMENSION and of D3D_RESOURCE_RETURN_TYPE.
    constexpr std::array<std::string_view, 12> shapes{
        "Texture",     "Buffer",           "Texture1D", "Texture1DArray", "Texture2D",        "Texture2DArray",
        "Texture2DMS", "Texture2DMSArray", "Texture3D", "TextureCube",    "TextureCubeArray", "Buffer"};
    constexpr std::array<std::string_view, 9> scalars{"float", "unorm float", "snorm float", "int",   "uint",
                                                      "float", "uint",        "double",      "double"};
    return format_text("{}{}<{}{}>", slot.is_writable() ? "RW" : "", shapes.at(slot.dimension),
                       scalars.at(slot.return_type), slot.components > 1 ? std::to_string(slot.components) : "");
}

} // namespace

std::string hlsl_type(const ShaderConstant& constant) {
    std::string name(scalar_name(constant.type));
    if (constant.rows > 1) name += format_text("{}x", constant.rows);
    if (constant.rows > 1 || constant.columns > 1) name += std::to_string(constant.columns);
    return constant.elements > 1 ? format_text("{}[{}]", name, constant.elements) : name;
}

std::string hlsl_type(const ShaderSlot& slot) {
    switch (slot.type) {
    case D3D_SIT_CBUFFER: return "cbuffer";
    case D3D_SIT_TBUFFER: return "tbuffer";
    case D3D_SIT_SAMPLER: return slot.compares ? "SamplerComparisonState" : "SamplerState";
    case D3D_SIT_STRUCTURED: return "StructuredBuffer";
    case D3D_SIT_UAV_RWSTRUCTURED:
    case D3D_SIT_UAV_RWSTRUCTURED_WITH_COUNTER: return "RWStructuredBuffer";
    case D3D_SIT_UAV_APPEND_STRUCTURED: return "AppendStructuredBuffer";
    case D3D_SIT_UAV_CONSUME_STRUCTURED: return "ConsumeStructuredBuffer";
    case D3D_SIT_BYTEADDRESS: return "ByteAddressBuffer";
    case D3D_SIT_UAV_RWBYTEADDRESS: return "RWByteAddressBuffer";
    default: return typed_view_name(slot);
    }
}

} // namespace frameproof
