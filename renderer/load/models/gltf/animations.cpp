#include "renderer/load/models/gltf/animations.h"

#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/core/text.h"
#include "renderer/core/values.h"
#include "renderer/load/models/gltf/accessor.h"
#include "renderer/load/models/gltf/hierarchy.h"
#include "renderer/load/models/gltf/meshes.h"
#include "renderer/scene/scene.h"

#include <algorithm>
#include <cfloat>
#include <set>

namespace frameproof::gltf {
namespace {

/// What an animation's channel moves.
struct ChannelTarget {
    Channel channel;     // without keys
    size_t width = 1;    // of its accessor
    size_t count = 1;    // elements in each key
    bool scales = false; // it multiplies what another channel sets, and so must come after it
};

/// Resolves the JSON pointers of KHR_animation_pointer.
class Pointers {
public:
    Pointers(const Asset& asset, Scene& scene, const Hierarchy& hierarchy, const Meshes& meshes);

    /// A target for each place in the scene that the pointer leads to. Warns of one that we cannot animate.
    /// `animated` holds all the pointers of the same animation.
    std::vector<ChannelTarget> resolve(const std::string& pointer, const std::set<std::string>& animated);
    /// For a property of a node, such as "rotation" or "weights/2". None if there is no such property.
    std::optional<std::vector<ChannelTarget>> node_targets(size_t node, std::string_view property);

private:
    /// "/materials/3/emissiveFactor", taken apart.
    struct Pointer {
        [[nodiscard]] bool also_animates(std::string_view other) const {
            return animated.contains(owner + std::string(other));
        }

        std::string owner; // "/materials/3/"
        size_t index;
        std::string_view property;
        const std::set<std::string>& animated;
    };
    std::optional<std::vector<ChannelTarget>> material_targets(const Pointer& pointer);
    std::optional<std::vector<ChannelTarget>> light_targets(const Pointer& pointer);
    std::optional<std::vector<ChannelTarget>> camera_targets(const Pointer& pointer);

