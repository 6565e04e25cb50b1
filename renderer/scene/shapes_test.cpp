#include "renderer/scene/shapes.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

namespace frameproof {
namespace {

using std::numbers::pi;

struct Measures {
    double area = 0;
    double volume = 0; // by the divergence theorem: positive for a closed surface that faces outwards
};

/// Also checks that the normals are unit vectors on the front of their triangles, and that no texture is mirrored.
Measures measure(const Mesh& mesh) {
    const Vertices& vertices = mesh.vertices;
    Measures total;
    int faults = 0;
    for (size_t i = 0; i < mesh.indices.size(); i += 3) {
        const auto at = [&](size_t corner) { return glm::dvec3(vertices.positions.at(mesh.indices[i + corner])); };
        const auto uv = [&](size_t corner) { return vertices.uvs[0].at(mesh.indices[i + corner]); };
        const glm::dvec3 front = glm::cross(at(1) - at(0), at(2) - at(0));
        total.area += glm::length(front) / 2;
        total.volume += glm::dot(at(0), front) / 6;
        for (size_t corner = 0; corner < 3; ++corner) {
            const glm::dvec3 normal = vertices.normals.at(mesh.indices[i + corner]);
            faults += !(std::abs(glm::length(normal) - 1) < 1e-6 && glm::dot(normal, glm::normalize(front)) > 0.98);
        }
        faults += glm::cross(glm::vec3(uv(1) - uv(0), 0), glm::vec3(uv(2) - uv(0), 0)).z >= 0;
    }
    EXPECT_EQ(faults, 0);
    return total;
}

void expect_measures(const Mesh& mesh, double area, double volume) {
    const Measures found = measure(mesh);
    EXPECT_NEAR(found.area, area, 0.005 * area);
    EXPECT_NEAR(found.volume, volume, 0.005 * volume);
}

TEST(Shapes, HaveTheAreaAndVolumeOfTheirFormulas) {
    expect_measures(make_plane({3, 5}, {4, 7}), 15, 0);
    expect_measures(make_box({2, 3, 5}), 62, 30);
    expect_measures(make_sphere(2, {96, 48}), 16 * pi, 32 * pi / 3);
    expect_measures(make_hemisphere(2, {96, 24}), 8 * pi, 16 * pi / 3);
    expect_measures(make_cylinder(2, 2, 3, {96, 2}, true), 20 * pi, 12 * pi);
    expect_measures(make_cylinder(3, 0, 4, {96, 3}, true), 24 * pi, 12 * pi);
    expect_measures(make_torus(3, 1, {96, 64}), 12 * pi * pi, 6 * pi * pi);
    EXPECT_NEAR(measure(make_cylinder(2, 2, 3, {96, 1}, false)).area, 12 * pi, 0.02);
}

TEST(Shapes, APlaneRunsAlongXFirstWithTheImagesTopAtMinusZ) {
    const Vertices vertices = make_plane({4, 2}, {2, 1}).vertices;
    EXPECT_EQ(vertices.positions.at(0), glm::vec3(-2, 0, -1));
    EXPECT_EQ(vertices.positions.at(1), glm::vec3(0, 0, -1));
    EXPECT_EQ(vertices.uvs[0].at(0), glm::vec2(0, 0));
    EXPECT_EQ(vertices.uvs[0].at(5), glm::vec2(1, 1));
}

TEST(Shapes, ADomeIsClosedAndFacesInwards) {
    Mesh dome = make_dome(1, {96, 24});
    double volume = 0;
    for (size_t i = 0; i < dome.indices.size(); i += 3) {
        const auto at = [&](size_t corner) { return dome.vertices.positions[dome.indices[i + corner]]; };
        volume += glm::dot(at(0), glm::cross(at(1), at(2))) / 6;
        ASSERT_LT(glm::dot(at(0), dome.vertices.normals[dome.indices[i]]), 0);
    }
    EXPECT_NEAR(volume, -(2 * pi / 3 + pi / 30), 0.01);
}

TEST(Shapes, HillsKeepWithinTheirHeightAndSinkIntoTheirBasin) {
    const Hills hills{.height = 4, .wavelength = 30, .octaves = 2, .basin_radius = 20, .basin_depth = 3};
    const Mesh mesh = make_hills({100, 100}, {100, 100}, hills);
    EXPECT_GT(measure(mesh).area, 100 * 100);
    Bounds bounds;
    for (const glm::vec3& position : mesh.vertices.positions) bounds.add(position);
    EXPECT_GT(bounds.most.y, 2);
    EXPECT_LT(bounds.most.y, 4);
    EXPECT_GT(bounds.least.y, -4);
    EXPECT_EQ(hills.height_at({0, 0}), -3);
}

} // namespace
} // namespace frameproof
