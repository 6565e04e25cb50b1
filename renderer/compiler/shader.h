#pragma once

#include "renderer/compiler/stage.h"
#include "renderer/d3d/direct3d.h"

#include <array>
#include <memory>
#include <vector>

namespace frameproof {

/// A scalar, vector or matrix, or an array of those. A struct's members are listed one by one, as "lights[1].color".
struct ShaderConstant {
    std::string name;
    D3D_SHADER_VARIABLE_TYPE type = D3D_SVT_FLOAT; // min16float and its kin take 32 bits, and count as 32-bit types
    uint32_t rows = 1;
    uint32_t columns = 1;
    uint32_t elements = 1;
    bool column_major = false;
    uint32_t offset = 0;
    bool needs_value = false;    // the shader reads it, and the bytecode has no initialiser
    bool is_initialised = false; // it is read, and the source has an initialiser, if only one that DXC ignores
    bool is_const = false;       // `const`, with an initialiser: only a value that names it may replace that

    [[nodiscard]] uint32_t scalar_count() const { return elements * rows * columns; }
    [[nodiscard]] uint32_t scalar_bytes() const;
    /// Whether that is one of builtin_value_names, and has its shape.
    [[nodiscard]] bool takes_builtin(std::string_view value) const;
    /// Where a scalar lies in the buffer, counting through the elements, and through a matrix row by row.
    [[nodiscard]] uint32_t offset_of(uint32_t scalar) const;
};

/// "lights" of the constant "lights[1].color".
std::string_view variable_name(std::string_view constant);

/// A register that a shader uses, or for an array a range of them.
struct ShaderSlot {
    std::string name; // in bytecode whose names were stripped, the same as register_name()
    D3D_SHADER_INPUT_TYPE type = D3D_SIT_CBUFFER;
    D3D_RESOURCE_RETURN_TYPE return_type = D3D_RETURN_TYPE_FLOAT;
    D3D_SRV_DIMENSION dimension = D3D_SRV_DIMENSION_UNKNOWN;
    uint32_t stride = 0; // of a structured buffer
    uint32_t components = 1;
    bool compares = false; // a SamplerComparisonState
    uint32_t index = 0;
    uint32_t space = 0;
    uint32_t count = 1; // 0 for an unbounded array
    /// Of a structured buffer's element, where they are known. They are packed tightly, so offset_of() does not apply.
    std::vector<ShaderConstant> members;

    [[nodiscard]] bool is_writable() const;
    [[nodiscard]] bool is_structured() const;
    /// An append or consume buffer, or one on which the shader calls IncrementCounter or DecrementCounter.
    [[nodiscard]] bool has_counter() const;
    /// "t0", or "u3,space1".
    [[nodiscard]] std::string register_name() const;
};

struct ConstantBufferLayout {
    ShaderSlot slot;
    std::string initial_bytes;             // zeros, and the constants' initialisers
    std::vector<ShaderConstant> constants; // none when the bytecode's names were stripped
};

struct SignatureElement {
    std::string semantic; // in lower case
    uint32_t semantic_index = 0;
    D3D_REGISTER_COMPONENT_TYPE type = D3D_REGISTER_COMPONENT_FLOAT32;
    uint32_t register_index = 0;
    uint32_t mask = 0;

    [[nodiscard]] bool is_system_value() const { return semantic.starts_with("sv_"); }
};

/// DXBC or DXIL bytecode, and what it declares.
struct Shader {
    /// Throws InputError, beginning with `name`, when the bytecode is damaged or is for a stage that we do not run.
    static Shader reflect(std::string bytecode, std::string_view name);
    [[nodiscard]] bool has_wave_operations() const { return (features & 0x4000) != 0; }
    [[nodiscard]] bool is_dxil() const { return model >= 0x60; }

    std::string bytecode;
    std::string compiler; // its name and version, when we ran it
    ShaderStage stage = ShaderStage::pixel;
    uint32_t model = 0x50; // as D3D_SHADER_MODEL numbers them
    uint64_t features = 0; // the flags of the container's SFI0 part, which device_support.h checks
    std::vector<ConstantBufferLayout> constant_buffers;
    std::vector<ShaderSlot> resources;
    std::vector<ShaderSlot> samplers;
    std::vector<D3D12_STATIC_SAMPLER_DESC> static_samplers; // those of an embedded root signature that this stage sees
    std::vector<SignatureElement> inputs;
    std::vector<SignatureElement> outputs; // of a geometry shader, its first stream
    std::array<uint32_t, 3> group_size{1, 1, 1};
    bool has_64_bit_buffer_access = false; // by one operation, which DXC uses from model 6.3 on
    bool has_atomics = false;              // that give a value back, which depends on the order in which threads run
    uint32_t control_points = 0;           // of the patch that a hull or domain shader takes
    D3D_PRIMITIVE input_primitive = D3D_PRIMITIVE_UNDEFINED; // of a geometry shader
};

using SharedShader = std::shared_ptr<const Shader>;

} // namespace frameproof
