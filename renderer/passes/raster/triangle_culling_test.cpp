#include "renderer/core/format.h"
#include "renderer/core/timings.h"
#include "renderer/passes/raster/triangle_culling.h"
#include "renderer/testing/built_scenes.h"
#include "renderer/testing/rendering.h"

#include <cmath>
#include <glm/gtc/quaternion.hpp>
#include <numeric>
#include <set>

namespace frameproof {
namespace {

/// How many are left of one triangle, given in the pixels of a target of 16x16.
size_t kept_of(const std::array<glm::vec2, 3>& corners, int samples = 1, bool culls_clockwise = false) {
    Mesh mesh;
    for (const glm::vec2& corner : corners)
        mesh.vertices.positions.emplace_back(corner.x / 8 - 1, 1 - corner.y / 8, 0.5);
    const Instance in_place{{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}}};
    const CullingView view{glm::mat4(1), {16, 16}, samples, culls_clockwise};
    return cull_triangles(mesh, {glm::dvec3(-4), glm::dvec3(4)}, 0, in_place, view).indices.size() / 3;
}

TEST(TriangleCulling, KeepsOnlyWhatMayCoverASample) {
    const auto around = [](float x, float y) {
        return std::array<glm::vec2, 3>{{{x - 0.03F, y - 0.03F}, {x + 0.03F, y - 0.03F}, {x, y + 0.03F}}};
    };
    const std::set<std::pair<int, int>> standard_pattern{{6, 2}, {14, 6}, {2, 10}, {10, 14}};
    for (int y = 0; y < 16; ++y)
        for (int x = 0; x < 16; ++x) {
            const auto triangle = around(5 + x / 16.0F, 9 + y / 16.0F);
            EXPECT_EQ(kept_of(triangle), x == 8 && y == 8 ? 1U : 0U) << x << ", " << y;
            EXPECT_EQ(kept_of(triangle, 4), standard_pattern.count({x, y})) << x << ", " << y;
            EXPECT_EQ(kept_of(triangle, 8), 1U) << "a pattern that it does not know";
        }
    EXPECT_EQ(kept_of({{{2, 2.5}, {12, 12.5}, {12.1, 12.5}}}), 0U) << "a sliver between two diagonals";
    EXPECT_EQ(kept_of({{{2, 2}, {12, 12}, {12.1, 12}}}), 1U);
    EXPECT_EQ(kept_of({{{2, 2}, {12, 2}, {2, 12}}}, 1, true), 0U) << "clockwise";
    EXPECT_EQ(kept_of({{{2, 2}, {2, 12}, {12, 2}}}, 1, true), 1U);
    EXPECT_EQ(kept_of({{{17, 2}, {17, 12}, {22, 2}}}), 0U) << "out of view";
    EXPECT_EQ(kept_of({{{-9, -9}, {-9, 39}, {39, -9}}}), 1U) << "every corner out of view";
}

/// Specks, slivers and a few large triangles, each in a colour of its own.
Mesh scattered_triangles(SeededRandom& random, bool indexed) {
    const auto point = [&](double reach) {
        return glm::vec3{random.uniform(-reach, reach), random.uniform(-reach, reach), random.uniform(-reach, reach)};
    };
    Mesh mesh;
    for (int triangle = 0; triangle < 20'000; ++triangle) {
        const glm::vec3 first = point(1);
        const double width = triangle % 4000 == 0 ? 0.4 : std::exp2(random.uniform(-12, -5));
        const glm::vec3 second = first + point(triangle % 8 == 0 ? 0.5 : width);
        mesh.vertices.positions.insert(mesh.vertices.positions.end(), {first, second, first + point(width)});
        mesh.vertices.colors.resize(mesh.vertices.positions.size(), glm::vec4(point(0.4) + 0.6F, 0.5));
    }
    for (uint32_t corner = 0; indexed && corner < mesh.vertices.positions.size(); ++corner)
        mesh.indices.push_back(corner % 3 == 2 && corner % 999 == 2 ? corner + 1 : corner);
    return mesh;
}

// A frame that is counted draws every triangle, so it is the reference.
TEST(TriangleCulling, ChangesNoPixelAndNoCounter) {
    if (test_renderer().adapter().kind != AdapterInfo::Kind::software) GTEST_SKIP() << "only the software device culls";
    for (int seed = 0; seed < 12; ++seed) {
        SeededRandom random(seed);
        Material material = unlit_material({1, 1, 1, 1});
        material.state.cull = static_cast<Cull>(seed % 3);
        if (seed % 4 == 3) material.state.blend.emplace();
        Scene scene;
        scene.conventions.left_handed = seed % 5 == 1;
        scene.conventions.reversed_z = seed % 5 == 2;
        const Id<Node> first = add_object(scene, scattered_triangles(random, seed % 2 == 0), material);
        const glm::dquat turn = glm::angleAxis(random.uniform(0, 6), glm::dvec3(0, 1, 0));
        scene.nodes.add({.transform = {{random.uniform(0, 2), 0, 0}, turn, {seed < 6 ? -1 : 1, 0.7, 1}},
                         .parts = scene.nodes[first].parts});
        const std::string orbit =
            format_text("{},{},{}", random.below(360), 10 + random.below(160), random.uniform(0.5, 6));
        Shot shot = test_renderer().prepare(
            input_of(scene, {{"size", format_text("{}x{}", 100 + random.below(100), 100 + random.below(100))},
                             {"msaa", seed % 4 < 2 ? "1" : "4"},
                             {"orbit", orbit}}));
        take_phase_times();
        Frame culled = shot.submit();
        EXPECT_EQ(std::ranges::count(phase_times(), "cull triangles", &PhaseTime::name), 1) << seed;
        Frame whole = shot.submit({.counters = true});
        EXPECT_FALSE(whole.is_blank()) << seed;
        const Image expected = to_image(whole.pixels());
        const int differing =
            std::inner_product(expected.pixels.begin(), expected.pixels.end(), to_image(culled.pixels()).pixels.begin(),
                               0, std::plus(), std::not_equal_to());
        // Snapping may turn a sliver round. lavapipe culls it by its winding before that only if it clips a neighbour.
        EXPECT_LE(differing, material.state.cull == Cull::none ? 0 : 2) << seed;
        EXPECT_GE(whole.wait().counters.primitives, 40'000U) << seed;
        EXPECT_EQ(culled.wait().counters.draws, whole.wait().counters.draws) << seed;
    }
}

} // namespace
} // namespace frameproof
