#include "renderer/load/container/components/placement.h"

namespace frameproof {

using namespace values;

namespace {

glm::vec3 read_light_color(Properties& in) {
    return in.shared("Light", [](Properties& light) {
        const glm::vec3 color = light.get("color", Color{.most = 16}, 1, "Of the light");
        return color * light.get("intensity", Float{not_negative}, 1,
                                 "Multiplies the colour. Facing a light of 1, white `blinn_phong` shows 1, and white "
                                 "`pbr` 1 / π");
    });
}

Light read_falloff(Properties& in) {
    static constexpr std::string_view falloffs[] = {"attenuation", "linear"};
    Light light;
    light.falloff = in.get("falloff", Choice<Light::Falloff>{falloffs}, "attenuation",
                           "At distance d: `saturate(1 - (d / range)^4) / (a + b * d + c * d^2)`, or "
                           "`saturate((range - d) / (range - falloff_start))`");
    light.attenuation = in.get("attenuation", Vector<3, float>{not_negative}, Json::Array{0, 0, 1}, "a, b and c");
    light.range = in.optional("range", Float{positive}, "No light reaches further. Linear falloff needs one");
    light.falloff_start = in.get("falloff_start", Float{not_negative}, 0, "Linear falloff begins here");
    in.check(light.attenuation != glm::vec3(0), "attenuation", "one of the three terms must be above 0");
    if (light.falloff == Light::Falloff::linear)
        in.check(light.range > light.falloff_start, "range", "linear falloff needs a range beyond falloff_start");
    else
        in.check(light.falloff_start == 0, "falloff_start", "needs the falloff 'linear'");
    return light;
}

int read_shadow_size(Properties& in) {
    return in.shared("Shadow", [](Properties& shadow) {
        const bool casts = shadow.get("shadow", Flag{}, false, "Whether it casts shadows");
        const int size = shadow.get("shadow_size", Integer{{16, 8192}}, 2048, "The side of its shadow map");
        return casts ? size : 0;
    });
}

Recipe light_recipe(const Light& light, const glm::dmat4& matrix) {
    return [=](Assembly&) -> Product {
        auto prefab = std::make_shared<Prefab>();
        prefab->node.matrix = matrix;
        prefab->cost.add({.lights = 1, .shadow_maps = light.shadow_size > 0 ? 1.0 : 0.0});
        prefab->actions.emplace_back([light](Assembly& assembly, Id<Node> node) {
            assembly.scene.nodes[node].light = assembly.scene.lights.add(light);
            assembly.has_own_lights = true;
        });
        return prefab;
    };
}

} // namespace

Recipe ambient_light_recipe(Properties& in) {
    const glm::vec3 color = in.get("color", Color{.most = 16}, 1, "What a white diffuse surface shows");
    const float intensity = in.get("intensity", Float{not_negative}, 1, "Multiplies the colour");
    return action_recipe([=](Assembly& assembly, Id<Node>) {
        assembly.scene.ambient += color * intensity;
        assembly.has_own_lights = true;
    });
}

Recipe directional_light_recipe(Properties& in) {
    const glm::dvec3 direction =
        in.get("direction", Vector<3>{}, Json::Array{0, -1, 0}, "The way that the light travels");
    in.check(glm::length(direction) > 0, "direction", "a direction cannot be 0");
    return light_recipe({.color = read_light_color(in), .shadow_size = read_shadow_size(in)},
                        facing({0, 0, 0}, direction));
}

Recipe point_light_recipe(Properties& in) {
    const Transform place{in.get("position", Vector<3>{}, 0, "In its parent")};
    const glm::vec3 color = read_light_color(in);
    Light light = in.shared("Falloff", read_falloff);
    light.kind = Light::Kind::point;
    light.color = color;
    return light_recipe(light, place.matrix());
}

Recipe spot_light_recipe(Properties& in) {
    const glm::dmat4 aim = read_aim(in, 0, Json::Array{0, -1, 0});
    const glm::vec3 color = read_light_color(in);
    Light light = in.shared("Falloff", read_falloff);
    light.kind = Light::Kind::spot;
    light.color = color;
    light.inner_cone = glm::radians(in.get("inner_angle", Float{{0, 90}}, 0, "Degrees from the axis with full light"));
    light.outer_cone = glm::radians(in.get("outer_angle", Float{{0, 90}}, 45,
                                           "Degrees from the axis at which it ends. Between the two, the light is "
                                           "`((cos(angle) - cos(outer)) / (cos(inner) - cos(outer)))^2`"));
    in.check(light.inner_cone < light.outer_cone, "inner_angle", "inner_angle must be less than outer_angle");
    light.shadow_size = read_shadow_size(in);
    return light_recipe(light, aim);
}

Recipe fog_recipe(Properties& in) {
    const Fog fog{in.required("color", Color{.most = 16}, "There is no fog when its alpha is 0"),
                  in.get("start", Float{}, 0, "The distance from the eye at which it begins"),
                  in.required("range", Float{positive}, "The further distance over which it becomes complete")};
    return action_recipe([=, source = in.source()](Assembly& assembly, Id<Node>) {
        if (std::exchange(assembly.has_fog, true)) source.fail("the scene already has fog");
        assembly.scene.fog = fog;
    });
}

using namespace values;

Recipe camera_recipe(Properties& in) {
    const glm::dmat4 aim = read_aim(in, Json::Array{0, 0, 5}, Json::Array{0, 0, -1});
    Camera lens;
    lens.vertical_fov = glm::radians(in.get("fov", Number{{0.01, 179}}, 45, "Vertical field of view, in degrees"));
    lens.orthographic_height =
        in.optional("orthographic_height", Number{positive}, "Makes it orthographic, with a view of this height");
    in.at_most_one_of({"fov", "orthographic_height"});
    lens.near_plane = in.optional("near", Number{positive}, "By default it fits the scene");
    lens.far_plane = in.optional("far", Number{positive}, "By default it fits the scene");
    in.check(!lens.far_plane || lens.near_plane < lens.far_plane, "far", "must be beyond 'near'");
    return [=](Assembly& assembly) -> Product {
        auto prefab = std::make_shared<Prefab>();
        prefab->node.matrix = aim;
        prefab->actions.emplace_back([lens, name = assembly.building().id](Assembly& placing, Id<Node> node) {
            Camera camera = lens;
            camera.name = name;
            camera.node = node;
            const Id<Camera> id = placing.scene.cameras.add(std::move(camera));
            if (!placing.first_camera) placing.first_camera = id;
        });
        return prefab;
    };
}

} // namespace frameproof
