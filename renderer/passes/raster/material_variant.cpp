#include "renderer/passes/raster/material_variant.h"

#include "renderer/core/format.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <set>
#include <tuple>

namespace frameproof {
namespace {

constexpr std::array<const char*, MAP_KINDS> map_macros{"BASE_COLOR_MAP",
                                                        "METALLIC_ROUGHNESS_MAP",
                                                        "NORMAL_MAP",
                                                        "OCCLUSION_MAP",
                                                        "EMISSIVE_MAP",
                                                        "SPECULAR_MAP",
                                                        "SPECULAR_COLOR_MAP",
                                                        "SPECULAR_GLOSSINESS_MAP",
                                                        "CLEARCOAT_MAP",
                                                        "CLEARCOAT_ROUGHNESS_MAP",
                                                        "CLEARCOAT_NORMAL_MAP",
                                                        "SHEEN_COLOR_MAP",
                                                        "SHEEN_ROUGHNESS_MAP",
                                                        "TRANSMISSION_MAP",
                                                        "THICKNESS_MAP",
                                                        "IRIDESCENCE_MAP",
                                                        "IRIDESCENCE_THICKNESS_MAP",
                                                        "OPACITY_MAP",
                                                        "ANISOTROPY_MAP",
                                                        "DIFFUSE_TRANSMISSION_MAP",
                                                        "DIFFUSE_TRANSMISSION_COLOR_MAP"};
static_assert(static_cast<int>(Map::diffuse_transmission_color) + 1 == MAP_KINDS);

template <class T>
size_t index_in(std::vector<T>& items, const T& item) {
    const auto index = static_cast<size_t>(std::find(items.begin(), items.end(), item) - items.begin());
    if (index == items.size()) items.push_back(item);
    return index;
}

/// Exporters give each map a texture of its own, even where one image serves several. It is then sampled only once.
Id<Texture> first_alike(const Scene& scene, const Material& material, Id<Texture> wanted) {
    const auto texels = [&](Id<Texture> id) {
        const Texture& texture = scene.textures[id];
        return std::tuple(texture.image, texture.target, texture.data, texture.srgb);
    };
    return std::ranges::find_if(material.maps,
                                [&](const auto& map) { return texels(map.second.texture) == texels(wanted); })
        ->second.texture;
}

void set_if(Macros& macros, const char* name, bool wanted) {
    if (wanted) macros[name] = "1";
}

void add_shading(Macros& macros, const Material& material, const Settings& settings) {
    if (material.shading == Shading::blinn_phong) {
        macros["BLINN_PHONG"] = "1";
        return;
    }
    macros["PHYSICAL"] = "1";
    set_if(macros, "SPECULAR_GLOSSINESS", material.shading == Shading::specular_glossiness);
    add_lobes(macros, material);
    set_if(macros, "DISPERSION", material.dispersion > 0 && material.transmission > 0 && material.thickness > 0);
    set_if(macros, "TRANSMISSION", material.transmission > 0);
    // Over a plain background, glass shows that background.
    set_if(macros, "SEES_ENVIRONMENT", material.transmission > 0 && (settings.skybox || settings.background.a == 0));
    set_if(macros, "TRANSLUCENT_GLASS", material.transmission > 0 && settings.has_translucent_glass());
}

/// The maps that a shader can pass over, and still give the very numbers of one without them.
std::vector<Map> optional_maps() {
    std::vector<Map> maps;
    for (int kind = 0; kind < MAP_KINDS; ++kind)
        if (const auto map = static_cast<Map>(kind);
            map != Map::specular_glossiness && map != Map::iridescence_thickness && map != Map::anisotropy)
            maps.push_back(map);
    return maps;
}

/// What variants must have in common.
struct SharedPart {
    explicit SharedPart(const MaterialVariant& variant) : macros(variant.pixel->macros) {
        static const std::vector<Map> maps = optional_maps();
        for (const Map map : maps)
            if (auto found = macros.extract(map_macro(map))) samples.insert(found.mapped());
        macros.erase("NORMAL_UV");
        macros.erase("CLEARCOAT"); // a coat of no strength changes nothing
    }
    auto operator<=>(const SharedPart&) const = default;