    const Asset& asset_;
    Scene& scene_;
    const Hierarchy& hierarchy_;
    const Meshes& meshes_;
    std::map<size_t, std::vector<Id<Node>>> light_nodes_; // by the index of the light
    std::map<size_t, std::vector<Id<Node>>> camera_nodes_;
};

using Values = std::span<const double>;

/// Too small to show. Shaders leave out what is 0 at rest, so a property that will move rests at this.
constexpr float nearly_zero = 1e-20F;
constexpr float brightest_factor = 1e15F; // its square is still a float

template <class T>
constexpr size_t floats_in = sizeof(T) / 4;

/// A spline overshoots its keys, so they are clamped.
template <class T>
T value_in(Values values, float least, float most) {
    T value{};
    const std::span floats(reinterpret_cast<float*>(&value), floats_in<T>);
    for (size_t at = 0; at < floats.size(); ++at)
        floats[at] = static_cast<float>(std::clamp<double>(values[at], least, most));
    return value;
}

/// Those below "extensions/KHR_materials_NAME" are written from NAME on.
std::string short_name(std::string_view property) {
    return replace_all(property, "extensions/KHR_materials_", "");
}

struct MaterialFactor {
    std::string_view name;
    std::variant<float Material::*, glm::vec3 Material::*, glm::vec4 Material::*> member;
    float least = 0;
    float most = 1;
};

const MaterialFactor material_factors[] = {
    {"pbrMetallicRoughness/baseColorFactor", &Material::base_color},
    {"pbrMetallicRoughness/metallicFactor", &Material::metallic},
    {"pbrMetallicRoughness/roughnessFactor", &Material::roughness},
    {"normalTexture/scale", &Material::normal_scale, -FLT_MAX, FLT_MAX},
    {"occlusionTexture/strength", &Material::occlusion_strength},
    {"anisotropy/anisotropyStrength", &Material::anisotropy},
    {"anisotropy/anisotropyRotation", &Material::anisotropy_rotation, -FLT_MAX, FLT_MAX},
    {"clearcoat/clearcoatFactor", &Material::clearcoat},
    {"clearcoat/clearcoatRoughnessFactor", &Material::clearcoat_roughness},
    {"clearcoat/clearcoatNormalTexture/scale", &Material::clearcoat_normal_scale, -FLT_MAX, FLT_MAX},
    {"diffuse_transmission/diffuseTransmissionFactor", &Material::diffuse_transmission},
    {"diffuse_transmission/diffuseTransmissionColorFactor", &Material::diffuse_transmission_color},
    {"dispersion/dispersion", &Material::dispersion, 0, FLT_MAX},
    {"ior/ior", &Material::ior, 0, FLT_MAX},
    {"iridescence/iridescenceFactor", &Material::iridescence},
    {"iridescence/iridescenceIor", &Material::iridescence_ior, 0, FLT_MAX},
    {"sheen/sheenColorFactor", &Material::sheen_color},
    {"sheen/sheenRoughnessFactor", &Material::sheen_roughness},
    {"specular/specularFactor", &Material::specular},
    {"specular/specularColorFactor", &Material::specular_color, 0, FLT_MAX},
    {"transmission/transmissionFactor", &Material::transmission},
    {"volume/attenuationColor", &Material::attenuation_color},
    {"volume/attenuationDistance", &Material::attenuation_distance, FLT_MIN, FLT_MAX},
    {"volume/thicknessFactor", &Material::thickness, 0, FLT_MAX}};

constexpr std::pair<std::string_view, Map> map_names[] = {
    {"baseColor", Map::base_color},
    {"diffuse", Map::base_color},
    {"metallicRoughness", Map::metallic_roughness},
    {"normal", Map::normal},
    {"occlusion", Map::occlusion},
    {"emissive", Map::emissive},
    {"specular", Map::specular},
    {"specularColor", Map::specular_color},
    {"specularGlossiness", Map::specular_glossiness},
    {"clearcoat", Map::clearcoat},
    {"clearcoatRoughness", Map::clearcoat_roughness},
    {"clearcoatNormal", Map::clearcoat_normal},
    {"sheenColor", Map::sheen_color},
    {"sheenRoughness", Map::sheen_roughness},
    {"transmission", Map::transmission},
    {"thickness", Map::thickness},
    {"iridescence", Map::iridescence},
    {"iridescenceThickness", Map::iridescence_thickness},
    {"anisotropy", Map::anisotropy},
    {"diffuseTransmission", Map::diffuse_transmission},
    {"diffuseTransmissionColor", Map::diffuse_transmission_color}};

template <class T>
ChannelTarget setting(size_t width, Setter<T> set) {
    return {{.property = Channel::Property::other, .set = std::move(set)}, width};
}

std::optional<ChannelTarget> factor_target(const std::string& name, Material& rest) {
    if (name == "alphaCutoff")
        return setting<Material>(1, [](Material& material, Values values) {
            if (material.alpha_cutoff) material.alpha_cutoff = value_in<float>(values, 0, FLT_MAX);
        });
    if (const bool most = name == "iridescence/iridescenceThicknessMaximum";
        most || name == "iridescence/iridescenceThicknessMinimum")
        return setting<Material>(1, [most](Material& material, Values values) {
            material.iridescence_thickness[most ? 1 : 0] = value_in<float>(values, 0, FLT_MAX);
        });
    const auto* factor = std::ranges::find(material_factors, name, &MaterialFactor::name);
    if (factor == std::end(material_factors)) return std::nullopt;
    const auto target = [&]<class T>(T Material::*member) {
        if (rest.*member == T(0)) rest.*member = T(nearly_zero);
        return setting<Material>(floats_in<T>, [member, factor](Material& material, Values values) {
            material.*member = value_in<T>(values, factor->least, factor->most);
        });
    };
    return std::visit(target, factor->member);
}

std::optional<ChannelTarget> transform_target(const std::string& name, Material& rest) {
    constexpr std::string_view middle = "Texture/extensions/KHR_texture_transform/";
    const size_t at = name.find(middle);
    if (at == std::string::npos) return std::nullopt;
    const std::string before = name.substr(0, at);
    const std::string part = name.substr(at + middle.size());
    const auto* found =
        std::ranges::find(map_names, before.substr(before.rfind('/') + 1), &std::pair<std::string_view, Map>::first);
    if (found == std::end(map_names) || (part != "offset" && part != "scale" && part != "rotation"))
        return std::nullopt;
    if (const auto use = rest.maps.find(found->second); use != rest.maps.end() && use->second.transform.rotation == 0)
        use->second.transform.rotation = nearly_zero;
    return setting<Material>(part == "rotation" ? 1 : 2, [map = found->second, part](Material& material,
                                                                                     Values values) {
        if (!material.maps.contains(map)) return;
        TextureTransform& transform = material.maps[map].transform;
        if (part == "rotation")
            transform.rotation = value_in<float>(values, -FLT_MAX, FLT_MAX);
        else
            (part == "offset" ? transform.offset : transform.scale) = value_in<glm::vec2>(values, -FLT_MAX, FLT_MAX);
    });
}

/// The scene holds the product of a colour and a strength, either or both of which may be animated.
template <class T>
ChannelTarget product_target(glm::vec3 T::*product, bool is_color, bool both, glm::vec3 color, float strength) {
    ChannelTarget target = setting<T>(is_color ? 3 : 1, [=](T& owner, Values values) {
        owner.*product = is_color ? value_in<glm::vec3>(values, 0, brightest_factor) * (both ? 1 : strength)
                                  : (both ? owner.*product : color) * value_in<float>(values, 0, brightest_factor);
    });
    target.scales = !is_color;
    return target;
}

std::vector<ChannelTarget> on_nodes(ChannelTarget target, const std::vector<Id<Node>>& nodes) {
    std::vector<ChannelTarget> targets;
    for (const Id<Node> node : nodes) {
        target.channel.node = node;
        targets.push_back(target);
    }
    return targets;
}

Item item_at(const Field& owner, std::string_view list, size_t index) {
    const Json number(index);
    return item_of(owner.find(list), list, Field(owner.document(), number));
}

Pointers::Pointers(const Asset& asset, Scene& scene, const Hierarchy& hierarchy, const Meshes& meshes)
    : asset_(asset), scene_(scene), hierarchy_(hierarchy), meshes_(meshes) {
    std::set<Id<Node>> with_camera;
    for (const Camera& camera : scene.cameras) with_camera.insert(camera.node);
    size_t index = 0;
    for (const Field& node : items_of(asset.root(), "nodes")) {
        const Id<Node> id = hierarchy.find(index++);
        if (with_camera.contains(id)) camera_nodes_[offset_of(node, "camera")].push_back(id);
        if (const auto light = id && scene.nodes[id].light ? extension(node, "KHR_lights_punctual") : std::nullopt)
            light_nodes_[offset_of(*light, "light")].push_back(id);
    }
}

std::vector<ChannelTarget> Pointers::resolve(const std::string& pointer, const std::set<std::string>& animated) {
    const auto below = [&](std::string_view list) -> std::optional<Pointer> {
        const size_t slash = pointer.find('/', list.size());
        if (!pointer.starts_with(list) || slash == std::string::npos) return std::nullopt;
        const auto index = parse_whole_number(pointer.substr(list.size(), slash - list.size()), 0, UINT32_MAX);
        if (!index) return std::nullopt;
        return Pointer{pointer.substr(0, slash + 1), static_cast<size_t>(*index),
                       std::string_view(pointer).substr(slash + 1), animated};
    };
    std::optional<std::vector<ChannelTarget>> targets;
    if (const auto node = below("/nodes/")) targets = node_targets(node->index, node->property);
    if (const auto material = below("/materials/")) targets = material_targets(*material);
    if (const auto light = below("/extensions/KHR_lights_punctual/lights/")) targets = light_targets(*light);
    if (const auto camera = below("/cameras/")) targets = camera_targets(*camera);
    if (!targets && pointer.find("/extras/") == std::string::npos)
        tolerate("", format_text("the animation of {} is not supported", pointer), "skips it");
    return targets.value_or(std::vector<ChannelTarget>());
}

std::optional<std::vector<ChannelTarget>> Pointers::node_targets(size_t node, std::string_view property) {
    using enum Channel::Property;
    item_at(asset_.root(), "nodes", node);
    const Id<Node> id = hierarchy_.find(node);
    if (!id) return std::vector<ChannelTarget>();
    const size_t weight_count = scene_.nodes[id].weights.size();
    if (property == "extensions/KHR_node_visibility/visible") return on_nodes({{.property = visible}}, {id});
    if (property == "weights")
        return weight_count == 0 ? std::vector<ChannelTarget>()
                                 : on_nodes({{.property = weights}, 1, weight_count}, {id});
    if (property.starts_with("weights/")) {
        const auto weight =
            parse_whole_number(property.substr(property.find('/') + 1), 0, static_cast<int64_t>(weight_count) - 1);
        if (!weight) return std::nullopt;
        return on_nodes({{.property = weights, .first_weight = static_cast<size_t>(*weight)}}, {id});
    }
    if (property != "translation" && property != "rotation" && property != "scale") return std::nullopt;
    replace_matrix_with_transform(scene_.nodes[id]); // glTF forbids a matrix here, but older exporters write one
    if (property == "rotation") return on_nodes({{.property = rotation}, 4}, {id});
    return on_nodes({{.property = property == "scale" ? scale : translation}, 3}, {id});
}

std::optional<std::vector<ChannelTarget>> Pointers::material_targets(const Pointer& pointer) {
    constexpr std::string_view strength_name = "extensions/KHR_materials_emissive_strength/emissiveStrength";
    const Item source = item_at(asset_.root(), "materials", pointer.index);
    const Id<Material> id = meshes_.find_material(pointer.index);
    if (!id) return std::vector<ChannelTarget>();
    Material& rest = scene_.materials[id];
    auto target = factor_target(short_name(pointer.property), rest);
    if (!target) target = transform_target(short_name(pointer.property), rest);
    if (const bool is_color = pointer.property == "emissiveFactor"; is_color || pointer.property == strength_name) {
        glm::vec3 color(0);
        float strength = 1;
        read_into(color, source, "emissiveFactor");
        if (const auto glow = extension(source, "KHR_materials_emissive_strength"))
            read_into(strength, *glow, "emissiveStrength");
        target = product_target(&Material::emissive, is_color,
                                pointer.also_animates(is_color ? strength_name : "emissiveFactor"), color, strength);
        if (rest.emissive == glm::vec3(0)) rest.emissive = glm::vec3(nearly_zero);
    }
    if (!target) return std::nullopt;
    target->channel.material = id;
    return std::vector{*target};
}

std::optional<std::vector<ChannelTarget>> Pointers::light_targets(const Pointer& pointer) {
    const std::vector<Id<Node>>& nodes = light_nodes_[pointer.index];
    if (nodes.empty()) return std::vector<ChannelTarget>();
    if (const bool is_color = pointer.property == "color"; is_color || pointer.property == "intensity") {
        const Item source = item_at(asset_.root().at("extensions").at("KHR_lights_punctual"), "lights", pointer.index);
        glm::vec3 color(1);
        float intensity = 1;
        read_into(color, source, "color");
        read_into(intensity, source, "intensity");
        return on_nodes(product_target(&Light::color, is_color, pointer.also_animates(is_color ? "intensity" : "color"),
                                       color, intensity),
                        nodes);
    }
    if (pointer.property == "range")
        return on_nodes(setting<Light>(1,
                                       [](Light& light, Values values) {
                                           if (light.kind != Light::Kind::directional)
                                               light.range = value_in<float>(values, FLT_MIN, FLT_MAX);
                                       }),
                        nodes);
    const bool inner = pointer.property == "spot/innerConeAngle";
    if (!inner && pointer.property != "spot/outerConeAngle") return std::nullopt;
    return on_nodes(setting<Light>(1,
                                   [inner](Light& light, Values values) {
                                       (inner ? light.inner_cone : light.outer_cone) =
                                           value_in<float>(values, 0, glm::radians(90.0F));
                                   }),
                    nodes);
}

std::optional<std::vector<ChannelTarget>> Pointers::camera_targets(const Pointer& pointer) {
    const std::string name(pointer.property.substr(pointer.property.find('/') + 1));
    constexpr std::string_view names[] = {"yfov", "aspectRatio", "xmag", "ymag", "znear", "zfar"};
    if (std::ranges::count(names, name) == 0) return std::nullopt;
    const auto set = [name](Camera& camera, Values values) {
        const double value = value_in<float>(values, 1e-12F, FLT_MAX);
        if (name == "yfov") camera.vertical_fov = std::min(value, glm::radians(179.0));
        if (name == "aspectRatio") camera.aspect_ratio = value;
        if (name == "xmag" && camera.orthographic_height) camera.aspect_ratio = 2 * value / *camera.orthographic_height;
        if (name == "ymag" && camera.orthographic_height) {
            if (camera.aspect_ratio) *camera.aspect_ratio *= *camera.orthographic_height / (2 * value);
            camera.orthographic_height = 2 * value;
        }
        if (name == "znear") camera.near_plane = value;
        if (name == "zfar") camera.far_plane = value;
    };
    return on_nodes(setting<Camera>(1, set), camera_nodes_[pointer.index]);
}

void read_keys(Asset& asset, const Field& sampler, ChannelTarget& target) {
    Channel& channel = target.channel;
    constexpr std::string_view interpolations[] = {"STEP", "LINEAR", "CUBICSPLINE"};
    if (const auto interpolation = sampler.find("interpolation"))
        channel.interpolation = static_cast<Channel::Interpolation>(interpolation->choice(interpolations));

    const Accessor times(asset, sampler.at("input"), {1});
    const Accessor values(asset, sampler.at("output"), {target.width});
    const size_t expected =
        times.count() * (channel.interpolation == Channel::Interpolation::cubic ? 3 : 1) * target.count;
    if (values.count() != expected)
        sampler.fail(format_text("{} key times need {} output elements, but there are {}", times.count(), expected,
                                 values.count()));

    asset.budget.key_numbers.spend(times.count() + values.count() * target.width, sampler);
    channel.times = times.read_flat();
    channel.values = values.read_flat();
    const auto disorder = std::is_sorted_until(channel.times.begin(), channel.times.end());
    if (disorder != channel.times.end())
        times.fail(format_text("key time {} is earlier than the one before it", disorder - channel.times.begin()));
}

std::optional<Field> pointer_of(const Field& channel) {
    const auto owner = extension(channel.at("target"), "KHR_animation_pointer");
    return owner ? owner->find("pointer") : std::nullopt;
}

std::vector<ChannelTarget> targets_of(const Asset& asset, Pointers& pointers, const Field& channel,
                                      const std::set<std::string>& animated) {
    if (const auto pointer = pointer_of(channel))
        return blame(*pointer, [&] { return pointers.resolve(pointer->text(), animated); });
    const Field target = channel.at("target");
    const auto node = target.find("node"); // absent when another extension defines the target
    if (!node) return {};
    constexpr std::string_view properties[] = {"translation", "rotation", "scale", "weights"};
    return pointers.node_targets(asset.item("nodes", *node).index, properties[target.at("path").choice(properties)])
        .value_or(std::vector<ChannelTarget>());
}

Animation read_animation(Asset& asset, Pointers& pointers, const Field& field) {
    const std::vector<Field> channels = items_of(field, "channels");
    std::set<std::string> animated;
    for (const Field& channel : channels)
        if (const auto pointer = pointer_of(channel)) animated.insert(pointer->text());
    std::vector<ChannelTarget> targets;
    for (const Field& channel : channels)
        asset.options().attempt("leaves the channel out", [&] {
            for (ChannelTarget& target : targets_of(asset, pointers, channel, animated)) {
                read_keys(asset, item_of(field.find("samplers"), "samplers", channel.at("sampler")), target);
                targets.push_back(std::move(target));
            }
        });
    std::ranges::stable_sort(targets, {}, &ChannelTarget::scales);
    Animation animation{name_of(field)};
    for (ChannelTarget& target : targets) animation.channels.push_back(std::move(target.channel));
    return animation;
}

} // namespace

void read_animations(Asset& asset, Scene& scene, const Hierarchy& hierarchy, const Meshes& meshes) {
    const std::vector<Field> animations = items_of(asset.root(), "animations");
    if (animations.empty()) return;
    Pointers pointers(asset, scene, hierarchy, meshes);
    for (const Field& field : animations) scene.animations.add(read_animation(asset, pointers, field));
}

} // namespace frameproof::gltf
