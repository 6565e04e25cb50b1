#include "renderer/load/models/polygon.h"

#include <algorithm>

namespace frameproof {

void Triangulator::flatten(std::span<const uint32_t> corners, std::span<const glm::vec3> positions) {
    const auto offset = [&](size_t at) {
        return glm::dvec3(positions[corners[at]]) - glm::dvec3(positions[corners[0]]);
    };
    glm::dvec3 normal(0);
    for (size_t at = 2; at < corners.size(); ++at) normal += glm::cross(offset(at - 1), offset(at));
    const glm::dvec3 size = glm::abs(normal);
    const int axis = size.x > size.y && size.x > size.z ? 0 : size.y > size.z ? 1 : 2;
    const double sign = normal[axis] < 0 ? -1 : 1;
    points_.clear();
    for (size_t at = 0; at < corners.size(); ++at)
        points_.emplace_back(offset(at)[(axis + 1) % 3] * sign, offset(at)[(axis + 2) % 3]);
}

double Triangulator::turn(uint32_t a, uint32_t b, uint32_t c) const {
    const glm::dvec2 first = points_[b] - points_[a];
    const glm::dvec2 second = points_[c] - points_[a];
    return first.x * second.y - first.y * second.x;
}

bool Triangulator::is_ear(uint32_t a, uint32_t b, uint32_t c) const {
    return turn(a, b, c) >= 0 && std::none_of(reflex_.begin(), reflex_.end(), [&](uint32_t other) {
               // The bridge to a hole repeats corners, and a repeat does not block the ear.
               const glm::dvec2 point = points_[other];
               return point != points_[a] && point != points_[b] && point != points_[c] && turn(a, b, other) >= 0 &&
                      turn(b, c, other) >= 0 && turn(c, a, other) >= 0;
           });
}

// Ear clipping: only a reflex corner can lie within an ear, so a convex polygon becomes a fan in linear time.
std::span<const uint32_t> Triangulator::split(std::span<const uint32_t> corners, std::span<const glm::vec3> positions) {
    static constexpr uint32_t one_triangle[] = {0, 1, 2};
    const auto count = static_cast<uint32_t>(corners.size());
    if (count == 3) return one_triangle;

    flatten(corners, positions);
    next_.clear();
    reflex_.clear();
    triangles_.clear();
    for (uint32_t at = 0; at < count; ++at) {
        next_.push_back((at + 1) % count);
        if (turn((at + count - 1) % count, at, next_[at]) < 0) reflex_.push_back(at);
    }
    uint32_t a = 0;
    for (uint32_t left = count, misses = 0; left >= 3;) {
        const uint32_t b = next_[a];
        const uint32_t c = next_[b];
        if (!reflex_.empty()) spend_(reflex_.size());
        // A polygon that crosses itself can run out of ears; any corner will then do.
        if (reflex_.empty() || is_ear(a, b, c) || ++misses > left) {
            triangles_.insert(triangles_.end(), {a, b, c});
            next_[a] = c;
            std::erase(reflex_, b);
            misses = 0;
            --left;
        } else {
            a = b;
        }
    }
    return triangles_;
}

} // namespace frameproof
