#include "renderer/compiler/device_support.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/d3d/hlsl_compiler.h"

#include <algorithm>

namespace frameproof {
namespace {

/// The flags of a container's SFI0 part are D3D_SHADER_REQUIRES_* of d3d12shader.h.
struct ShaderFeature {
    uint64_t flags;
    std::string_view name;
    bool Capabilities::*offered = nullptr; // none: frameproof does not set it up
};

constexpr std::array<ShaderFeature, 10> shader_features{{
    {0x1 | 0x20, "doubles", &Capabilities::doubles},
    {0x800, "typed UAV loads of more than one component", &Capabilities::typed_uav_loads},
    {0x1000, "rasterizer-ordered views", &Capabilities::rasterizer_ordered_views},
    {0x2000, "SV_RenderTargetArrayIndex or SV_ViewportArrayIndex without a geometry shader",
     &Capabilities::layer_from_any_stage},
    {0x8000, "64-bit integers", &Capabilities::int64},
    {0x40000, "16-bit types", &Capabilities::native_16_bit},
    {0x100000, "ray tracing"},
    {0x200000, "sampler feedback"},
    {0x2000000, "ResourceDescriptorHeap"},
    {0x4000000, "SamplerDescriptorHeap"},
}};

/// Before shader model 5.1, and from vkd3d's compiler, an array is so many separate registers.
const ShaderSlot* first_array(const Shader& shader) {
    if (shader.model < 0x51 || shader.compiler.starts_with("vkd3d")) return nullptr;
    for (const auto* slots : {&shader.resources, &shader.samplers})
        for (const ShaderSlot& slot : *slots)
            if (slot.count != 1) return &slot;
    for (const ConstantBufferLayout& buffer : shader.constant_buffers)
        if (buffer.slot.count != 1) return &buffer.slot;
    return nullptr;
}

} // namespace

void check_device_support(const Shader& shader, const Capabilities& capabilities, const AdapterInfo& adapter) {
    const std::string device = format_text("{} ({}, {})", adapter.name, adapter.driver, adapter.runtime);
    const auto refuse = [&](std::string_view feature, std::string_view advice = "") {
        throw InputError(format_text("the shader needs {}, which {} lacks{}", feature, device, advice));
    };
    for (const auto& [flags, name, offered] : shader_features) {
        if ((shader.features & flags) == 0) continue;
        if (!offered)
            throw InputError(format_text("the shader needs {}, which frameproof cannot run on {}", name, device));
        if (!(capabilities.*offered)) refuse(name);
    }
    if (shader.has_wave_operations() && capabilities.wave_size == 0) refuse("wave operations");
    if (const ShaderSlot* array = first_array(shader); array && !capabilities.resource_arrays)
        refuse(format_text("resource arrays ('{}')", array->name), "; a newer driver may have them");
    if (const int model = static_cast<int>(shader.model / 16 * 10 + shader.model % 16);
        model > std::max(capabilities.shader_model, capabilities.partial_shader_model))
        refuse(format_text("shader model {}.{}", model / 10, model % 10),
               format_text("; it has {}.{}", capabilities.shader_model / 10, capabilities.shader_model % 10));
    // vkd3d 2.1 takes such a value for 32 bits. The driver then fails, or the shader writes other numbers.
    if (shader.has_64_bit_buffer_access && adapter.runtime.starts_with("vkd3d"))
        refuse("loads and stores of 64-bit values in buffers",
               "; at shader model 6.2 or lower, DXC splits them in two");
    if (const std::string fault = d3d::bytecode_fault(shader.bytecode); !fault.empty())
        throw InputError(format_text("{} cannot run the shader: {}", device, fault));
}

} // namespace frameproof
