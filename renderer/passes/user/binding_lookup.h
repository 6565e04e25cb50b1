#pragma once

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/gpu/program.h"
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

/// The binding of a slot's name, or else of its register. A key that is among `names` is never a register.
template <class Value>
const Binding<Value>* find_binding(const std::vector<Binding<Value>>& bindings, const ShaderSlot& slot,
                                   const std::vector<std::string>& names) {
    if (const auto* named = find_binding(bindings, slot.name)) return named;
    const auto found =
        std::ranges::find_if(bindings, [&, wanted = slot.register_name()](const Binding<Value>& binding) {
            return canonical_register(binding.name) == wanted && std::ranges::count(names, binding.name) == 0;
        });
    return found == bindings.end() ? nullptr : &*found;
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

} // namespace frameproof
