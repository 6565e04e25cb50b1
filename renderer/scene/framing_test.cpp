#include "renderer/scene/framing.h"

#include "renderer/testing/built_scenes.h"
#include "renderer/testing/rendering.h"

#include <cmath>

namespace frameproof {
namespace {

Viewpoint framed_viewpoint(const Scene& scene, const Options& options, int frame = 0) {
    const Settings settings = options.settings();
    DrawList list(scene, settings);
    const Framing framing(list, settings);
    list.set_time(settings.time_of(frame));
    return framing.viewpoint(list, frame);
}

/// How far out the first square's corners reach, where the picture's border is 1.
double reach_of_square(const Scene& scene, const Options& options, int frame) {
    const Viewpoint viewpoint = framed_viewpoint(scene, options, frame);
    const Settings settings = options.settings();
    const glm::dmat4 to_clip =
        viewpoint.projection() * viewpoint.view() * Pose(scene, settings, settings.time_of(frame)).world({0});
    double reach = 0;
    for (const glm::vec3& corner : test_square().vertices.positions) {
        const glm::dvec4 clip = to_clip * glm::dvec4(corner, 1);
        EXPECT_TRUE(clip.z > 0 && clip.z < clip.w);
        reach = std::max({reach, std::abs(clip.x / clip.w), std::abs(clip.y / clip.w)});
    }
    return reach;
}

Image framed_square(const Transform& transform) {
    Scene scene;
    add_object(scene, test_square(), {.metallic = 0}, transform);
    scene.meshes.begin()->vertices.normals.clear();
    return render_input(input_of(scene, {{"size", "48x48"}, {"msaa", "1"}}));
}

TEST(Framing, OrbitFollowsItsFormula) {
    const double theta = glm::radians(40.0);
    const double phi = glm::radians(70.0);
    const glm::dvec3 outward(std::sin(phi) * std::sin(theta), std::cos(phi), std::sin(phi) * std::cos(theta));
    for (const int radius : {0, 3}) {
        const Viewpoint viewpoint = framed_viewpoint(
            square_scene({}), {{"orbit", "40,70," + std::to_string(radius)}, {"target", "1,2,3"}, {"fov", "90"}});
        EXPECT_NEAR(distance(viewpoint.eye(), glm::dvec3(1, 2, 3) + double(radius) * outward), 0, 1e-9);
        EXPECT_NEAR(distance(viewpoint.forward(), -outward), 0, 1e-9);
        EXPECT_NEAR(viewpoint.half_extent.y, 1, 1e-9);
    }
}

TEST(Framing, TheModelFillsAnyShapeOfPicture) {
    for (const char* size : {"200x600", "600x200", "64x64"})
        EXPECT_NEAR(reach_of_square(square_scene({}), {{"size", size}}, 0), 0.88, 1e-6);
}

TEST(Framing, ATurntableKeepsTheModelInEveryView) {
    const Options options{{"turntable", "12"}, {"size", "100x300"}};
    for (int frame = 0; frame < 12; ++frame) EXPECT_LE(reach_of_square(square_scene({}), options, frame), 0.8801);
    const glm::dvec3 first = framed_viewpoint(square_scene({}), options, 0).eye();
    EXPECT_NEAR(distance(framed_viewpoint(square_scene({}), options, 3).eye(), {first.z, first.y, -first.x}), 0, 1e-9);
}

TEST(Framing, ItHoldsStillWhileTheModelMoves) {
    Scene scene = square_scene({});
    scene.animations.add(
        {"slide",
         {{{0}, Channel::Property::translation, Channel::Interpolation::linear, {0, 1}, {0, 0, 0, 20, 0, 0}}}});
    const Options options{{"frames", "5"}, {"fps", "4"}};
    for (int frame = 0; frame < 5; ++frame) {
        EXPECT_EQ(framed_viewpoint(scene, options, frame).placement, framed_viewpoint(scene, options, 0).placement);
        EXPECT_LE(reach_of_square(scene, options, frame), 0.8801);
    }
}

TEST(Framing, TinyHugeAndDistantModelsLookTheSame) {
    const Image ordinary = framed_square({});
    for (const Transform& transform : {Transform{.scale = glm::dvec3(1e-9)}, Transform{.scale = glm::dvec3(1e9)},
                                       Transform{.translation = {3e9, -1e9, 2e9}}}) {
        const Image image = framed_square(transform);
        for (size_t pixel = 0; pixel < image.pixels.size(); ++pixel)
            ASSERT_TRUE(is_near(image.pixels[pixel], ordinary.pixels[pixel]));
    }
}

TEST(Framing, PassesOverANodeOfScaleZero) {
    Scene scene = square_scene({});
    const glm::dvec3 eye = framed_viewpoint(scene, {{"orbit", "0,90"}}).eye();
    add_object(scene, test_square(), {}, {.translation = {5, 0, 0}, .scale = {0, 0, 0}});
    EXPECT_EQ(framed_viewpoint(scene, {{"orbit", "0,90"}}).eye(), eye);
}

TEST(Framing, TheNearPlaneComesBeforeWhatIsCloseInAVastScene) {
    Scene scene = square_scene({});
    add_object(scene, test_square(), {}, {.translation = {0, 0, -1e5}});
    const Id<Node> node = scene.nodes.add({.transform = {.translation = {0, 0, 0.5}}});
    scene.cameras.add({.name = "close", .node = node});
    EXPECT_LT(framed_viewpoint(scene, {{"camera", "close"}}).near_plane, 0.5);
}

TEST(Framing, ASheetIsSeenFromItsFront) {
    for (const glm::dvec3& normal :
         {glm::dvec3(0, 0, -1), glm::dvec3(-1, 0, 0), glm::dvec3(0, -1, 0), glm::dvec3(0, 1, 0)}) {
        Scene scene = square_scene({});
        scene.nodes.begin()->matrix = facing({}, -normal);
        EXPECT_LT(dot(framed_viewpoint(scene, {}).forward(), normal), -0.3);
    }
}

TEST(Framing, ACameraOfTheFileKeepsItsLensAndLosesItsScale) {
    Scene scene = square_scene(unlit_material({1, 1, 1, 1}));
    const Id<Node> node = scene.nodes.add({.transform = {.translation = {1, 0, 5}, .scale = {3, 3, 3}}});
    scene.cameras.add({.name = "flat", .node = node, .orthographic_height = 4});
    const Image image =
        render_input(input_of(scene, {{"camera", "flat"}, {"size", "8x4"}, {"background", "transparent"}}));
    for (int y = 0; y < 4; ++y)
        for (int x = 0; x < 8; ++x) EXPECT_EQ(image.at(x, y).a, (x == 2 || x == 3) && (y == 1 || y == 2) ? 255 : 0);
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"no camera 'flit'", "'flat'"}, [&] {
        framed_viewpoint(scene, {{"camera", "flit"}});
    }));
}

TEST(Framing, ACamerasOwnAspectRatioIsNeverCropped) {
    Scene scene = square_scene({});
    const Id<Node> node = scene.nodes.add({.transform = {.translation = {0, 0, 5}}});
    scene.cameras.add({.name = "flat", .node = node, .orthographic_height = 2, .aspect_ratio = 3});
    scene.cameras.add({.name = "wide", .node = node, .vertical_fov = glm::radians(90.0), .aspect_ratio = 3});
    for (const char* camera : {"flat", "wide"}) {
        const auto half_extent = [&](const char* size) {
            return framed_viewpoint(scene, {{"camera", camera}, {"size", size}}).half_extent;
        };
        EXPECT_LT(distance(half_extent("20x10"), {3, 1.5}), 1e-9) << camera;
        EXPECT_LT(distance(half_extent("40x10"), {4, 1}), 1e-9) << camera;
    }
}

TEST(Framing, AModelBeyondTheRangeOfFloatsIsRefused) {
    EXPECT_TRUE(
        fails_with(ExitCode::bad_input, {"built.scene", "node 0"}, [] { framed_square({.scale = glm::dvec3(1e30)}); }));
}

} // namespace
} // namespace frameproof
