// What reaches the picture: sizes, backgrounds, tone maps, edges and channels.
#include "renderer/core/format.h"
#include "renderer/image/color.h"
#include "renderer/scene/math.h"
#include "renderer/testing/built_scenes.h"
#include "renderer/testing/rendering.h"

#include <glm/gtc/quaternion.hpp>

#include <cmath>
#include <future>

namespace frameproof {
namespace {

size_t wrong_gradient_pixels(Size size) {
    static const TempFolder folder;
    static const Path shader = folder.write("place.hlsl", R"(
        float4 main(float4 position : SV_Position) : SV_Target {
            uint2 at = position.xy;
            return float4(at % 256, (at.x / 256 + 7 * (at.y / 256)) % 256, 255) / 255;
        })");
    const Image image = render_file(shader, {{"size", format_text("{}x{}", size.width, size.height)}});
    EXPECT_EQ(image.size, size);
    size_t wrong = 0;
    const Rgba8* pixel = image.pixels.data();
    for (int y = 0; y < size.height; ++y)
        for (int x = 0; x < size.width; ++x, ++pixel)
            wrong += pixel->r != x % 256 || pixel->g != y % 256 || pixel->b != (x / 256 + 7 * (y / 256)) % 256 ||
                     pixel->a != 255;
    return wrong;
}

Rgba8 tone_mapped(const glm::vec3& light, const Options& options) {
    return centre_of(render_input(input_of(square_scene(unlit_material({light, 1})), head_on(options))));
}

Scene tilted_square(const glm::vec4& color) {
    Scene scene;
    add_object(scene, test_square(), unlit_material(color), {.rotation = glm::angleAxis(0.4, glm::dvec3(0, 0, 1))});
    return scene;
}

TEST(Readback, GradientCaseHoldsAtPaddedWidths) {
    for (const int width : {1, 63, 65, 255}) {
        const Image image =
            render_file(source_path("renderer/testing/cases/gradient.hlsl"), {{"size", format_text("{}x9", width)}});
        for (int y = 0; y < 9; ++y)
            for (int x = 0; x < width; ++x) ASSERT_EQ(image.at(x, y), (Rgba8{uint8_t(x), uint8_t(y), 0, 255}));
    }
}

TEST(Readback, SeededSizesReadBackExactly) {
    SeededRandom random(7);
    for (int trial = 0; trial < 25; ++trial) {
        const Size size{1 + random.below(700), 1 + random.below(300)};
        EXPECT_EQ(wrong_gradient_pixels(size), 0U) << size.width << 'x' << size.height;
    }
}

TEST(Readback, ExtremeSizesReadBackExactly) {
    for (const Size size : {Size{1, 1}, Size{8192, 1}, Size{1, 8192}, Size{8192, 8192}})
        EXPECT_EQ(wrong_gradient_pixels(size), 0U) << size.width << 'x' << size.height;
}

TEST(Background, EveryLevelAppearsAsGivenOnEveryKindOfTarget) {
    for (const bool blended : {false, true}) {
        Material material = unlit_material({1, 1, 1, 1});
        if (blended) material.state.blend = Blend{};
        for (const char* samples : {"1", "4"}) {
            Input input =
                input_of(square_scene(material), head_on({{"size", "8x8"}, {"msaa", samples}, {"tonemap", "aces"}}));
            for (int level = 0; level < 86; ++level) {
                input.settings.background = {uint8_t(level), uint8_t(level + 85), uint8_t(level + 170), 255};
                ASSERT_EQ(render_input(input).at(0, 0), input.settings.background) << samples << " samples";
            }
        }
    }
}

TEST(Picture, EveryLevelOfAMaterialIsKept) {
    for (int level = 0; level < 86; ++level) {
        const Rgba8 wanted{uint8_t(level), uint8_t(level + 85), uint8_t(level + 170), 255};
        const glm::vec4 color(from_srgb8(wanted.r), from_srgb8(wanted.g), from_srgb8(wanted.b), 1);
        ASSERT_EQ(centre_of(render_input(input_of(square_scene(unlit_material(color)), head_on({{"size", "8x8"}})))),
                  wanted);
    }
}

TEST(Background, IsDrawnOverWhereverBlendedGeometryReaches) {
    // Blending at alpha 1 changes nothing, but only the part of the picture that the scene covers is then resolved.
    Scene scene = tilted_square({0.5, 0.25, 1, 1});
    Scene blended = scene;
    blended.materials.begin()->state.blend = Blend{};
    for (const char* orbit : {"0,90,9", "50,60,3", "80,90,0.6"}) {
        for (const char* target : {"0,0,0", "0.9,0.5,0"}) {
            const Options options{{"size", "96x64"}, {"msaa", "1"}, {"orbit", orbit}, {"target", target}};
            const Image expected = render_input(input_of(scene, options));
            const Image found = render_input(input_of(blended, options));
            for (size_t pixel = 0; pixel < found.pixels.size(); ++pixel)
                ASSERT_TRUE(is_near(found.pixels[pixel], expected.pixels[pixel])) << orbit << " at " << target;
        }
    }
}

TEST(Background, TransparentEdgesKeepTheirColour) {
    for (const Options& smoothing : {Options{{"msaa", "4"}}, Options{{"msaa", "1"}, {"supersample", "3"}}}) {
        const Image image = render_input(
            input_of(tilted_square({0.5, 0.25, 1, 1}), head_on(smoothing).under({{"background", "transparent"}})));
        EXPECT_EQ(image.at(0, 0), Rgba8{});
        int edges = 0;
        for (const Rgba8 pixel : image.pixels) {
            if (pixel.a == 0) continue;
            edges += pixel.a < 255 ? 1 : 0;
            ASSERT_TRUE(is_near(pixel, {188, 137, 255, pixel.a}, 3));
        }
        EXPECT_GT(edges, 50);
    }
}

TEST(Supersample, CoverageAddsUpToTheSquaresArea) {
    const Image image = render_input(input_of(
        tilted_square({1, 1, 1, 1}), head_on({{"msaa", "1"}, {"supersample", "4"}, {"background", "transparent"}})));
    double covered = 0;
    for (const Rgba8 pixel : image.pixels) covered += pixel.a / 255.0;
    const double side = 64 / (5 * std::tan(glm::radians(22.5)));
    EXPECT_EQ(image.size, (Size{64, 64}));
    EXPECT_NEAR(covered, side * side, 1);
}

TEST(Supersample, APointKeepsTheAreaOfOnePixel) {
    Mesh point;
    point.topology = Topology::points;
    point.vertices.positions = {{0.01, 0.02, 0}};
    Scene scene;
    add_object(scene, point, unlit_material({1, 1, 1, 1}));
    for (const char* factor : {"1", "2", "3", "8"}) {
        const Image image = render_input(input_of(
            scene,
            head_on({{"size", "16x16"}, {"msaa", "1"}, {"supersample", factor}, {"background", "transparent"}})));
        int alpha = 0;
        for (const Rgba8 pixel : image.pixels) alpha += pixel.a;
        EXPECT_NEAR(alpha, 255, 2) << factor;
    }
}

TEST(ToneMap, NeutralFollowsKhronossFormula) {
    EXPECT_EQ(tone_mapped({0.5, 0.3, 0.2}, {{"tonemap", "neutral"}}), encoded(0.46, 0.26, 0.16));
    // The peak 3.96 is compressed to 1 - 0.24^2 / 3.44, and the colour moves towards it.
    const double peak = 1 - 0.0576 / 3.44;
    const double kept = 1 / (0.15 * (3.96 - peak) + 1);
    const auto channel = [&](double value) { return kept * value * peak / 3.96 + (1 - kept) * peak; };
    EXPECT_TRUE(
        is_near(tone_mapped({4, 1, 0.5}, {{"tonemap", "neutral"}}), encoded(peak, channel(0.96), channel(0.46))));
}

TEST(ToneMap, AcesFollowsHillsFitOnGrey) {
    const double c = 0.18 / 0.6;
    const double grey = (c * (c + 0.0245786) - 0.000090537) / (c * (0.983729 * c + 0.4329510) + 0.238081);
    EXPECT_TRUE(is_near(tone_mapped(glm::vec3(0.18F), {{"tonemap", "aces"}}), encoded(grey, grey, grey)));
}

TEST(ToneMap, ExposureIsInStopsAndNoneClamps) {
    EXPECT_EQ(tone_mapped({0.125, 0.0625, 3}, {{"exposure", "2"}}), (Rgba8{188, 137, 255, 255}));
}

TEST(Channel, NormalsAreInWorldSpace) {
    Scene scene;
    add_object(scene, test_square(), {}, {.rotation = glm::angleAxis(glm::radians(30.0), glm::dvec3(0, 1, 0))});
    EXPECT_TRUE(
        is_near(centre_of(render_input(input_of(scene, head_on({{"channel", "normals"}})))), {191, 128, 238, 255}));
}

TEST(Channel, DepthIsLinearBetweenTheCamerasPlanes) {
    Scene scene = square_scene({});
    scene.cameras.add({.node = scene.nodes.add({.transform = {{0, 0, 4}}}), .near_plane = 2, .far_plane = 12});
    const Image image = render_input(input_of(scene, {{"camera", "0"}, {"size", "32x32"}, {"channel", "depth"}}));
    EXPECT_EQ(centre_of(image), (Rgba8{204, 204, 204, 255}));
    EXPECT_EQ(image.at(0, 0), (Rgba8{0, 0, 0, 255}));
}

TEST(Channel, IdsTellNodesApartAndAreNeverMixed) {
    Scene scene = tilted_square({1, 1, 1, 1});
    scene.nodes.add({.transform = {{1, 1, -1}}, .parts = scene.nodes.begin()->parts});
    const Image image = render_input(input_of(scene, head_on({{"channel", "ids"}, {"supersample", "2"}})));
    const Rgba8 first{0x79, 0x37, 0x9E, 255};
    const Rgba8 second{0xF2, 0x6E, 0x3C, 255};
    EXPECT_EQ(centre_of(image), first);
    EXPECT_EQ(image.at(54, 9), second);
    for (const Rgba8 pixel : image.pixels)
        ASSERT_TRUE(pixel == first || pixel == second || pixel == (Rgba8{0, 0, 0, 255}));
}

TEST(Picture, BlankIsRefused) {
    const Scene scene = square_scene(unlit_material({1, 0, 0, 1}));
    for (const Options& view : {Options{{"orbit", "180,90,5"}}, Options{{"orbit", "0,90,5"}, {"target", "50,0,0"}}})
        EXPECT_TRUE(
            fails_with(ExitCode::bad_input, {"built.scene", "blank"}, [&] { render_input(input_of(scene, view)); }));
}

TEST(Picture, ColourUnderAlphaZeroIsBlank) {
    Material glow = unlit_material({1, 1, 1, 1});
    glow.state.write_mask = 0x7;
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"blank"}, [&] {
        render_input(input_of(square_scene(glow), {{"size", "8x8"}, {"background", "transparent"}}));
    }));
}

