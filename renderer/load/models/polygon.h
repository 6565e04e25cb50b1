#pragma once

#include "renderer/scene/math.h"

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace frameproof {

/// Splits polygons into triangles of the same winding. They may be concave, and need not be quite flat.
class Triangulator {
public:
    /// `spend` is told the steps that concave polygons take, which grow faster than their size. It may throw.
    explicit Triangulator(std::function<void(uint64_t)> spend) : spend_(std::move(spend)) {}

    /// Triples of places in `corners`, which are at least three indices of `positions`. Valid until the next call.
    std::span<const uint32_t> split(std::span<const uint32_t> corners, std::span<const glm::vec3> positions);

private:
    void flatten(std::span<const uint32_t> corners, std::span<const glm::vec3> positions);
    [[nodiscard]] double turn(uint32_t a, uint32_t b, uint32_t c) const;
    [[nodiscard]] bool is_ear(uint32_t a, uint32_t b, uint32_t c) const;

    std::function<void(uint64_t)> spend_;
    std::vector<glm::dvec2> points_; // counter-clockwise
    std::vector<uint32_t> next_;
    std::vector<uint32_t> reflex_;
    std::vector<uint32_t> triangles_;
};

} // namespace frameproof
