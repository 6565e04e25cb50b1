#include "renderer/scene/pose.h"

#include "renderer/testing/built_scenes.h"
#include "renderer/testing/rendering.h"

#include <glm/ext/matrix_transform.hpp>

#include <cmath>

namespace frameproof {
namespace {

using enum Channel::Interpolation;
using enum Channel::Property;

constexpr float root_half = 0.70710678F;

testing::AssertionResult is_at(const glm::dvec3& actual, const glm::dvec3& expected) {
    if (distance(actual, expected) < 1e-5) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "it is at " << actual.x << ", " << actual.y << ", " << actual.z;
}

glm::dvec3 posed_vertex(const Scene& scene, std::optional<double> time, size_t vertex) {
    const Pose pose(scene, {}, time);
    const Mesh& mesh = *scene.meshes.begin();
    return pose.placement({0}, mesh) * glm::dvec4(pose.deform({0}, mesh).positions.at(vertex), 1);
}

/// A square whose bottom follows a root at (0, -1, 0), and whose top is shared with an elbow at the origin.
Scene skinned_square() {
    Mesh mesh = test_square();
    mesh.influences = {{{{0, 0, 0, 0}, {1, 0, 0, 0}},
                        {{0, 0, 0, 0}, {1, 0, 0, 0}},
                        {{1, 0, 0, 0}, {1, 0, 0, 0}},
                        {{0, 1, 0, 0}, {0.5, 0.5, 0, 0}}}};
    Scene scene;
    const Id<Node> body = add_object(scene, mesh, unlit_material({1, 1, 1, 1}), {.translation = {50, 0, 0}});
    const Id<Node> root = scene.nodes.add({.transform = {{0, -1, 0}}});
    const Id<Node> elbow = scene.nodes.add({.parent = root, .transform = {{0, 1, 0}}});
    scene.nodes[body].skin = scene.skins.add({{root, elbow}, {translate(glm::dmat4(1), {0, 1, 0}), glm::dmat4(1)}});
    return scene;
}

TEST(Channel, StepAndLinearHoldTheirEnds) {
    Channel channel{{}, weights, step, {1, 2, 4}, {10, 20, 60}};
    for (const auto& [time, held, blended] :
         {std::tuple{0.0, 10.0, 10.0}, {1.5, 10, 15}, {2, 20, 20}, {3.5, 20, 50}, {9, 60, 60}}) {
        channel.interpolation = step;
        EXPECT_EQ(channel.sample(time), std::vector{held});
        channel.interpolation = linear;
        EXPECT_EQ(channel.sample(time), std::vector{blended});
    }
}

TEST(Channel, CubicKeysReproduceACubic) {
    // t^3 has the values 1 and 27, and the slopes 3 and 27, at the two keys.
    const Channel channel{{}, weights, cubic, {1, 3}, {99, 1, 3, 27, 27, 99}};
    for (const double time : {1.0, 1.25, 2.0, 2.9, 3.0})
        EXPECT_NEAR(channel.sample(time).at(0), time * time * time, 1e-9);
}

TEST(Pose, RotationTakesTheShortArcAtASteadyRate) {
    Scene scene = square_scene({});
    // The second key is a quarter turn, written with the opposite sign.
    scene.animations.add({"turn", {{{0}, rotation, linear, {0, 3}, {0, 0, 0, 1, 0, 0, -root_half, -root_half}}}});
    const double angle = glm::radians(45.0 + 30);
    EXPECT_TRUE(is_at(posed_vertex(scene, 1, 2), std::sqrt(2.0) * glm::dvec3(std::cos(angle), std::sin(angle), 0)));
    EXPECT_TRUE(is_at(posed_vertex(scene, std::nullopt, 2), {1, 1, 0}));
}

TEST(Pose, SkinningBlendsJointsAndIgnoresTheMeshsOwnNode) {
    Scene scene = skinned_square();
    scene.animations.add({"bend", {{{2}, rotation, linear, {0, 1}, {0, 0, 0, 1, root_half, 0, 0, root_half}}}});
    EXPECT_TRUE(is_at(posed_vertex(scene, 0, 2), {1, 1, 0}));
    EXPECT_TRUE(is_at(posed_vertex(scene, 1, 0), {-1, -1, 0}));
    EXPECT_TRUE(is_at(posed_vertex(scene, 1, 2), {1, 0, 1}));
    EXPECT_TRUE(is_at(posed_vertex(scene, 1, 3), {-1, 0.5, 0.5}));
    EXPECT_TRUE(is_at(Pose(scene, {}, 1).deform({0}, *scene.meshes.begin()).normals[2], {0, -1, 0}));
}

TEST(Pose, MorphTargetsAddUpBeforeSkinning) {
    Scene scene = skinned_square();
    scene.meshes.begin()->morph_targets = {{std::vector(4, glm::vec3(1, 0, 0))}, {std::vector(4, glm::vec3(0, 2, 0))}};
    scene.nodes.begin()->weights = {0.25};
    scene.animations.add({"swell", {{{0}, weights, linear, {0, 1}, {0, 0, 1, 2}}, {{2}, scale, step, {0}, {2, 2, 2}}}});
    EXPECT_TRUE(is_at(posed_vertex(scene, std::nullopt, 2), {1.25, 1, 0}));
    EXPECT_TRUE(is_at(posed_vertex(scene, 0.5, 2), {3, 6, 0}));
}

TEST(Pose, AnimationsAreChosenByNameOrIndex) {
    Scene scene = square_scene({});
    scene.animations.add({"walk", {{{0}, translation, step, {0}, {1, 0, 0}}}});
    scene.animations.add({"jump", {{{0}, translation, step, {0}, {0, 1, 0}}}});
    for (const char* name : {"jump", "1"})
        EXPECT_TRUE(is_at(Pose(scene, {.animation = name}, 0).world({0})[3], {0, 1, 0}));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"no animation 'jamp'", "'jump'"},
                           [&] { Pose(scene, {.animation = "jamp"}, 0); }));
}

TEST(Pose, AJointScaledAHundredfoldStaysInFrame) {
    Scene scene = skinned_square();
    scene.animations.add({"grow", {{{1}, scale, linear, {0, 1}, {1, 1, 1, 100, 100, 100}}}});
    const Image image =
        render_input(input_of(scene, {{"time", "1"}, {"size", "64x64"}, {"background", "transparent"}}));
    EXPECT_EQ(centre_of(image).a, 255);
    for (int along = 0; along < 64; ++along)
        ASSERT_EQ(image.at(along, 0).a + image.at(along, 63).a + image.at(0, along).a + image.at(63, along).a, 0);
}

TEST(Skin, AMirroredSkeletonKeepsItsFrontFacesAndNormals) {
    Scene scene = skinned_square();
    scene.nodes[Id<Node>{1}].transform.scale = {-1, 1, 1};
    EXPECT_TRUE(
        is_at(posed_vertex(scene, {}, 0), glm::dvec3(test_square().vertices.positions[0]) * glm::dvec3(-1, 1, 1)));
    const Image normals = render_input(input_of(scene, {{"orbit", "0,90"}, {"size", "8x8"}, {"channel", "normals"}}));
    EXPECT_TRUE(is_near(normals.at(4, 4), {128, 128, 255, 255}));
}

} // namespace
} // namespace frameproof
