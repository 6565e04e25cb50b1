#include "renderer/passes/user/builtin_values.h"

#include <algorithm>

namespace frameproof {
namespace {

consteval ptrdiff_t value_index(std::string_view name) {
    const auto* found = std::ranges::find(builtin_value_names, name);
    return *found == name ? found - builtin_value_names
                          : -1; // an unknown name reads past the end, and does not compile
}

hlsl::LightConstants first_directional_light(const FrameContext& frame) {
    for (const hlsl::LightConstants& light : frame.lights.constants)
        if (light.position.w == 0) return light;
    return {.axis = {0, -1, 0}};
}

std::optional<glm::dvec4> vector_value(ptrdiff_t index, const FrameContext& frame, const DrawState& draw) {
    const glm::dvec2 pixels(draw.resolution.width, draw.resolution.height);
    switch (index) {
    case value_index("time"): return glm::dvec4(frame.time);
    case value_index("delta_time"): return glm::dvec4(1 / frame.resources.settings.fps);
    case value_index("frame"): return glm::dvec4(frame.index);
    case value_index("iteration"): return glm::dvec4(draw.iteration);
    case value_index("resolution"): return glm::dvec4(pixels, 1.0 / pixels);
    case value_index("inverse_resolution"): return glm::dvec4(1.0 / pixels, pixels);
    case value_index("eye"): return glm::dvec4(frame.viewpoint.eye(), 1);
    case value_index("near"): return glm::dvec4(frame.viewpoint.near_plane);
    case value_index("far"): return glm::dvec4(frame.viewpoint.far_plane);
    case value_index("light_direction"): return glm::dvec4(first_directional_light(frame).axis, 0);
    case value_index("light_color"): return glm::dvec4(first_directional_light(frame).color, 1);
    case value_index("ambient"): return glm::dvec4(frame.resources.scene.ambient, 1);
    default: return std::nullopt;
    }
}

/// A name such as "world_view_projection" is the product of the factors in it.
glm::dmat4 matrix_value(std::string_view name, const FrameContext& frame, const DrawState& draw) {
    const PreviousFrame* previous = name.starts_with("previous_") ? &frame.resources.previous.value() : nullptr;
    const Viewpoint& viewpoint = previous ? previous->viewpoint : frame.viewpoint;
    const auto& instances = previous ? previous->instances : frame.resources.draws.instances();
    const glm::dmat4 world = draw.instance ? instances.at(*draw.instance).matrix() : glm::dmat4(1);
    if (name == "normal_matrix") return transpose(inverse(glm::dmat3(world)));

    // A left-handed view space looks along +Z.
    glm::dmat4 turn(1);
    if (frame.resources.scene.conventions.left_handed) turn[0][0] = turn[2][2] = -1;
    const auto has = [&](std::string_view factor) { return name.find(factor) != std::string_view::npos; };
    glm::dmat4 product(1);
    if (has("projection")) product = viewpoint.depth_projection() * turn;
    if (has("view")) product *= turn * viewpoint.view();
    if (has("world")) product *= world;
    return name.starts_with("inverse_") ? inverse(product) : product;
}

} // namespace

std::optional<BuiltinValue> BuiltinValue::named(std::string_view name) {
    const auto* found = std::ranges::find(builtin_value_names, name);
    return found == std::end(builtin_value_names) ? std::nullopt : std::optional(BuiltinValue(*found));
}

bool BuiltinValue::overrides_initialiser() const {
    return index_ <= value_index("normal_matrix");
}

glm::dmat4 BuiltinValue::evaluate(const FrameContext& frame, const DrawState& draw) const {
    if (const auto vector = vector_value(index_, frame, draw)) return transpose(glm::dmat4(*vector, {}, {}, {}));
    const glm::dmat4 matrix = matrix_value(name_, frame, draw);
    return frame.resources.scene.conventions.row_vectors ? transpose(matrix) : matrix;
}

} // namespace frameproof
