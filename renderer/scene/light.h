#pragma once

#include "renderer/scene/math.h"

#include <cstdint>
#include <optional>

namespace frameproof {

/// A light shines from its node's origin along its node's -Z.
///
/// A surface that faces it receives E = color * falloff * cone. Physically based materials reflect E * BRDF * N.L,
/// so white paper shows E / pi. Blinn-Phong reflects E * (diffuse * N.L + specular * (N.H)^shininess) where N.L > 0.
struct Light {
    enum class Kind : uint8_t { directional, point, spot };
    enum class Falloff : uint8_t {
        attenuation, // saturate(1 - (d / range)^4) / (constant + linear * d + quadratic * d^2), as in glTF by default
        linear       // saturate((range - d) / (range - falloff_start))
    };

    Kind kind = Kind::directional;
    glm::vec3 color{1}; // linear, with the intensity multiplied in

    Falloff falloff = Falloff::attenuation;
    glm::vec3 attenuation{0, 0, 1}; // constant, linear, quadratic
    float falloff_start = 0;
    std::optional<float> range; // linear falloff needs one

    /// Half angles in radians. cone = saturate((cos(angle) - cos(outer)) / (cos(inner) - cos(outer)))^2.
    float inner_cone = 0;
    float outer_cone = 0.7853982F;

    int shadow_size = 0; // the side of its shadow map, or 0; for directional and spot lights
};

/// After the tone map and in linear light, lerp(lit, color, saturate((distance - start) / range)).
struct Fog {
    glm::vec4 color{0}; // linear; there is no fog when alpha is 0
    float start = 0;
    float range = 1;
};

} // namespace frameproof
