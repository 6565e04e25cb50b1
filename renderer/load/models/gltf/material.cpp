#include "renderer/load/models/gltf/meshes.h"

#include "renderer/core/format.h"
#include "renderer/core/log.h"

#include <algorithm>
#include <cfloat>
#include <set>

namespace frameproof::gltf {
namespace {

/// Exporters overshoot the ranges of factors, and viewers clamp them.
template <class T>
void read_factor(T& value, const Field& object, std::string_view key, float most = 1) {
    read_into(value, object, key);
    value = glm::clamp(value, T(0), T(most));
}

class MaterialReader {
public:
    explicit MaterialReader(Textures& textures) : textures_(textures) {}

    ReadMaterial read(const Item& item) {
        read_alpha(item);
        if (flag_of(item, "doubleSided")) material_.state.cull = Cull::none;
        if (extension(item, "KHR_materials_unlit")) material_.shading = Shading::unlit;

        const auto glossy = extension(item, "KHR_materials_pbrSpecularGlossiness");
        if (glossy && material_.shading != Shading::unlit)
            read_specular_glossiness(*glossy);
        else if (const auto pbr = item.find("pbrMetallicRoughness"))
            read_metallic_roughness(*pbr);
        if (material_.shading != Shading::unlit) read_surface(item);
        if (material_.shading == Shading::metallic_roughness) {
            read_dielectric(item);
            read_layers(item);
        }
        const VertexNeeds needs = assign_uv_sets(item);
        return {std::move(material_), needs};
    }

private:
    /// Returns the textureInfo object, for those that have more in them.
    std::optional<Field> read_map(Map map, const Field& object, std::string_view key) {
        const auto info = object.find(key);
        if (!info) return info;
        TextureUse use{textures_.texture(info->at("index"))};
        if (!use.texture) return std::nullopt;
        auto texcoord = info->find("texCoord");
        if (const auto transform = extension(*info, "KHR_texture_transform")) {
            read_into(use.transform.offset, *transform, "offset");
            read_into(use.transform.rotation, *transform, "rotation");
            read_into(use.transform.scale, *transform, "scale");
            if (const auto other = transform->find("texCoord")) texcoord = other;
        }
        use.uv_set = static_cast<uint8_t>(texcoord ? texcoord->integer(0, UINT8_MAX) : 0);
        material_.maps[map] = use;
        return info;
    }

    void read_alpha(const Field& item) {
        constexpr std::string_view modes[] = {"OPAQUE", "MASK", "BLEND"};
        const auto field = item.find("alphaMode");
        const std::string_view mode = modes[field ? field->choice(modes) : 0];
        if (mode == "MASK") read_into(material_.alpha_cutoff.emplace(0.5F), item, "alphaCutoff");
        if (mode == "BLEND") {
            material_.state.blend.emplace();
            material_.state.depth_write = false;
        }
    }

    void read_metallic_roughness(const Field& pbr) {
        read_factor(material_.base_color, pbr, "baseColorFactor");
        read_map(Map::base_color, pbr, "baseColorTexture");
        if (material_.shading == Shading::unlit) return;
        read_factor(material_.metallic, pbr, "metallicFactor");
        read_factor(material_.roughness, pbr, "roughnessFactor");
        read_map(Map::metallic_roughness, pbr, "metallicRoughnessTexture");
    }

    void read_specular_glossiness(const Field& pbr) {
        material_.shading = Shading::specular_glossiness;
        float glossiness = 1;
        read_factor(glossiness, pbr, "glossinessFactor");
        material_.roughness = 1 - glossiness;
        read_factor(material_.base_color, pbr, "diffuseFactor");
        read_factor(material_.specular_color, pbr, "specularFactor");
        read_map(Map::base_color, pbr, "diffuseTexture");
        read_map(Map::specular_glossiness, pbr, "specularGlossinessTexture");
    }

    void read_surface(const Field& item) {
        constexpr float brightest = 1e15F; // its square is still a float
        if (const auto info = read_map(Map::normal, item, "normalTexture"))
            read_into(material_.normal_scale, *info, "scale");
        if (const auto info = read_map(Map::occlusion, item, "occlusionTexture"))
            read_factor(material_.occlusion_strength, *info, "strength");
        float strength = 1;
        if (const auto glow = extension(item, "KHR_materials_emissive_strength"))
            read_factor(strength, *glow, "emissiveStrength", brightest);
        read_factor(material_.emissive, item, "emissiveFactor", brightest);
        material_.emissive *= strength;
        read_map(Map::emissive, item, "emissiveTexture");
    }

