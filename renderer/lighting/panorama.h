#pragma once

#include "renderer/image/pixels.h"
#include "renderer/scene/math.h"

namespace frameproof {

/// An equirectangular image with its mip levels. A direction d is at u = atan2(d.z, d.x) / 2pi + 0.5, v = acos(d.y) /
/// pi.
class Panorama {
public:
    explicit Panorama(const Pixels& image);

    /// The light from a unit direction, averaged over about that solid angle.
    [[nodiscard]] glm::vec3 sample(const glm::vec3& direction, float solid_angle) const;

    struct Patch {
        glm::vec3 direction;
        float solid_angle;
        glm::vec3 radiance;
    };
    /// The whole sphere, cut into that many rows and twice as many columns.
    [[nodiscard]] std::vector<Patch> patches(int rows) const;

private:
    struct Level {
        [[nodiscard]] glm::vec3 bilinear(glm::vec2 uv) const;
        [[nodiscard]] Level halved() const;

        Size size;
        std::vector<glm::vec3> texels;
    };
    std::vector<Level> levels_;
};

} // namespace frameproof
