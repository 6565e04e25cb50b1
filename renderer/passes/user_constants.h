#pragma once

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/passes/pass.h"

#include <algorithm>

namespace frameproof {

/// The constant buffers of a user's program, laid out by reflection: the scene file's values, and for the names that
/// it leaves out, the automatic ones of docs/shaders.md.
class UserConstants {
public:
    /// Throws InputError for a value that fits no constant, and for a constant that is read but has no value.
    UserConstants(const gpu::Program& program, const ShaderBindings& bindings);

    /// Whether they differ from one object to the next.
    [[nodiscard]] bool per_object() const { return per_object_; }
    void set(const FrameContext& frame, Size resolution, const glm::dmat4& world = glm::dmat4(1)) const;

private:
    enum class Automatic : uint8_t;
    struct Block {
        UINT parameter;
        std::string bytes;
        std::vector<std::pair<const ShaderConstant*, Automatic>> automatic;
    };
    static glm::dmat4 value_of(Automatic which, const FrameContext& frame, Size resolution, const glm::dmat4& world);

    const gpu::Program* program_;
    std::vector<Block> blocks_;
    bool per_object_ = false;
};

/// Throws InputError for the first binding that is not among the names that a program uses.
template <class Value>
void check_binding_names(const std::vector<Binding<Value>>& bindings, std::string_view kind,
                         const std::vector<std::string_view>& used) {
    for (const Binding<Value>& binding : bindings)
        if (std::find(used.begin(), used.end(), binding.name) == used.end())
            throw InputError(format_text("{}: the shader uses no {} '{}'{}", binding.where, kind, binding.name,
                                         suggest(binding.name, used)));
}

/// The binding of that name, or null.
template <class Value>
const Binding<Value>* find_binding(const std::vector<Binding<Value>>& bindings, std::string_view name) {
    const auto found =
        std::find_if(bindings.begin(), bindings.end(), [&](const auto& one) { return one.name == name; });
    return found == bindings.end() ? nullptr : &*found;
}

} // namespace frameproof
