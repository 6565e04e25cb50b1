#pragma once

#include <glm/ext/quaternion_double.hpp>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>
#include <glm/trigonometric.hpp>

#include <cstdint>
#include <limits>

namespace frameproof {

/// An axis-aligned box, empty until a point is added.
struct Bounds {
    void add(const glm::dvec3& point) {
        least = glm::min(least, point);
        most = glm::max(most, point);
    }
    void add(const Bounds& other) {
        least = glm::min(least, other.least);
        most = glm::max(most, other.most);
    }

    [[nodiscard]] bool empty() const { return least.x > most.x; }
    [[nodiscard]] glm::dvec3 centre() const { return (least + most) / 2.0; }
    [[nodiscard]] double radius() const { return glm::length(most - least) / 2; }
    [[nodiscard]] glm::dvec3 corner(int index) const {
        return {index & 1 ? most.x : least.x, index & 2 ? most.y : least.y, index & 4 ? most.z : least.z};
    }

    glm::dvec3 least{std::numeric_limits<double>::infinity()};
    glm::dvec3 most{-std::numeric_limits<double>::infinity()};
};

/// Scale, then rotation, then translation. Doubles keep a model that is far from the origin steady.
struct Transform {
    [[nodiscard]] glm::dmat4 matrix() const;

    glm::dvec3 translation{0};
    glm::dquat rotation{1, 0, 0, 0};
    glm::dvec3 scale{1};
};

/// The unit vector along `vector`, or `fallback` when it has no direction.
glm::vec3 normalize_or(const glm::vec3& vector, const glm::vec3& fallback);

/// A transform that stands at `eye` and turns -Z towards `forward`, as cameras and lights are placed.
glm::dmat4 facing(const glm::dvec3& eye, const glm::dvec3& forward, const glm::dvec3& up = {0, 1, 0});

/// SplitMix64 (Steele, Lea and Flood). Unlike the standard distributions, it gives the same numbers everywhere.
/// Scene files store seeds, so the sequence must never change.
class SeededRandom {
public:
    explicit SeededRandom(uint64_t start) : state_(start) {}

    uint64_t next() {
        uint64_t bits = state_ += 0x9E3779B97F4A7C15;
        bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
        bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
        return bits ^ (bits >> 31);
    }
    /// From `least` up to, but not including, `most`.
    double uniform(double least = 0, double most = 1) {
        return least + (most - least) * static_cast<double>(next() >> 11) * 0x1p-53;
    }
    int below(int count) { return static_cast<int>(next() % static_cast<uint64_t>(count)); }

private:
    uint64_t state_;
};

} // namespace frameproof
