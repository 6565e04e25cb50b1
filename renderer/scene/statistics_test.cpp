#include "renderer/scene/statistics.h"

#include "renderer/scene/shapes.h"
#include "renderer/testing/built_scenes.h"

#include <glm/ext/matrix_transform.hpp>

#include <cmath>
#include <numbers>

namespace frameproof {
namespace {

TEST(SceneStatistics, CountsEachCopyAndEachMeshOnce) {
    Scene scene;
    const Id<Node> node = add_object(scene, make_box({1, 2, 3}), {});
    scene.nodes[node].instances = scene.instances.add({glm::mat4(1), translate(glm::mat4(1), {10, 0, 0})});
    add_flat_texture(scene, {});
    const SceneStatistics found = measure_scene(input_of(std::move(scene), {}));
    EXPECT_EQ(found.triangles, 24);
    EXPECT_EQ(found.vertices, 48);
    EXPECT_EQ(found.unique_triangles, 12);
    EXPECT_EQ(found.draws, 1);
    EXPECT_EQ(found.texture_pixels, 1);
    EXPECT_EQ(found.extent, 11);
    EXPECT_EQ(describe_bounds(found.bounds), "(-0.5, -1, -1.5) to (10.5, 1, 1.5)");
}

TEST(SceneStatistics, BoundsFollowTheVerticesOfATurnedAndDistantMesh) {
    Scene scene;
    const double half_turn = std::numbers::pi / 8;
    add_object(scene, make_sphere(1, {64, 32}), {},
               {.translation = {1e7, 0, 0}, .rotation = {std::cos(half_turn), 0, std::sin(half_turn), 0}});
    const SceneStatistics found = measure_scene(input_of(std::move(scene), {}));
    EXPECT_NEAR(found.bounds.most.x, 1e7 + 1, 1e-5);
    EXPECT_NEAR(found.extent, 2, 1e-5);
}

TEST(SceneStatistics, BoundsDifferPastAHundredthOfTheDiagonal) {
    const Bounds box{{0, 0, 0}, {3, 4, 0}};
    EXPECT_FALSE(bounds_differ(box, {{0, 0, 0}, {3.049, 4, 0}}));
    EXPECT_TRUE(bounds_differ(box, {{0, 0, -0.051}, {3, 4, 0}}));
    EXPECT_TRUE(bounds_differ(box, {}));
    EXPECT_FALSE(bounds_differ({}, {}));
}

} // namespace
} // namespace frameproof
