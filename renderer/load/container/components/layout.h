#pragma once

#include "renderer/load/container/wiring/assembly.h"
#include "renderer/load/container/wiring/properties.h"

namespace frameproof {

/// Where the copies of an object stand.
struct Layout {
    /// How many transforms there can be. Ground may leave fewer.
    [[nodiscard]] double most() const;
    /// `floor` is the object that `ground` refers to, or null.
    [[nodiscard]] std::vector<glm::dmat4> transforms(const Prefab* floor) const;

    glm::ivec3 grid{1};
    glm::dvec3 spacing{1};
    std::optional<int> count;
    std::vector<double> positions;

    glm::dvec3 spread{0};
    glm::dvec3 random_rotation{0}; // radians
    glm::dvec2 random_scale{1};
    uint32_t seed = 1;

    std::optional<Ref> ground;
    std::optional<glm::dvec2> altitudes;
};

Layout read_layout(Properties& in);

} // namespace frameproof
