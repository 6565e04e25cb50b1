#include "renderer/passes/rays/material_table.h"

#include "renderer/bvh/world_mesh.h"
#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/limits.h"
#include "renderer/passes/raster/material_variant.h"
#include "renderer/shaders/tracing_constants.h"

#include <cmath>
#include <set>

namespace frameproof {
namespace {

uint32_t flags_of(const Scene& scene, const Material& material) {
    const bool transmits = material.transmission > 0 && material.shading != Shading::unlit;
    // A ray must find its way out of a volume, through the back faces.
    const bool volume = transmits && material.thickness > 0;
    const std::pair<bool, uint32_t> all[] = {{material.state.cull == Cull::front && !volume, CULLS_FRONT},
                                             {material.state.cull == Cull::back && !volume, CULLS_BACK},
                                             {!material.casts_shadow, CASTS_NO_SHADOW},
                                             {material.alpha_cutoff.has_value(), IS_ALPHA_TESTED},
                                             {material.state.blend.has_value(), IS_BLENDED},
                                             {transmits, IS_TRANSMISSIVE},
                                             {volume, IS_VOLUME},
                                             {material.shading == Shading::unlit, IS_UNLIT},
                                             {material.shading == Shading::specular_glossiness, IS_SPECULAR_GLOSSINESS},
                                             {material.shading == Shading::blinn_phong, IS_BLINN_PHONG},
                                             {material.fogged && scene.fog.color.a > 0, IS_FOGGED}};
    uint32_t flags = 0;
    for (const auto& [wanted, flag] : all) flags |= wanted ? flag : 0;
    return flags;
}

/// Rays find occlusion and thickness for themselves.
bool is_traced(Map map, uint32_t flags, bool shading) {
    if (map == Map::occlusion || map == Map::thickness) return false;
    const bool tints = map == Map::base_color || map == Map::transmission || map == Map::metallic_roughness;
    const bool cuts = map == Map::base_color || map == Map::opacity;
    return shading || (tints && (flags & IS_TRANSMISSIVE) != 0) ||
           (cuts && (flags & (IS_ALPHA_TESTED | IS_BLENDED)) != 0);
}

} // namespace

MaterialTable::MaterialTable(const DrawList& draws, bool shading)
    : scene_(draws.scene()), flags_(scene_.materials.size()), maps_(size_t{MAP_KINDS} * scene_.materials.size()) {
    std::set<Id<Material>> used;
    for (const Batch& batch : draws.batches())
        if (is_traceable(scene_, batch.part)) used.insert(batch.part.material);
    uint32_t scene_flags = CULLS_FRONT | CULLS_BACK | CASTS_NO_SHADOW;
    for (const Id<Material> id : used) {
        const Material& material = scene_.materials[id];
        scene_flags |= flags_[id.index] = flags_of(scene_, material);
        for (const auto& [map, use] : material.maps)
            if (is_traced(map, flags_[id.index], shading)) add_map(id, map, use);
        if (!shading) continue;
        if (material.clearcoat > 0) macros_["CLEARCOAT"] = "1";
        if (material.sheen_color != glm::vec3(0)) macros_["SHEEN"] = "1";
        if (material.iridescence > 0) macros_["IRIDESCENCE"] = "1";
        if (material.anisotropy > 0) macros_["ANISOTROPY"] = macros_["NORMAL_UV"] = macros_["HAS_TANGENT"] = "1";
        if (material.diffuse_transmission > 0) macros_["DIFFUSE_TRANSMISSION"] = "1";
        if (material.dispersion > 0) macros_["DISPERSION"] = "1";
        if (material.emissive != glm::vec3(0)) macros_["EMITTERS"] = "1";
    }
    macros_["SCENE_FLAGS"] = std::to_string(scene_flags);
}

void MaterialTable::add_map(Id<Material> material, Map map, const TextureUse& use) {
    const Texture& texture = scene_.textures[use.texture];
    if (!texture.image)
        throw InputError(
            to_utf8(scene_.file),
            format_text("material {} has a map that is not a plain image, which rays cannot read", material.index));
    const Size size = scene_.images[texture.image].size;
    const auto [place, is_new] = images_.try_emplace(texture.image, static_cast<uint32_t>(texel_count_));
    if (is_new) texel_count_ += size.area();
    if (texel_count_ > limits::traced_texels)
        throw InputError(
            to_utf8(scene_.file),
            format_text("its maps have more than {} pixels, the limit for tracing rays", limits::traced_texels));

    const Sampler& sampler = texture.sampler;
    const uint32_t how = static_cast<uint32_t>(sampler.wrap_u) | static_cast<uint32_t>(sampler.wrap_v) << 2 |
                         (sampler.magnify == Filter::nearest ? MAP_IS_NEAREST : 0) | (texture.srgb ? MAP_IS_SRGB : 0) |
                         (use.uv_set == 1 ? MAP_USES_UV1 : 0) |
                         (sampler.border != BorderColor::transparent ? MAP_HAS_OPAQUE_BORDER : 0) |
                         (sampler.border == BorderColor::white ? MAP_HAS_WHITE_BORDER : 0);
    const auto kind = static_cast<size_t>(map);
    maps_[size_t{MAP_KINDS} * material.index + kind] = {place->second, size.width, size.height, how};

    const bool is_normal = map == Map::normal || map == Map::clearcoat_normal;
    macros_[map_macro(map)] = format_text("sample_map(pixel,{},{},{})", kind, holds_color(map) ? 1 : 0,
                                          is_normal                ? "float4(.5,.5,1,1)"
                                          : map == Map::anisotropy ? "float4(1,.5,1,1)"
                                                                   : "1");
    macros_["HAS_MAPS"] = "1";
    if (sampler.wrap_u == Wrap::border || sampler.wrap_v == Wrap::border) macros_["BORDERS"] = "1";
    if (is_normal) macros_["NORMAL_UV"] = macros_["HAS_TANGENT"] = "1";
    if (use.transform != TextureTransform{}) macros_["UV_TRANSFORMS"] = "1";
}

std::vector<hlsl::MaterialConstants> MaterialTable::constants(const Pose& pose, double time) const {
    std::vector<hlsl::MaterialConstants> table;
    table.reserve(scene_.materials.size());
    for (const Material& material : scene_.materials) {
        hlsl::MaterialConstants& row = table.emplace_back(material_constants(pose.animated(material), time));
        if (material.shading != Shading::metallic_roughness) row.metallic = 0;
        if (material.shading == Shading::unlit) row.emissive = {};
        // The Beckmann lobe of that exponent (Walter and others), on a dielectric.
        if (material.shading == Shading::blinn_phong) row.roughness = std::pow(2 / (material.shininess + 2), 0.25F);
    }
    return table;
}

} // namespace frameproof
