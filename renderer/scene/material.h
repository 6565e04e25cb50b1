#pragma once

#include "renderer/scene/render_state.h"
#include "renderer/scene/texture.h"
#include "renderer/scene/user_shader.h"

#include <map>

namespace frameproof {

enum class Shading : uint8_t { metallic_roughness, specular_glossiness, blinn_phong, unlit };

/// What a texture does in a material, with glTF's channels. Each multiplies the factor of the same name.
enum class Map : uint8_t {
    base_color, // also the diffuse colour of the other shadings
    metallic_roughness,
    normal,
    occlusion,
    emissive,
    specular,
    specular_color, // also the specular colour of Blinn-Phong
    specular_glossiness,
    clearcoat,
    clearcoat_roughness,
    clearcoat_normal,
    sheen_color,
    sheen_roughness,
    transmission,
    thickness,
    iridescence,
    iridescence_thickness,
    opacity, // red multiplies alpha
    anisotropy,
    diffuse_transmission,
    diffuse_transmission_color
};

/// Colours are linear. Defaults are glTF's.
struct Material {
    Shading shading = Shading::metallic_roughness;
    std::optional<MaterialShaders> shaders; // a user's own, in place of `shading`
    std::map<Map, TextureUse> maps;

    glm::vec4 base_color{1};
    float metallic = 1;
    float roughness = 1; // for specular_glossiness, 1 - glossiness
    float normal_scale = 1;
    float occlusion_strength = 1;
    glm::vec3 emissive{0}; // KHR_materials_emissive_strength is multiplied in
    float ior = 1.5F;
    float specular = 1;
    glm::vec3 specular_color{1};
    float shininess = 32; // Blinn-Phong's exponent
    float clearcoat = 0;
    float clearcoat_roughness = 0;
    float clearcoat_normal_scale = 1;
    glm::vec3 sheen_color{0};
    float sheen_roughness = 0;
    float transmission = 0;
    float thickness = 0;
    float attenuation_distance = std::numeric_limits<float>::infinity();
    glm::vec3 attenuation_color{1};
    float iridescence = 0;
    float iridescence_ior = 1.3F;
    glm::vec2 iridescence_thickness{100, 400}; // least and most, in nanometres
    float anisotropy = 0;
    float anisotropy_rotation = 0; // radians, from the tangent towards the bitangent
    float diffuse_transmission = 0;
    glm::vec3 diffuse_transmission_color{1};
    float dispersion = 0; // 20 / the Abbe number

    /// Pixels of lower alpha are discarded. Without blending, the rest are written with alpha 1.
    std::optional<float> alpha_cutoff;
    RenderState state;
    glm::vec4 blend_constant{1};
    /// Lower layers are drawn first. Within one: opaque, alpha-tested, then transmissive and blended, back to front.
    int layer = 0;
    bool casts_shadow = true; // blended materials and users' shaders never do
    bool fogged = true;
    std::string name; // for reports; may be empty
};

} // namespace frameproof
