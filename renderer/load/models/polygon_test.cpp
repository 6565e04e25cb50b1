#include "renderer/load/models/polygon.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>
#include <random>

namespace frameproof {
namespace {

/// Triangles cover a polygon exactly when all face its way and their areas add up to its own.
void expect_covered(const std::vector<glm::vec3>& points, const glm::vec3& facing) {
    std::vector<uint32_t> corners(points.size());
    std::iota(corners.begin(), corners.end(), 0U);
    Triangulator triangulator([](uint64_t) {});
    const auto order = triangulator.split(corners, points);
    ASSERT_EQ(order.size(), 3 * (points.size() - 2));
    double shoelace = 0;
    for (size_t i = 0; i < points.size(); ++i)
        shoelace += glm::dot(glm::cross(points[i], points[(i + 1) % points.size()]), facing);
    double covered = 0;
    for (size_t i = 0; i < order.size(); i += 3) {
        const glm::vec3 first = points[order[i]];
        covered += std::abs(glm::dot(glm::cross(points[order[i + 1]] - first, points[order[i + 2]] - first), facing));
    }
    EXPECT_NEAR(covered, shoelace, 1e-4);
}

TEST(Triangulator, CoversRandomStarsInEveryAxisPlane) {
    std::mt19937 random(1);
    for (int round = 0; round < 120; ++round) {
        const int axis = round % 3;
        const float side = round % 2 == 0 ? 1 : -1;
        std::vector<glm::vec3> points(4 + round % 23, glm::vec3(0));
        for (size_t i = 0; i < points.size(); ++i) {
            const float angle = side * glm::radians(360.0F) * static_cast<float>(i) / static_cast<float>(points.size());
            const float radius = static_cast<float>(1 + random() % 100) / 100;
            points[i][(axis + 1) % 3] = radius * std::cos(angle);
            points[i][(axis + 2) % 3] = radius * std::sin(angle);
        }
        expect_covered(points, glm::mat3(side)[axis]);
    }
}

TEST(Triangulator, LeavesABridgedHoleOpen) {
    expect_covered(
        {{0, 0, 0}, {3, 0, 0}, {3, 3, 0}, {0, 3, 0}, {0, 0, 0}, {1, 1, 0}, {1, 2, 0}, {2, 2, 0}, {2, 1, 0}, {1, 1, 0}},
        {0, 0, 1});
}

} // namespace
} // namespace frameproof
