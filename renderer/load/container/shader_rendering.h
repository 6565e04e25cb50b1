#pragma once

#include "renderer/load/container/scene_rendering.h"

#include <cstring>

namespace frameproof {

inline constexpr std::string_view plain_vertex_shader = R"(float4x4 world_view_projection;
    float4 vertex_main(float3 p : POSITION) : SV_Position { return mul(world_view_projection, float4(p, 1)); }
)";

template <class Value>
std::vector<Value> values_of(const FrameOutput& output) {
    const std::string bytes = std::visit([](const auto& held) { return held.bytes; }, output);
    std::vector<Value> values(bytes.size() / sizeof(Value));
    std::memcpy(values.data(), bytes.data(), bytes.size());
    return values;
}

/// For tests: renders scenes that hold shaders.
struct ShaderRendering : SceneRendering {
    /// A quad with a custom material, whose pixel shader follows the plain vertex shader.
    [[nodiscard]] std::string custom(std::string_view pixel_shader,
                                     std::string_view properties = R"("layer": 0)") const {
        write("material.hlsl", format_text("{}{}", plain_vertex_shader, pixel_shader));
        return quad(format_text(R"("type": "custom", "shader": "material.hlsl", {})", properties));
    }
    [[nodiscard]] std::string pass(std::string_view type, const std::string& name, std::string_view code,
                                   std::string_view properties = R"("enabled": true)") const {
        write(name + ".hlsl", code);
        return format_text(R"({{"type": "{}_pass", "shader": "{}.hlsl", {}}})", type, name, properties);
    }

    [[nodiscard]] Pixels picture(std::string_view scene, int bit_depth, const Options& options = {}) const {
        Input input = load_input(write_scene(scene), head_on(Options{{"size", "65x65"}, {"msaa", "1"}}.under(options)));
        input.settings.bit_depth = bit_depth;
        return finished_frame(input, 0).picture();
    }
    /// What a target or buffer holds after a frame.
    [[nodiscard]] FrameOutput output(const std::string& id, std::string_view scene, std::string_view components,
                                     const Options& options = {}, int frame = 0) const {
        Input input = load_input(write_scene(scene, components), head_on(options));
        input.settings.outputs = {id};
        return finished_frame(input, frame).output(id);
    }
};

} // namespace frameproof
