#include "renderer/bvh/bvh.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <functional>
#include <random>

namespace frameproof {
namespace {

/// Follows the tree as the shader does, and checks that each triangle is reached once, inside every box on the way.
void expect_sound_tree(const std::vector<glm::vec3>& positions) {
    std::vector<glm::uvec4> triangles;
    for (uint32_t first = 0; first < positions.size(); first += 3)
        triangles.emplace_back(first, first + 1, first + 2, 0);
    const Bvh bvh = build_bvh(positions, triangles);
    EXPECT_LE(bvh.nodes.size(), most_bvh_nodes(triangles.size()));

    std::vector<int> visits(triangles.size());
    const std::function<void(uint32_t, const Bounds&, int)> visit = [&](uint32_t index, const Bounds& outer,
                                                                        int depth) {
        ASSERT_LE(depth, bvh_max_depth);
        const BvhNode& node = bvh.nodes.at(index);
        uint32_t child = node.first_child;
        uint32_t triangle = node.first_triangle;
        for (int slot = 0; slot < 8; ++slot) {
            Bounds box = outer;
            for (int axis = 0; axis < 3; ++axis) {
                const auto plane = [&](int step) {
                    return node.origin[axis] + std::ldexp(step, node.exponents[axis] - 127);
                };
                box.least[axis] = std::max(box.least[axis], plane(node.axes[axis].least[slot]));
                box.most[axis] = std::min(box.most[axis], plane(node.axes[axis].most[slot]));
            }
            if ((node.contents >> (24 + slot) & 1) != 0) visit(child++, box, depth + 1);
            for (int count = std::popcount(node.contents >> (3 * slot) & 7); count > 0; --count) {
                const uint32_t found = bvh.order.at(triangle++);
                ++visits.at(found);
                for (uint32_t corner = 0; corner < 3; ++corner) {
                    const glm::dvec3 point = positions[3 * found + corner];
                    ASSERT_EQ(clamp(point, box.least, box.most), point);
                }
            }
        }
    };
    visit(0, {glm::dvec3(-1e300), glm::dvec3(1e300)}, 1);
    EXPECT_EQ(std::ranges::count(visits, 1), std::ssize(visits));
}

TEST(Bvh, HoldsEveryTriangleOfARandomSoup) {
    std::mt19937 random(1);
    std::uniform_real_distribution<float> anywhere(-1, 1);
    for (const int count : {0, 1, 3, 4, 9, 25, 2000}) {
        std::vector<glm::vec3> positions;
        glm::vec3 centre(0);
        for (int corner = 0; corner < 3 * count; ++corner) {
            const glm::vec3 offset{anywhere(random), anywhere(random), anywhere(random)};
            if (corner % 3 == 0) centre = 1000.0F + 20.0F * offset;
            positions.push_back(centre + offset);
        }
        expect_sound_tree(positions);
    }
}

TEST(Bvh, StaysShallowWhenTrianglesCoincideOrGrowWithoutBound) {
    expect_sound_tree(std::vector(3000, glm::vec3(1, 0, -2)));
    std::vector<glm::vec3> positions;
    positions.reserve(3000);
    for (int corner = 0; corner < 3000; ++corner) positions.emplace_back(std::pow(1.04, corner - 1500), corner % 2, 0);
    expect_sound_tree(positions);
}

} // namespace
} // namespace frameproof
