#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/load/models/fbx/conversion.h"

#include <algorithm>
#include <cmath>

namespace frameproof::fbx {
namespace {

float fraction(double value) {
    return value > 0 ? static_cast<float>(std::min(value, 1.0)) : 0; // NaN is 0 too
}

glm::vec3 color_of(const ufbx_material_map& map) {
    return {fraction(map.value_vec3.x), fraction(map.value_vec3.y), fraction(map.value_vec3.z)};
}

float factor_of(const ufbx_material_map& map) {
    return map.has_value ? fraction(map.value_real) : 1;
}

bool has_texture(const ufbx_material_map& map) {
    return map.texture && map.texture_enabled && !map.feature_disabled;
}

/// Lambert and Phong, as against the shaders of one program or another.
bool is_classic(const ufbx_material& source) {
    return source.shader_type == UFBX_SHADER_UNKNOWN || source.shader_type == UFBX_SHADER_FBX_LAMBERT ||
           source.shader_type == UFBX_SHADER_FBX_PHONG;
}

/// Maya keeps transparency in the colour, with a factor of 1, and most others in the factor. Those that write Opacity
/// have worked it out. Nobody means an invisible material.
float opacity_of(const ufbx_material& source) {
    const ufbx_props own{source.props.props}; // without the file's defaults
    const ufbx_prop* stated = ufbx_find_prop(&own, "Opacity");
    const ufbx_material_map& transparency = source.fbx.transparency_factor;
    const float factor = transparency.has_value ? fraction(transparency.value_real) : 0;
    const float color = glm::dot(color_of(source.fbx.transparency_color), glm::vec3(1.0F / 3));
    float opacity = 1;
    if (!is_classic(source) && source.shader_type != UFBX_SHADER_BLENDER_PHONG)
        opacity = factor_of(source.pbr.opacity);
    else
        opacity = stated ? fraction(stated->value_real) : 1 - factor * (color > 0 ? color : 1);
    return opacity > 1e-4F ? opacity : 1;
}

/// It may pass 1. OpenPBR's is in nits, which have no meaning in our light.
float emission_strength(const ufbx_material& source) {
    const ufbx_material_map& factor = source.pbr.emission_factor;
    const bool is_bright = factor.value_real > 1 && source.shader_type != UFBX_SHADER_OPENPBR_MATERIAL;
    return is_bright ? static_cast<float>(std::min(factor.value_real, 1e6)) : factor_of(factor);
}

void convert_finish(const ufbx_material& source, Material& material) {
    const ufbx_material_pbr_maps& pbr = source.pbr;
    if (is_classic(source)) {
        const ufbx_material_fbx_maps& fbx = source.fbx;
        const bool is_matt = source.shader_type == UFBX_SHADER_FBX_LAMBERT ||
                             (color_of(fbx.specular_color) * factor_of(fbx.specular_factor) == glm::vec3(0) &&
                              !has_texture(fbx.specular_color));
        if (fbx.specular_exponent.has_value)
            material.roughness =
                is_matt ? 1 : fraction(roughness_of_phong(static_cast<float>(fbx.specular_exponent.value_real)));
        return;
    }
    material.metallic = fraction(pbr.metalness.value_real);
    if (pbr.roughness.has_value || pbr.glossiness.has_value) material.roughness = fraction(pbr.roughness.value_real);
    if (pbr.specular_ior.value_real >= 1 && pbr.specular_ior.value_real < 10)
        material.ior = static_cast<float>(pbr.specular_ior.value_real);
    if (source.features.transmission.enabled) material.transmission = fraction(pbr.transmission_factor.value_real);
    if (source.features.coat.enabled) {
        material.clearcoat = fraction(pbr.coat_factor.value_real);
        material.clearcoat_roughness = fraction(pbr.coat_roughness.value_real);
    }
    if (source.features.unlit.enabled) material.shading = Shading::unlit;
}

/// FBX's V runs up the image, and ours down it.
TextureTransform transform_of(const ufbx_texture& texture) {
    const glm::dmat4 flip{1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1, 0, 0, 1, 0, 1};
    const glm::mat4 matrix = flip * matrix_of(ufbx_transform_to_matrix(&texture.uv_transform)) * flip;
    if (!is_finite_vector(matrix * glm::vec4(1))) return {};
    const auto angle = static_cast<float>(std::atan2(double{-matrix[0].y}, double{matrix[0].x}));
    const float height = glm::dot(glm::vec2(matrix[1]), {std::sin(angle), std::cos(angle)});
    return {matrix[3], angle, {glm::length(glm::vec2(matrix[0])), height}};
}

std::string_view file_name_of(const ufbx_texture& texture) {
    const ufbx_blob& name =
        texture.raw_relative_filename.size > 0 ? texture.raw_relative_filename : texture.raw_absolute_filename;
    std::string_view text(static_cast<const char*>(name.data), name.size);
    if (text.starts_with("/..") || text.starts_with("\\..")) text.remove_prefix(1); // as 3ds Max writes it
    return text;
}

} // namespace

UvSets::UvSets(const ufbx_mesh& mesh, const ufbx_material_list& materials) {
    if (mesh.uv_sets.count < 2) return;
    for (const ufbx_uv_set& set : mesh.uv_sets) names.push_back(text_of(set.name));
    for (const ufbx_material* material : materials)
        for (const ufbx_material_texture& used : material->textures)
            for (const ufbx_texture* texture : used.texture->file_textures)
                if (const size_t index = index_of(*texture); index > 0) {
                    second = index;
                    return;
                }
}

size_t UvSets::index_of(const ufbx_texture& texture) const {
    const auto found = std::ranges::find(names, text_of(texture.uv_set));
    return found == names.end() ? 0 : static_cast<size_t>(found - names.begin());
}

Id<Material> MaterialConverter::add(const ufbx_material& source, const UvSets& sets) {
    Id<Material>& id = added_[{&source, sets}];
    if (id) return id;
    ClassicMaterial classic{plain_material()};
    Material& material = classic.material;
    material.name = text_of(source.name);
    const ufbx_material_pbr_maps& pbr = source.pbr;
    const ufbx_material_fbx_maps& fbx = source.fbx;
    const auto map = [&](Map role, const ufbx_material_map& preferred, const ufbx_material_map& other = {}) {
        const auto use = texture(source, has_texture(preferred) ? preferred : other, sets);
        if (use) material.maps[role] = *use;
        return use.has_value();
    };

    // A map takes the place of its colour, but not of its factor. 3ds Max writes 0 beside a Phong's emissive map.
    const auto scaled = [&](Map role, const ufbx_material_map& color, const ufbx_material_map& other, float factor) {
        if (!map(role, color, other)) return color_of(color) * factor;
        return glm::vec3(is_classic(source) && factor == 0 ? 1 : factor);
    };
    const glm::vec3 diffuse = scaled(Map::base_color, pbr.base_color, fbx.diffuse_color, factor_of(pbr.base_factor));
    const bool has_diffuse = pbr.base_color.has_value || material.maps.contains(Map::base_color);
    material.base_color = {has_diffuse ? diffuse : glm::vec3(0.5F), opacity_of(source)};
    material.emissive = scaled(Map::emissive, pbr.emission_color, fbx.emission_color, emission_strength(source));
    if (map(Map::opacity, pbr.opacity,
            has_texture(fbx.transparency_color) ? fbx.transparency_color : fbx.transparency_factor))
        material.base_color.a = 1;
    map(Map::normal, pbr.normal_map, fbx.bump);
    map(Map::occlusion, pbr.ambient_occlusion);
    map(Map::specular_color, pbr.specular_color);
    convert_finish(source, material);
    if (!is_classic(source)) {
        classic.roughness_map = texture(source, pbr.roughness, sets);
        classic.metallic_map = texture(source, pbr.metalness, sets);
    }
    if (has_texture(pbr.glossiness) || has_texture(pbr.displacement_map) || has_texture(fbx.displacement))
        warn(DiagnosticKind::fallback, conversion_.where(source.element),
             "drawing the material without its map of gloss or displacement");
    return id = classic_.add(std::move(classic), conversion_.model.path);
}

std::optional<TextureUse> MaterialConverter::texture(const ufbx_material& source, const ufbx_material_map& map,
                                                     const UvSets& sets) {
    if (!has_texture(map)) return std::nullopt;
    const std::string where = conversion_.where(source.element);
    const auto tolerate = [&](std::string_view fault, std::string_view remedy) {
        conversion_.model.options.tolerate(where, format_text("the texture '{}' {}", text_of(map.texture->name), fault),
                                           remedy);
    };
    const ufbx_texture_list& files = map.texture->file_textures;
    if (files.count == 0) {
        tolerate("is procedural, and has no image", "leaves it out");
        return std::nullopt;
    }
    if (files.count > 1) tolerate(format_text("combines {} images", files.count), "draws the first");
    const ufbx_texture& file = *files[0];
    if (file_name_of(file).empty() && file.content.size == 0) return std::nullopt; // a slot that was never filled
    const size_t set = sets.index_of(file);
    if (set != 0 && set != sets.second) {
        tolerate("needs a third set of texture coordinates", "leaves it out");
        return std::nullopt;
    }
    const bool swaps = ufbx_find_bool(&file.props, "UVSwap", false);
    if (swaps) tolerate("swaps U and V", "draws it without its transform");

    Texture added{image(file, where)};
    added.sampler.wrap_u = file.wrap_u == UFBX_WRAP_CLAMP ? Wrap::clamp : Wrap::repeat;
    added.sampler.wrap_v = file.wrap_v == UFBX_WRAP_CLAMP ? Wrap::clamp : Wrap::repeat;
    return TextureUse{conversion_.model.scene.textures.add(added), static_cast<uint8_t>(set != 0),
                      file.has_uv_transform && !swaps ? transform_of(file) : TextureTransform()};
}

Id<Image> MaterialConverter::image(const ufbx_texture& texture, const std::string& where) {
    PlainModel& model = conversion_.model;
    if (texture.content.size == 0) return model.image(file_name_of(texture), model.path, where, true);
    Id<Image>& id = embedded_[texture.content.data];
    if (id) return id;
    return id = model.images.add([&] {
        return ImageQueue::Source{{static_cast<const char*>(texture.content.data), texture.content.size},
                                  format_text("{}: {}", where, text_of(texture.filename))};
    });
}

} // namespace frameproof::fbx
