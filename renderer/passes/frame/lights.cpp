#include "renderer/passes/frame/lights.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/limits.h"

#include <glm/ext/matrix_transform.hpp>

#include <algorithm>
#include <cmath>

namespace frameproof {
namespace {

bool has_shadow_map(const Light& light) {
    return light.shadow_size > 0 && light.kind != Light::Kind::point;
}

/// Every light goes through one formula, whose parts are neutral unless its kind has them.
hlsl::LightConstants light_constants(const Light& light, const glm::dmat4& placement) {
    hlsl::LightConstants constants{.position = placement[light.kind == Light::Kind::directional ? 2 : 3],
                                   .color = light.color,
                                   .shadow_layer = -1,
                                   .axis = -placement[2],
                                   .attenuation = {1, 0, 0},
                                   .cone = {0, 1},
                                   .fading = {0, 1}};
    if (light.kind == Light::Kind::directional) return constants;
    if (light.falloff == Light::Falloff::attenuation) {
        constants.attenuation = light.attenuation;
        constants.inverse_range = light.range ? 1 / *light.range : 0;
    } else if (const auto range = light.range) {
        constants.fading = glm::vec2(-1, *range) / std::max(*range - light.falloff_start, *range * 1e-5F);
    }
    if (light.kind == Light::Kind::spot)
        constants.cone = glm::vec2(1, -std::cos(light.outer_cone)) /
                         std::max(std::cos(light.inner_cone) - std::cos(light.outer_cone), 1e-3F);
    return constants;
}

/// The scene's largest object, if that is a level floor.
const Batch* floor_of(std::span<const Batch> batches) {
    const auto largest =
        std::ranges::max_element(batches, {}, [](const Batch& batch) { return batch.bounds.radius(); });
    if (largest == batches.end() || largest->count > 1) return nullptr;
    return largest->bounds.most.y - largest->bounds.least.y < largest->bounds.radius() / 100 ? &*largest : nullptr;
}

/// A directional light's map covers all that casts a shadow, but for a floor, which may be vast. Outside it all is lit.
Viewpoint directional_view(const glm::dmat4& placement, const DrawList& draws, int side) {
    const glm::dmat3 axes(placement);
    const Batch* floor = floor_of(draws.batches());
    Bounds casters;
    double highest = -std::numeric_limits<double>::infinity(); // towards the light
    for (const Batch& batch : draws.batches()) {
        const bool needs_map = &batch != floor && casts_shadow(draws.scene().materials[batch.part.material]);
        for (int index = 0; index < 8; ++index) {
            const glm::dvec3 corner = batch.bounds.corner(index) * axes;
            highest = std::max(highest, corner.z);
            if (needs_map) casters.add(corner);
        }
    }
    if (casters.empty() || casters.radius() == 0) return {placement, true};
    const glm::dvec2 half = max(glm::dvec2(casters.most - casters.least) / 2.0, casters.radius() / 100);
    const glm::dvec3 eye(glm::dvec2(casters.centre()), highest + casters.radius());
    return {translate(glm::dmat4(axes), eye), true, half * (1 + 8.0 / side)};
}

Viewpoint spot_view(const Light& light, const glm::dmat4& placement) {
    constexpr double widest = 1.4; // radians; a perspective cannot reach a right angle
    return {placement, false, glm::dvec2(std::tan(std::clamp(light.outer_cone * 1.02, 0.001, widest)))};
}

} // namespace

bool casts_shadow(const Material& material) {
    return material.casts_shadow && !material.shaders && draw_class(material) != DrawClass::sorted;
}

Lights::Lights(const Scene& scene) {
    for (const Node& node : scene.nodes) {
        if (!node.light) continue;
        const Light& light = scene.lights[node.light];
        lights_.emplace_back(scene.nodes.id_of(node), &light);
        if (!has_shadow_map(light)) continue;
        ++shadow_count_;
        shadow_side_ = std::max(shadow_side_, light.shadow_size);
    }
    if (lights_.size() > limits::lights || shadow_count_ > limits::shadow_maps)
        throw InputError(to_utf8(scene.file),
                         format_text("it has {} lights, {} with shadows; the limits are {} and {}", lights_.size(),
                                     shadow_count_, limits::lights, limits::shadow_maps));
}

Macros Lights::macros() const {
    Macros macros;
    if (!lights_.empty()) macros["LIGHT_COUNT"] = std::to_string(lights_.size());
    if (shadow_count_ > 0) macros["SHADOW_SIDE"] = std::to_string(shadow_side_);
    for (const auto& [node, light] : lights_)
        if (light->kind != Light::Kind::directional) macros["LOCAL_LIGHTS"] = "1";
    return macros;
}

Lights::Placed Lights::place(const DrawList& draws) const {
    Placed placed;
    for (const auto& [node, light] : lights_) {
        const glm::dmat4 placement = rigid_placement(draws.placement(node));
        hlsl::LightConstants& constants =
            placed.constants.emplace_back(light_constants(draws.pose().light(node), placement));
        if (!has_shadow_map(*light)) continue;
        Viewpoint view = light->kind == Light::Kind::spot ? spot_view(*light, placement)
                                                          : directional_view(placement, draws, shadow_side_);
        view.fit_depth(draws.bounds());
        // A spot light among its casters would otherwise spend its depth precision on the first few centimetres.
        view.near_plane = std::max(view.near_plane, view.far_plane / 1000);
        constants.to_shadow_map = view.projection() * view.view();
        constants.shadow_layer = static_cast<float>(placed.shadow_views.size());
        constants.shadow_texel =
            static_cast<float>(2 * std::max(view.half_extent.x, view.half_extent.y) / shadow_side_);
        placed.shadow_views.push_back(view);
    }
    return placed;
}

} // namespace frameproof
