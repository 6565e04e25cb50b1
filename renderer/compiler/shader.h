#pragma once

#include "renderer/platform/direct3d.h"

#include <array>
#include <memory>
#include <vector>

namespace frameproof {

/// A scalar, vector or matrix, or an array of those. A struct's members are listed one by one, as "lights[1].color".
struct ShaderConstant {
    std::string name;
    D3D_SHADER_VARIABLE_TYPE type = D3D_SVT_FLOAT;
    uint32_t rows = 1;
    uint32_t columns = 1;
    uint32_t elements = 1;
    bool column_major = false;
    uint32_t offset = 0;
    bool needs_value = false; // the shader reads it, and it has no initialiser

    [[nodiscard]] uint32_t scalar_count() const { return elements * rows * columns; }
    /// Where a scalar lies in the buffer, counting through the elements, and through a matrix row by row.
    [[nodiscard]] uint32_t offset_of(uint32_t scalar) const;
};

/// A resource, sampler or constant buffer that a shader uses, or an array of them.
struct ShaderSlot {
    std::string name;
    D3D_SHADER_INPUT_TYPE type = D3D_SIT_CBUFFER;
    D3D_RESOURCE_RETURN_TYPE return_type = D3D_RETURN_TYPE_FLOAT;
    D3D_SRV_DIMENSION dimension = D3D_SRV_DIMENSION_UNKNOWN;
    uint32_t stride = 0; // of a structured buffer
    uint32_t components = 1;
    bool compares = false; // a SamplerComparisonState
    uint32_t index = 0;
    uint32_t space = 0;
    uint32_t count = 1; // 0 for an unbounded array

    [[nodiscard]] bool is_writable() const;
};

struct ConstantBufferLayout {
    ShaderSlot slot;
    std::string initial_bytes; // zeros, and the constants' initialisers
    std::vector<ShaderConstant> constants;
};

struct SignatureElement {
    std::string semantic; // in lower case
    uint32_t semantic_index = 0;
    D3D_REGISTER_COMPONENT_TYPE type = D3D_REGISTER_COMPONENT_FLOAT32;
    uint32_t register_index = 0;
    uint32_t mask = 0;

    [[nodiscard]] bool is_system_value() const { return semantic.starts_with("sv_"); }
};

enum class ShaderStage : uint8_t { pixel = 0, vertex = 1, compute = 5 }; // as bytecode numbers them

/// Shader model 4 or 5 bytecode, and what it declares.
struct Shader {
    /// Throws InputError, beginning with `name`, when the bytecode is damaged or has no reflection data.
    static Shader reflect(std::string bytecode, std::string_view name);

    std::string bytecode;
    ShaderStage stage = ShaderStage::pixel;
    std::vector<ConstantBufferLayout> constant_buffers;
    std::vector<ShaderSlot> resources;
    std::vector<ShaderSlot> samplers;
    std::vector<SignatureElement> inputs;
    std::vector<SignatureElement> outputs;
    std::array<uint32_t, 3> group_size{1, 1, 1};
};

using SharedShader = std::shared_ptr<const Shader>;

} // namespace frameproof
