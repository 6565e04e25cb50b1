// vkd3d 2.1's compiler merges the casts of one vector into a single wider cast, even when they are to different types.
// After `int2 texel = id.xy;`, `id.xy * 0.5` then multiplies the integers' bits. Implicit casts leave no trace in the
// source, and the bytecode has lost the types, so the linker diverts the call that would replace the second cast.
#include <vkd3d_shader.h>

#include <array>
#include <cstdint>

namespace {

// The start of struct hlsl_type and struct hlsl_ir_node, as version 2.1 lays them out.
struct Vkd3dType {
    std::array<void*, 6> links;
    uint32_t type_class;
    uint32_t sampler_dimension;
    const char* name;
    uint32_t modifiers;
    alignas(void*) uint32_t scalar_type;
};

struct Vkd3dNode {
    enum Kind : uint32_t { expression = 2, swizzle = 12 }; // NOLINT(performance-enum-size)

    std::array<void*, 2> links;
    Kind kind;
    const Vkd3dType* type;
    const void* first_use; // a circular list
};

bool is_merge_of_unlike_casts(const Vkd3dNode& old, const Vkd3dNode& replacement) {
    unsigned major = 0;
    unsigned minor = 0;
    vkd3d_shader_get_version(&major, &minor);
    return major == 2 && minor == 1 && old.kind == Vkd3dNode::expression && replacement.kind == Vkd3dNode::swizzle &&
           replacement.first_use == static_cast<const void*>(&replacement.first_use) &&
           old.type->scalar_type != replacement.type->scalar_type;
}

} // namespace

// NOLINTBEGIN(bugprone-reserved-identifier)
/// Weak, since a shared vkd3d does not export it. Nothing is diverted then.
extern "C" [[gnu::weak]] void __real_hlsl_replace_node(void* old, void* replacement);

extern "C" void __wrap_hlsl_replace_node(void* old, void* replacement) {
    if (!is_merge_of_unlike_casts(*static_cast<Vkd3dNode*>(old), *static_cast<Vkd3dNode*>(replacement)))
        __real_hlsl_replace_node(old, replacement);
}
// NOLINTEND(bugprone-reserved-identifier)
