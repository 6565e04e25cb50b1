#include "renderer/load/container/wiring/component.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/limits.h"
#include "renderer/core/text.h"
#include "renderer/scene/user_shader.h"

namespace frameproof {
namespace {

struct CostLimit {
    double Cost::*count;
    uint64_t most;
    std::string_view unit;
};

constexpr CostLimit cost_limits[] = {
    {&Cost::components, limits::scene_components, "components"},
    {&Cost::nodes, limits::scene_nodes, "nodes"},
    {&Cost::instances, limits::scene_instances, "instances"},
    {&Cost::vertices, limits::scene_vertices, "vertices"},
    {&Cost::indices, limits::scene_indices, "indices"},
    {&Cost::primitives, limits::drawn_primitives, "triangles, lines and points"},
    {&Cost::pixels, limits::scene_texture_pixels, "pixels of textures"},
    {&Cost::bytes, limits::scene_shader_bytes, "bytes of buffers and shaders"},
    {&Cost::key_numbers, limits::animation_numbers, "numbers in key frames and skins"},
    {&Cost::lights, limits::lights, "lights"},
    {&Cost::shadow_maps, limits::shadow_maps, "shadow maps"},
    {&Cost::passes, limits::passes, "passes"},
};

} // namespace

std::vector<std::string> family_names(Family set) {
    std::vector<std::string> names;
    int bit = 1;
    for (const char* name : {"object", "material", "texture", "target", "buffer"}) {
        if (includes(set, static_cast<Family>(bit))) names.emplace_back(name);
        bit *= 2;
    }
    return names;
}

const ComponentType& type_named(std::span<const ComponentType> types, std::string_view name) {
    std::vector<std::string_view> names;
    for (const ComponentType& type : types) {
        if (type.name == name) return type;
        names.push_back(type.name);
    }
    const std::string hint = suggest(name, names);
    throw InputError(format_text("unknown type '{}'{}", name, hint.empty() ? "; see docs/components.md" : hint));
}

void Cost::add(const Cost& other, double times) {
    for (const CostLimit& limit : cost_limits) this->*limit.count += other.*limit.count * times;
}

void Cost::check(const Field& source) const {
    for (const auto& [count, most, unit] : cost_limits)
        if (this->*count > static_cast<double>(limits::for_this_build(most)))
            source.fail(format_text("this brings the scene to {:.0f} {}; the limit is {}", this->*count, unit, most));
}

bool is_reserved_id(std::string_view id) {
    return id != "scene_hdr" && std::ranges::count(frame_texture_names, id) > 0;
}

} // namespace frameproof
