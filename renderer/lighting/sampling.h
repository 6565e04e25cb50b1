#pragma once

#include "renderer/scene/math.h"

#include <cmath>
#include <numbers>

namespace frameproof {

inline constexpr float pi_float = std::numbers::pi_v<float>;

/// The GGX distribution of normals, given the squares of alpha and of the cosine.
inline float ggx_density(float alpha_squared, float cosine_squared) {
    const float base = cosine_squared * (alpha_squared - 1) + 1;
    return alpha_squared / (pi_float * base * base);
}

/// Point `index` of a Fibonacci lattice: the unit vector at that cosine from +Z, turned on by the golden angle.
inline glm::vec3 lattice_direction(int index, float cosine) {
    const auto angle = static_cast<float>(2 * std::numbers::pi * std::fmod(index * std::numbers::phi, 1));
    const float sine = std::sqrt(1 - cosine * cosine);
    return {sine * std::cos(angle), sine * std::sin(angle), cosine};
}

/// One of `count` microfacet normals about +Z, whose density is ggx_density times the cosine.
inline glm::vec3 ggx_normal(int index, int count, float alpha) {
    const float share = (static_cast<float>(index) + 0.5F) / static_cast<float>(count);
    return lattice_direction(index, std::sqrt((1 - share) / (1 + (alpha * alpha - 1) * share)));
}

} // namespace frameproof