    Macros macros;
    std::set<std::string> samples;
};

struct Group {
    [[nodiscard]] bool admits(const Macros& more) const {
        return std::ranges::all_of(more, [&](const auto& macro) {
            const auto found = macros.find(macro.first);
            return found == macros.end() || found->second == macro.second;
        });
    }

    /// A map that only some members have is read under a condition.
    void share_shader() {
        for (const Map map : optional_maps()) {
            const std::string name = map_macro(map);
            const auto lacks = [&](const MaterialVariant* member) { return !member->pixel->macros.contains(name); };
            if (!macros.contains(name) || std::ranges::none_of(members, lacks)) continue;
            const std::string condition = format_text("has_map({})", static_cast<int>(map));
            if (map == Map::normal || map == Map::clearcoat_normal)
                macros["HAS_" + name] = condition;
            else
                macros[name] = format_text("({}?{}:1)", condition, macros[name]);
        }
        for (MaterialVariant* member : members) member->pixel->macros = macros;
    }

    Macros macros;
    std::vector<MaterialVariant*> members;
};

} // namespace

const char* map_macro(Map map) {
    return map_macros.at(static_cast<size_t>(map));
}

bool holds_color(Map map) {
    return map == Map::base_color || map == Map::emissive || map == Map::specular_color ||
           map == Map::specular_glossiness || map == Map::sheen_color || map == Map::diffuse_transmission_color;
}

void add_lobes(Macros& macros, const Material& material) {
    set_if(macros, "CLEARCOAT", material.clearcoat > 0);
    set_if(macros, "SHEEN", material.sheen_color != glm::vec3(0));
    set_if(macros, "IRIDESCENCE", material.iridescence > 0);
    set_if(macros, "ANISOTROPY", material.anisotropy > 0);
    set_if(macros, "DIFFUSE_TRANSMISSION", material.diffuse_transmission > 0);
}

MaterialVariant::MaterialVariant(const Scene& scene, const Settings& settings, const Material& material,
                                 MeshTraits mesh, Purpose purpose, const Macros& lighting) {
    const bool in_color = purpose != Purpose::shadow && settings.channel == OutputChannel::color;
    const bool shows_normals = settings.channel == OutputChannel::normals;
    const bool lit = in_color && purpose != Purpose::custom_backdrop && material.shading != Shading::unlit &&
                     (mesh.normals || mesh.topology == Topology::triangles);
    const bool reads_color = in_color || material.alpha_cutoff;
    if (purpose == Purpose::shadow && !material.alpha_cutoff) return;

    Macros macros;
    for (const auto& [map, use] : material.maps) {
        const bool is_normal = map == Map::normal || map == Map::clearcoat_normal;
        const bool wanted =
            map == Map::base_color || map == Map::opacity ? reads_color : lit || (shows_normals && is_normal);
        if (!wanted) continue;
        vertex.macros[format_text("HAS_UV{}", use.uv_set)] = "1";
        const auto kind = static_cast<size_t>(map);
        std::string uv = format_text("pixel.uv{}", use.uv_set);
        if (use.transform != TextureTransform{})
            uv = format_text("transform_uv({},material.uv_rows[{}],material.uv_rows[{}])", uv, 2 * kind, 2 * kind + 1);
        const size_t texture = index_in(textures, {first_alike(scene, material, use.texture), holds_color(map)});
        const size_t sampler = index_in(samplers, scene.textures[use.texture].sampler);
        macros[map_macro(map)] = format_text("map{}.Sample(sampler{},{})", texture, sampler, uv);
        if (is_normal || map == Map::anisotropy) macros.try_emplace("NORMAL_UV", uv);
    }
    if (lit && material.anisotropy > 0 && macros.try_emplace("NORMAL_UV", "pixel.uv0").second)
        vertex.macros["HAS_UV0"] = "1";
    set_if(vertex.macros, "HAS_NORMAL", mesh.normals && (lit || shows_normals));
    set_if(vertex.macros, "HAS_TANGENT", mesh.normals && mesh.tangents && macros.contains("NORMAL_UV"));
    set_if(vertex.macros, "HAS_COLOR", mesh.colors && reads_color);
    set_if(vertex.macros, "HAS_ID", settings.channel == OutputChannel::ids);

    macros.insert(vertex.macros.begin(), vertex.macros.end());
    macros["PIXEL_STAGE"] = "1";
    set_if(macros, "ALPHA_TEST", material.alpha_cutoff.has_value());
    set_if(macros, "SHOW_DEPTH", settings.channel == OutputChannel::depth);
    set_if(macros, "SHOW_NORMALS", shows_normals);
    set_if(macros, "BLENDED", in_color && material.state.blend);
    set_if(macros, "FOG", in_color && material.fogged && scene.fog.color.a > 0);
    set_if(macros, "LINEAR_OUTPUT", purpose == Purpose::backdrop);
    if (lit) {
        macros.insert(lighting.begin(), lighting.end());
        add_shading(macros, material, settings);
    }
    pixel = {"surface.hlsl", purpose == Purpose::shadow ? "shadow_main" : "pixel_main", ShaderStage::pixel, macros};
}

hlsl::MaterialConstants material_constants(const Material& material, double time) {
    hlsl::MaterialConstants constants{
        .base_color = material.base_color,
        .emissive = material.emissive,
        .alpha_cutoff = material.alpha_cutoff.value_or(0),
        .metallic = material.metallic,
        .roughness = material.roughness,
        .normal_scale = material.normal_scale,
        .occlusion_strength = material.occlusion_strength,
        .specular_color = material.specular_color,
        .specular = material.specular,
        .clearcoat = material.clearcoat,
        .clearcoat_roughness = material.clearcoat_roughness,
        .clearcoat_normal_scale = material.clearcoat_normal_scale,
        .ior = material.ior,
        .sheen_color = material.sheen_color,
        .sheen_roughness = material.sheen_roughness,
        .absorption = -log(max(material.attenuation_color, 1e-12F)) / std::max(material.attenuation_distance, 1e-20F),
        .thickness = material.thickness,
        .iridescence_thickness = material.iridescence_thickness,
        .iridescence = material.iridescence,
        .iridescence_ior = material.iridescence_ior,
        .transmission = material.transmission,
        .shininess = material.shininess,
        .anisotropy_turn = {std::cos(material.anisotropy_rotation), std::sin(material.anisotropy_rotation)},
        .diffuse_transmission_color = material.diffuse_transmission_color,
        .diffuse_transmission = material.diffuse_transmission,
        .anisotropy = material.anisotropy,
        .dispersion = material.dispersion};
    for (const auto& [map, use] : material.maps) {
        const glm::mat3 rows = transpose(use.transform.matrix(time));
        constants.uv_rows[2 * static_cast<size_t>(map)] = {rows[0], 1};
        constants.uv_rows[2 * static_cast<size_t>(map) + 1] = {rows[1], 0};
    }
    return constants;
}

void merge_variants(std::span<MaterialVariant> variants) {
    std::map<SharedPart, std::deque<Group>> groups;
    for (MaterialVariant& variant : variants) {
        if (!variant.pixel) continue;
        const Macros& macros = variant.pixel->macros;
        std::deque<Group>& alike = groups[SharedPart(variant)];
        const auto found = std::ranges::find_if(alike, [&](const Group& group) { return group.admits(macros); });
        Group& group = found == alike.end() ? alike.emplace_back() : *found;
        group.macros.insert(macros.begin(), macros.end());
        group.members.push_back(&variant);
    }
    for (auto& [part, alike] : groups)
        for (Group& group : alike) group.share_shader();
}

} // namespace frameproof