TEST(Picture, UnsupportedSampleCountListsTheSupportedOnes) {
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"--msaa 3", "supports 1, ", "4"}, [] {
        render_input(input_of(square_scene({}), {{"msaa", "3"}}));
    }));
}

TEST(Frames, ThoseInFlightEqualThoseRenderedAlone) {
    const Input input = input_of(tilted_square({1, 0, 0, 1}), head_on({{"turntable", "40"}}));
    Shot shot = test_renderer().prepare(input);
    std::vector<Frame> frames;
    frames.reserve(4);
    for (int index = 0; index < 4; ++index) frames.push_back(shot.submit({.index = index}));
    for (int index = 3; index >= 0; --index) EXPECT_EQ(to_image(frames[index].pixels()), render_input(input, index));
    EXPECT_NE(to_image(frames[0].pixels()), to_image(frames[3].pixels()));
}

// A frame that is timed clears the whole of its targets.
TEST(Frames, NothingIsLeftOfTheFrameBefore) {
    Scene scene;
    add_object(scene, test_square(), unlit_material({1, 0, 0, 1}),
               {.translation = {1.5, 0, 0}, .scale = glm::dvec3(0.2)});
    scene.materials.begin()->state.cull = Cull::none;
    for (const char* samples : {"1", "4"}) {
        const Input input = input_of(scene, head_on({{"turntable", "6"}, {"msaa", samples}}));
        Shot shot = test_renderer().prepare(input);
        Shot timed = test_renderer().prepare(input);
        for (const int index : {0, 3, 1, 5, 4, 4})
            EXPECT_EQ(to_image(shot.submit({.index = index}).pixels()),
                      to_image(timed.submit({.index = index, .timestamps = true}).pixels()));
    }
}