    void read_dielectric(const Field& item) {
        if (const auto ior = extension(item, "KHR_materials_ior")) read_factor(material_.ior, *ior, "ior", FLT_MAX);
        if (const auto specular = extension(item, "KHR_materials_specular")) {
            read_factor(material_.specular, *specular, "specularFactor");
            read_factor(material_.specular_color, *specular, "specularColorFactor", FLT_MAX);
            read_map(Map::specular, *specular, "specularTexture");
            read_map(Map::specular_color, *specular, "specularColorTexture");
        }
        if (const auto transmission = extension(item, "KHR_materials_transmission")) {
            read_factor(material_.transmission, *transmission, "transmissionFactor");
            read_map(Map::transmission, *transmission, "transmissionTexture");
        }
        if (const auto volume = extension(item, "KHR_materials_volume")) {
            read_factor(material_.thickness, *volume, "thicknessFactor", FLT_MAX);
            read_factor(material_.attenuation_color, *volume, "attenuationColor");
            read_into(material_.attenuation_distance, *volume, "attenuationDistance");
            if (material_.attenuation_distance <= 0) volume->at("attenuationDistance").fail("it must be above 0");
            read_map(Map::thickness, *volume, "thicknessTexture");
        }
        if (const auto prism = extension(item, "KHR_materials_dispersion"))
            read_factor(material_.dispersion, *prism, "dispersion", FLT_MAX);
        if (const auto thin = extension(item, "KHR_materials_diffuse_transmission")) {
            read_factor(material_.diffuse_transmission, *thin, "diffuseTransmissionFactor");
            read_factor(material_.diffuse_transmission_color, *thin, "diffuseTransmissionColorFactor");
            read_map(Map::diffuse_transmission, *thin, "diffuseTransmissionTexture");
            read_map(Map::diffuse_transmission_color, *thin, "diffuseTransmissionColorTexture");
        }
    }

    void read_layers(const Field& item) {
        if (const auto grain = extension(item, "KHR_materials_anisotropy")) {
            read_factor(material_.anisotropy, *grain, "anisotropyStrength");
            read_into(material_.anisotropy_rotation, *grain, "anisotropyRotation");
            read_map(Map::anisotropy, *grain, "anisotropyTexture");
        }
        if (const auto coat = extension(item, "KHR_materials_clearcoat")) {
            read_factor(material_.clearcoat, *coat, "clearcoatFactor");
            read_factor(material_.clearcoat_roughness, *coat, "clearcoatRoughnessFactor");
            read_map(Map::clearcoat, *coat, "clearcoatTexture");
            read_map(Map::clearcoat_roughness, *coat, "clearcoatRoughnessTexture");
            if (const auto info = read_map(Map::clearcoat_normal, *coat, "clearcoatNormalTexture"))
                read_into(material_.clearcoat_normal_scale, *info, "scale");
        }
        if (const auto sheen = extension(item, "KHR_materials_sheen")) {
            read_factor(material_.sheen_color, *sheen, "sheenColorFactor");
            read_factor(material_.sheen_roughness, *sheen, "sheenRoughnessFactor");
            read_map(Map::sheen_color, *sheen, "sheenColorTexture");
            read_map(Map::sheen_roughness, *sheen, "sheenRoughnessTexture");
        }
        if (const auto film = extension(item, "KHR_materials_iridescence")) {
            read_factor(material_.iridescence, *film, "iridescenceFactor");
            read_factor(material_.iridescence_ior, *film, "iridescenceIor", FLT_MAX);
            read_factor(material_.iridescence_thickness.x, *film, "iridescenceThicknessMinimum", FLT_MAX);
            read_factor(material_.iridescence_thickness.y, *film, "iridescenceThicknessMaximum", FLT_MAX);
            read_map(Map::iridescence, *film, "iridescenceTexture");
            read_map(Map::iridescence_thickness, *film, "iridescenceThicknessTexture");
        }
    }

    /// Turns each map's TEXCOORD number into one of a mesh's two UV sets.
    VertexNeeds assign_uv_sets(const Item& item) {
        VertexNeeds needs;
        std::set<int64_t> used;
        for (const auto& [map, use] : material_.maps) used.insert(use.uv_set);
        if (!used.empty() && *used.rbegin() > 1)
            std::copy_n(used.begin(), std::min<size_t>(used.size(), 2), needs.texcoords.begin());
        if (used.size() > 2)
            tolerate(to_utf8(item.document().path),
                     format_text("materials[{}] uses {} sets of texture coordinates", item.index, used.size()),
                     "draws only the maps of the first two");
        std::erase_if(material_.maps, [&](const auto& entry) {
            return entry.second.uv_set != needs.texcoords[0] && entry.second.uv_set != needs.texcoords[1];
        });
        for (auto& [map, use] : material_.maps) {
            use.uv_set = use.uv_set == needs.texcoords[0] ? 0 : 1;
            needs.samples_uv_set.at(use.uv_set) = true;
            if ((map == Map::normal || map == Map::clearcoat_normal || map == Map::anisotropy) && !needs.tangent_uv_set)
                needs.tangent_uv_set = use.uv_set;
        }
        if (material_.anisotropy > 0 && !needs.tangent_uv_set) needs.tangent_uv_set = 0;
        return needs;
    }

    Textures& textures_;
    Material material_;
};

} // namespace

ReadMaterial read_material(const Item& item, Textures& textures) {
    return MaterialReader(textures).read(item);
}

} // namespace frameproof::gltf
