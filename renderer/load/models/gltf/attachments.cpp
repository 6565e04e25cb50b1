#include "renderer/load/models/gltf/attachments.h"

#include "renderer/core/format.h"
#include "renderer/load/models/gltf/accessor.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numbers>

namespace frameproof::gltf {
namespace {

double above_zero(const Field& number) {
    if (real(number) < FLT_MIN) number.fail("it must be above 0");
    return number.number();
}

} // namespace

Camera read_camera(const Field& field) {
    constexpr std::string_view kinds[] = {"perspective", "orthographic"};
    const std::string_view kind = kinds[field.at("type").choice(kinds)];
    const Field lens = field.at(kind);
    Camera camera;
    camera.name = name_of(field);
    if (kind == "perspective") {
        camera.vertical_fov = above_zero(lens.at("yfov"));
        if (camera.vertical_fov >= std::numbers::pi) lens.at("yfov").fail("it must be below pi: the unit is radians");
        camera.near_plane = above_zero(lens.at("znear"));
        if (const auto ratio = lens.find("aspectRatio")) camera.aspect_ratio = real(*ratio);
    } else {
        camera.orthographic_height = 2 * std::abs(real(lens.at("ymag")));
        if (*camera.orthographic_height < FLT_MIN) lens.at("ymag").fail("it must not be 0");
        if (const auto half_width = lens.find("xmag"))
            camera.aspect_ratio = 2 * std::abs(real(*half_width)) / *camera.orthographic_height;
        camera.near_plane = real(lens.at("znear"));
    }
    if (const auto limit = lens.find("zfar")) {
        camera.far_plane = real(*limit);
        if (camera.far_plane <= camera.near_plane) limit->fail("it must be above znear");
    }
    return camera;
}

Light read_light(Asset& asset, const Field& attachment) {
    asset.budget.lights.spend(1, attachment);
    const auto lights = extension(asset.root(), "KHR_lights_punctual");
    const Item field = item_of(lights ? lights->find("lights") : std::nullopt, "lights", attachment.at("light"));

    constexpr std::string_view kinds[] = {"directional", "point", "spot"};
    Light light;
    light.kind = static_cast<Light::Kind>(field.at("type").choice(kinds));
    read_into(light.color, field, "color");
    light.color = glm::clamp(light.color, 0.0F, 1.0F);
    if (const auto intensity = field.find("intensity"))
        light.color *= static_cast<float>(intensity->number(0, FLT_MAX));
    // Some exporters write a range of 0 for none.
    if (const auto range = field.find("range"); range && range->number() != 0 && light.kind != Light::Kind::directional)
        light.range = static_cast<float>(above_zero(*range));
    if (const auto spot = field.find("spot")) {
        read_into(light.inner_cone, *spot, "innerConeAngle");
        read_into(light.outer_cone, *spot, "outerConeAngle");
        light.outer_cone = std::clamp(light.outer_cone, 0.0F, std::numbers::pi_v<float> / 2);
        light.inner_cone = std::clamp(light.inner_cone, 0.0F, light.outer_cone);
    }
    return light;
}

Instances read_instances(Asset& asset, const Field& instancing, size_t part_count) {
    const Field attributes = instancing.at("attributes");
    const auto members = attributes.members();
    if (members.empty()) attributes.fail("there are no attributes");
    const size_t count = count_of(asset.item("accessors", members.front().second));
    asset.budget.instances.spend(count * part_count, instancing);

    const auto read = [&]<class T>(std::string_view name, const T& absent) {
        const auto reference = attributes.find(name);
        if (!reference) return std::vector<T>(count, absent);
        const Accessor accessor(asset, *reference, {sizeof(T) / sizeof(float)});
        if (accessor.count() != count)
            reference->fail(format_text("its accessor has {} elements, but {} has {}", accessor.count(),
                                        members.front().first, count));
        return accessor.read<T>();
    };
    const auto translations = read("TRANSLATION", glm::vec3(0));
    const auto rotations = read("ROTATION", glm::vec4(0, 0, 0, 1));
    const auto scales = read("SCALE", glm::vec3(1));
    Instances instances;
    instances.reserve(count);
    for (size_t i = 0; i < count; ++i) {
        const glm::dquat rotation(rotations[i].w, rotations[i].x, rotations[i].y, rotations[i].z);
        instances.emplace_back(Transform{translations[i], glm::normalize(rotation), scales[i]}.matrix());
    }
    return instances;
}

} // namespace frameproof::gltf