TEST(Frames, ThreadsDrawTheirOwnScenesOnOneDevice) {
    Renderer& renderer = test_renderer();
    const auto draw = [&](int level) {
        Scene scene;
        Material material = unlit_material({1, 1, 1, 1});
        const Rgba8 texel{static_cast<uint8_t>(level), 0, 255, 255};
        material.maps[Map::base_color] = add_flat_texture(scene, texel);
        add_object(scene, test_square(), material);
        return centre_of(renderer.render(input_of(scene, head_on())));
    };
    std::vector<std::future<Rgba8>> drawn(24);
    for (int index = 0; index < 24; ++index) drawn[index] = std::async(std::launch::async, draw, 10 * index);
    for (int index = 0; index < 24; ++index) EXPECT_EQ(drawn[index].get(), draw(10 * index));
}

TEST(Frames, CountersFollowBatchingAndCulling) {
    Scene scene = square_scene({});
    const std::vector<Part> parts = scene.nodes.begin()->parts;
    for (const double x : {0.5, 1.0, 100.0}) scene.nodes.add({.transform = {{x, 0, 0}}, .parts = parts});
    const auto counters = [&](const Options& options) {
        return test_renderer().prepare(input_of(scene, head_on(options))).submit({.counters = true}).wait().counters;
    };
    EXPECT_EQ(counters({}).draws, 1U);
    EXPECT_EQ(counters({{"no-batching", "true"}}).draws, 3U);
}

} // namespace
} // namespace frameproof
