#include "renderer/scene/math.h"

#include <glm/gtc/quaternion.hpp>

#include <cmath>

namespace frameproof {

glm::dmat4 Transform::matrix() const {
    glm::dmat4 result = glm::mat4_cast(rotation);
    for (int axis = 0; axis < 3; ++axis) result[axis] *= scale[axis];
    result[3] = {translation, 1};
    return result;
}

glm::vec3 normalize_or(const glm::vec3& vector, const glm::vec3& fallback) {
    // In double, so that the squares of very small and very large components survive.
    const double length = glm::length(glm::dvec3(vector));
    return length > 0 && std::isfinite(length) ? glm::vec3(glm::dvec3(vector) / length) : fallback;
}

glm::dmat4 facing(const glm::dvec3& eye, const glm::dvec3& forward, const glm::dvec3& up) {
    const glm::dvec3 back = -glm::normalize(forward);
    glm::dvec3 right = glm::cross(up, back);
    if (glm::length(right) < 1e-12)
        right = glm::cross(std::abs(back.z) < 0.9 ? glm::dvec3(0, 0, -1) : glm::dvec3(0, 1, 0), back);
    right = glm::normalize(right);
    return {glm::dvec4(right, 0), glm::dvec4(glm::cross(back, right), 0), glm::dvec4(back, 0), glm::dvec4(eye, 1)};
}

} // namespace frameproof
