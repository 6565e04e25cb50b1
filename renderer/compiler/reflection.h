#pragma once

#include "renderer/compiler/dxbc_container.h"
#include "renderer/compiler/shader.h"

/// The two halves of Shader::reflect. They read the bytecode themselves, since D3DReflect is incomplete in vkd3d and
/// DXC's reflection needs DXC.
namespace frameproof {

inline constexpr uint32_t constant_register_bytes = 16;
inline constexpr uint32_t largest_constant_buffer = D3D12_REQ_CONSTANT_BUFFER_ELEMENT_COUNT * constant_register_bytes;

void reflect_dxbc(const ContainerPart& container, Shader& shader);
void reflect_dxil(const ContainerPart& container, Shader& shader);

/// Sets the stage and the model from the first word of a program.
void read_version(const ContainerPart& program, Shader& shader);
/// Checks that a constant lies inside the buffer, adds it, and returns the offset just after it.
uint32_t add_constant(const ContainerPart& part, ShaderConstant constant, ConstantBufferLayout& buffer);

/// The members of a structured buffer's element, from a listing of them as if it were a constant named `element`.
std::vector<ShaderConstant> packed_members(std::vector<ShaderConstant> listed, std::string_view element);

constexpr uint32_t next_constant_register(uint32_t offset) {
    return (offset + constant_register_bytes - 1) / constant_register_bytes * constant_register_bytes;
}

} // namespace frameproof
