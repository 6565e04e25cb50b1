#include "renderer/scene/texture.h"

#include <cmath>

namespace frameproof {

glm::mat3 TextureTransform::matrix(double time) const {
    const double angle = rotation + spin * time;
    const glm::dvec2 shift = glm::dvec2(offset) + glm::dvec2(scroll) * time;
    return glm::dmat3(glm::dvec3(std::cos(angle), -std::sin(angle), 0) * double{scale.x},
                      glm::dvec3(std::sin(angle), std::cos(angle), 0) * double{scale.y}, glm::dvec3(shift, 1));
}

} // namespace frameproof
