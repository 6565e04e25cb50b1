#pragma once

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/gpu/program.h"
#include "renderer/passes/frame/pass.h"
#include "renderer/passes/frame/scene_resources.h"
#include "renderer/scene/user_shader.h"

#include <algorithm>

namespace frameproof {

/// "u3,space1" for any way of writing that register, and nothing for a key that is no register.
std::string canonical_register(std::string_view key);

/// The names of a program's resources and constant buffers, or of its samplers. Arrays also give "maps[1]".
std::vector<std::string> slot_names(const gpu::Program& program, bool samplers);

/// The binding of that name, or null.
template <class Value>
const Binding<Value>* find_binding(const std::vector<Binding<Value>>& bindings, std::string_view name) {
    const auto found = std::ranges::find(bindings, name, &Binding<Value>::name);
    return found == bindings.end() ? nullptr : &*found;
}

/// The binding of a slot's name or of its register. A key that is among `names` is never a register.
template <class Value>
const Binding<Value>* find_binding(const std::vector<Binding<Value>>& bindings, const ShaderSlot& slot,
                                   const std::vector<std::string>& names) {
    const auto* named = find_binding(bindings, slot.name);
    const auto found =
        std::ranges::find_if(bindings, [&, wanted = slot.register_name()](const Binding<Value>& binding) {
            return canonical_register(binding.name) == wanted && std::ranges::count(names, binding.name) == 0;
        });
    if (found == bindings.end() || named == &*found) return named;
    if (named)
        throw InputError(found->where, format_text("that is the shader's '{}', which is bound by name too", slot.name));
    return &*found;
}

/// Throws InputError for the first binding that is not among `names`. With `registers`, those need not be in use.
template <class Value>
void check_binding_names(const std::vector<Binding<Value>>& bindings, std::string_view kind,
                         const std::vector<std::string>& names, bool registers) {
    for (const Binding<Value>& binding : bindings)
        if (std::ranges::count(names, binding.name) == 0 && (!registers || canonical_register(binding.name).empty()))
            throw InputError(
                binding.where,
                format_text("the shader uses no {} '{}'{}", kind, binding.name,
                            suggest(binding.name, std::vector<std::string_view>(names.begin(), names.end()))));
}

/// Views as a user's shader declares them. Each throws InputError, with the cause alone, when that does not fit.
gpu::TextureView texture_view(const ShaderSlot& slot, gpu::TextureView view);
gpu::BufferView buffer_view(SceneResources& resources, const ShaderSlot& slot, Id<Buffer> id);

/// The type in which a shader reads and writes a format: "float", "uint" or "int".
std::string_view shader_type_of(const FormatInfo& format);
/// The format of that many 32-bit values of such a type.
const FormatInfo& format_of_words(uint32_t count, std::string_view type);

/// Where in the frame a user's program runs.
enum class UserSlot : uint8_t { before_scene, material, after_scene };

/// The texture of a view in one iteration. Throws InputError with the cause alone.
gpu::TextureView texture_of(SceneResources& resources, const ResourceView& view, UserSlot when, int iteration);

/// Binds the textures, buffers and samplers of a user's program by name or register. `drawn` holds the targets that it
/// draws into. Throws InputError for a name that one side lacks, a resource of the wrong kind, and one both read and
/// written.
gpu::ResourceTables bind_user_tables(Pass& pass, const gpu::Program& program, const ShaderBindings& bindings,
                                     UserSlot when, int iteration = 0, std::span<const gpu::TargetView> drawn = {});

} // namespace frameproof
