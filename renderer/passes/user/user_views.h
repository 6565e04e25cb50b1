#pragma once

#include "renderer/passes/frame/scene_resources.h"

/// Views of resources as a user's shader declares them. Each throws InputError, with the cause alone, when the
/// declaration does not fit the resource.
namespace frameproof {

gpu::TextureView texture_view(const ShaderSlot& slot, gpu::TextureView view);
gpu::BufferView buffer_view(SceneResources& resources, const ShaderSlot& slot, Id<Buffer> id);

/// The type in which a shader reads and writes a format: "float", "uint" or "int".
std::string_view shader_type_of(const FormatInfo& format);
/// The format of that many 32-bit values of such a type.
const FormatInfo& format_of_words(uint32_t count, std::string_view type);

} // namespace frameproof
