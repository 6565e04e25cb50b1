// The path tracer, against integrals that have a closed form.
#include "renderer/core/progress.h"
#include "renderer/load/load.h"
#include "renderer/scene/shapes.h"
#include "renderer/testing/built_scenes.h"
#include "renderer/testing/rendering.h"

#include <glm/gtc/quaternion.hpp>

#include <cmath>
#include <numbers>

namespace frameproof {
namespace {

Options by_paths(const Options& more = {}) {
    return through_narrow_lens({{"renderer", "path"}, {"samples", "256"}}).under(more);
}

glm::dvec4 traced_mean(const Scene& scene, const Options& options = {}) {
    return mean_light(render_light(scene, by_paths(options)));
}

Material clear_glass(float thickness, float roughness = 0) {
    return {.metallic = 0, .roughness = roughness, .transmission = 1, .thickness = thickness};
}

/// White paper under a lamp of radiance 1, which faces it from 1 above, and which the camera sees through from behind.
Scene paper_under_lamp() {
    Scene scene = square_scene(lambertian_material(1));
    Material lamp = lambertian_material(0);
    lamp.emissive = glm::vec3(1);
    Mesh facing_down = test_square();
    flip_faces(facing_down);
    add_object(scene, facing_down, lamp, {.translation = {0, 0, 1}});
    return scene;
}

TEST(PathTracer, EveryLobeVanishesInAWhiteFurnace) {
    const std::pair<const char*, Material> lobes[] = {
        {"diffuse", lambertian_material(1)},
        {"dielectric", {.metallic = 0, .roughness = 0.4F}},
        {"mirror", {.roughness = 0}},
        {"rough metal", {.roughness = 1}},
        {"half metal", {.metallic = 0.5F, .roughness = 0.6F}},
        {"clear coat", {.metallic = 0, .clearcoat = 1, .clearcoat_roughness = 0.3F}},
        {"sheen", {.metallic = 0, .sheen_color = glm::vec3(1), .sheen_roughness = 0.6F}},
        {"iridescence", {.roughness = 0.3F, .iridescence = 1}},
        {"anisotropy", {.roughness = 0.4F, .anisotropy = 0.5F}},
        {"diffuse transmission", {.metallic = 0, .diffuse_transmission = 0.6F}},
        {"dispersion", {.metallic = 0, .roughness = 0, .transmission = 1, .thickness = 1, .dispersion = 1}},
        {"thin glass", clear_glass(0)},
        {"rough thin glass", clear_glass(0, 0.7F)},
        {"solid glass", clear_glass(1)},
        {"rough solid glass", clear_glass(1, 0.5F)}};
    Scene scene;
    scene.ambient = glm::vec3(1);
    double x = 1.0 - std::size(lobes);
    for (const auto& [name, material] : lobes) {
        add_object(scene, make_sphere(0.7, {48, 24}), material, {.translation = {x, 0, 0}});
        x += 2;
    }
    scene.cameras.add({.node = scene.nodes.add({.transform = {.translation = {0, 0, 5}}}), .orthographic_height = 2});
    const Pixels picture =
        render_light(scene, by_paths({{"camera", "0"}, {"size", "120x8"}, {"samples", "128"}, {"bounces", "64"}}));
    int column = 0;
    for (const auto& [name, material] : lobes) {
        const glm::dvec4 light = mean_light(picture, std::exchange(column, column + 8), 8);
        EXPECT_NEAR(light.g / light.a, 1, 0.02) << name;
        EXPECT_NEAR(light.a, std::numbers::pi * 0.7 * 0.7 / 4, 0.005) << name;
    }
}

TEST(PathTracer, CoarseSmoothMeshesVanishInAWhiteFurnaceUpToTheirRims) {
    for (const Material& material : {lambertian_material(1), clear_glass(1)}) {
        Scene scene;
        scene.ambient = glm::vec3(1);
        add_object(scene, make_sphere(1, {10, 8}), material);
        const Pixels picture =
            render_light(scene, by_paths({{"size", "48x48"}, {"fov", "24"}, {"orbit", "30,70,5"}, {"samples", "128"}}));
        double darkest = 1;
        for (int y = 0; y < 48; ++y)
            for (int x = 0; x < 48; ++x) darkest = std::min(darkest, picture.at(x, y, 1) + 1.0 - picture.at(x, y, 3));
        EXPECT_GT(darkest, 0.95) << "transmission " << material.transmission;
    }
}

// An octagonal prism with a cylinder's normals, whose terminator crosses a face that is turned away from the light.
TEST(PathTracer, TheTerminatorFollowsTheNormalsAndNotTheFaces) {
    const glm::dvec3 to_light(std::cos(0.2), 0, std::sin(0.2));
    for (const Light::Kind kind : {Light::Kind::directional, Light::Kind::point}) {
        Scene scene;
        add_object(scene, make_cylinder(1, 1, 4, {8, 1}, false), lambertian_material(1));
        scene.nodes.add({.matrix = facing(1000.0 * to_light, -to_light),
                         .light = scene.lights.add({.kind = kind, .attenuation = {1, 0, 0}})});
        scene.cameras.add(
            {.node = scene.nodes.add({.transform = {.translation = {0, 0, 5}}}), .orthographic_height = 1.0 / 32});
        const Pixels picture = render_light(scene, by_paths({{"camera", "0"}, {"size", "32x1"}, {"samples", "16"}}));
        for (int column = 0; column < 32; ++column) {
            const double x = (column - 15.5) / 32;
            const glm::dvec3 normal = normalize(glm::dvec3(x, 0, 1 - std::abs(x) * std::tan(std::numbers::pi / 8)));
            EXPECT_NEAR(picture.at(column, 0, 0) * std::numbers::pi, std::max(dot(normal, to_light), 0.0), 0.005) << x;
        }
    }
}

TEST(PathTracer, AnEmitterGivesTheIrradianceOfItsFormFactor) {
    EXPECT_NEAR(traced_mean(paper_under_lamp()).r, square_form_factor(1, 1), 0.002);
}

TEST(PathTracer, AnEmitterFollowsItsAnimation) {
    Scene scene = paper_under_lamp();
    const Setter<Material> glow = [](Material& lamp, std::span<const double> values) { lamp.emissive *= values[0]; };
    scene.animations.add(
        {.channels = {
             {.property = Channel::Property::other, .times = {0, 1}, .values = {1, 3}, .material = {1}, .set = glow}}});
    for (const int frame : {0, 1})
        EXPECT_NEAR(mean_light(render_light(scene, by_paths({{"frames", "2"}, {"fps", "1"}}), frame)).r,
                    (1 + 2 * frame) * square_form_factor(1, 1), 0.005);
}

TEST(PathTracer, ErrorFallsAtLeastAsTheRootOfTheSamples) {
    const auto error = [](const char* samples) {
        const Pixels picture = render_light(paper_under_lamp(), by_paths({{"size", "16x16"}, {"samples", samples}}));
        double squares = 0;
        for (int pixel = 0; pixel < 256; ++pixel)
            squares += std::pow(picture.at(pixel % 16, pixel / 16, 0) - square_form_factor(1, 1), 2);
        return std::sqrt(squares / 256);
    };
    const double coarse = error("4");
    const double medium = error("64");
    EXPECT_GT(coarse, 0.01);
    EXPECT_LT(medium, coarse / 4);
    EXPECT_LT(error("1024"), medium / 4);
}

TEST(PathTracer, EachBounceAddsATermOfTheGeometricSeries) {
    Material wall = lambertian_material(0.5F);
    wall.emissive = glm::vec3(1);
    Mesh room = make_box({20, 20, 20});
    flip_faces(room);
    Scene scene;
    add_object(scene, room, wall);
    EXPECT_NEAR(traced_mean(scene, {{"bounces", "0"}}).r, 1, 1e-5);
    EXPECT_NEAR(traced_mean(scene, {{"bounces", "2"}}).r, 1.75, 0.01);
    EXPECT_NEAR(traced_mean(scene, {{"bounces", "30"}}).r, 2, 0.02);
}

TEST(PathTracer, PunctualLightsAddUpAndCastShadows) {
    Scene scene = square_scene(lambertian_material(1));
    add_sun(scene, {-std::sqrt(3.0), 0, -1}, 2);
    scene.nodes.add({.transform = {.translation = {0, 0, 2}},
                     .light = scene.lights.add({.kind = Light::Kind::point, .color = glm::vec3(12)})});
    EXPECT_NEAR(traced_mean(scene).r, (2 * 0.5 + 12.0 / 4) / std::numbers::pi, 0.002);
    add_object(scene, test_square(), lambertian_material(0), {.translation = {std::sqrt(3.0), 0, 1}});
    EXPECT_NEAR(traced_mean(scene).r, 12.0 / 4 / std::numbers::pi, 0.005);
}

TEST(PathTracer, APanoramaGivesTheIrradianceOfItsCap) {
    const TempFolder folder;
    const double edge = std::numbers::pi / 8; // between two rows
    const std::string cap =
        write_environment(folder, [&](const glm::vec3& from) { return glm::vec3(from.y > std::cos(edge) ? 8 : 0.25); });
    Scene scene;
    add_object(scene, make_plane({2, 2}, {1, 1}), lambertian_material(1));
    EXPECT_NEAR(traced_mean(scene, {{"env", cap}, {"orbit", "0,40,5"}}).r, 0.25 + 7.75 * std::pow(std::sin(edge), 2),
                0.015);
}

TEST(PathTracer, ASlabReflectsByFresnelAndAbsorbsByBeer) {
    Material glass = clear_glass(1);
    glass.attenuation_color = {1, 0.5, 0.25};
    glass.attenuation_distance = 1;
    Scene scene;
    add_object(scene, make_box({2, 2, 2}), glass);
    add_object(scene, test_square(), unlit_material({1, 1, 1, 1}), {.translation = {0, 0, -2}});
    const glm::dvec4 light = traced_mean(scene);
    for (int channel = 0; channel < 3; ++channel) {
        const double passed = std::pow(glass.attenuation_color[channel], 2);
        EXPECT_NEAR(light[channel], 0.96 * 0.96 * passed / (1 - std::pow(0.04 * passed, 2)), 0.01 * passed);
    }
}

TEST(PathTracer, ASlabShiftsARayBySnellsLaw) {
    const double incidence = std::numbers::pi / 4;
    const double refraction = std::asin(std::sin(incidence) / 1.5);
    const double shift = std::sin(incidence - refraction) / std::cos(refraction);
    const auto light_from = [&](double x) {
        Scene scene;
        add_object(scene, make_box({3, 3, 1}), clear_glass(1), {.rotation = angleAxis(incidence, glm::dvec3(0, 1, 0))});
        add_object(scene, test_square(), unlit_material({1, 1, 1, 1}),
                   {.translation = {x, 0, -3}, .scale = glm::dvec3(0.06)});
        return traced_mean(scene, {{"samples", "16"}}).r;
    };
    EXPECT_GT(light_from(-shift), 0.85);
    EXPECT_LT(light_from(-shift + 0.12), 0.02);
}

TEST(PathTracer, AlphaCutsAndBlends) {
    Scene scene;
    Material blended = unlit_material({1, 0, 0, 0.25});
    blended.state.blend = Blend{};
    Material cut = unlit_material({0, 0, 1, 0.4});
    cut.alpha_cutoff = 0.5F;
    add_object(scene, test_square(), cut, {.translation = {0, 0, 1}});
    add_object(scene, test_square(), blended);
    blended.base_color = {0, 1, 0, 0.5};
    add_object(scene, test_square(), blended, {.translation = {0, 0, -1}});
    EXPECT_LT(distance(traced_mean(scene), glm::dvec4(0.25, 0.375, 0, 0.625)), 0.002);
}

TEST(PathTracer, ShowsMapsAndMirroredInstancesAsTheRasteriserDoes) {
    for (const Wrap wrap : {Wrap::repeat, Wrap::clamp, Wrap::mirror, Wrap::border}) {
        Scene scene;
        Image image({2, 2}, {255, 128, 0, 255});
        image.pixels[1] = {0, 200, 40, 255};
        image.pixels[2] = {30, 0, 255, 255};
        Material material = unlit_material({1, 1, 1, 1});
        material.maps[Map::base_color] = {
            .texture = scene.textures.add({.image = scene.images.add(image),
                                           .sampler = {.wrap_u = wrap, .wrap_v = wrap, .border = BorderColor::white}}),
            .transform = {.offset = {-0.7, -0.6}, .rotation = 0.3F, .scale = {2, 2}}};
        add_object(scene, test_square(), material, {.scale = {-1, 1, 1}});
        const Options view{{"size", "48x48"}, {"fov", "20"}, {"samples", "16"}};
        const std::vector<float> traced = to_floats(render_light(scene, by_paths(view)));
        const std::vector<float> drawn = to_floats(render_light(scene, through_narrow_lens(view)));
        for (size_t index = 0; index < drawn.size(); ++index) ASSERT_NEAR(traced[index], drawn[index], 0.04) << index;
    }
}

TEST(PathTracer, BytesDoNotDependOnHowTheWorkIsSplit) {
    const Input input = input_of(paper_under_lamp(), by_paths({{"size", "72x40"}, {"fov", "30"}, {"samples", "40"}}));
    Shot shot = test_renderer().prepare(input);
    // The first frame begins with small submissions, and the second with the size that the first arrived at.
    Frame first = shot.submit();
    Frame second = shot.submit();
    EXPECT_GT(first.wait().counters.dispatches, 1U);
    EXPECT_TRUE(first.picture() == second.picture());
}

TEST(PathTracer, ReportsProgressAndThenClearsIt) {
    std::vector<std::string> lines;
    const ProgressHandler previous = set_progress_handler([&](std::string_view line) { lines.emplace_back(line); });
    traced_mean(paper_under_lamp(), {{"size", "64x64"}});
    set_progress_handler(previous);
    ASSERT_GE(lines.size(), 2U);
    EXPECT_TRUE(contains(lines[lines.size() - 2], "path: 100%, 0 min 0 s left"));
    EXPECT_EQ(lines.back(), "");
}

TEST(PathTracer, SurvivesADeviceThatCutsLongLoopsShort) {
    // Sixteen rays through these take more rounds than lavapipe allows a thread.
    Mesh pile = test_square();
    for (size_t index = 0; index < size_t{3} * 6000; ++index) pile.indices.push_back(uint32_t{pile.indices[index]});
    Scene scene;
    add_object(scene, pile, unlit_material({1, 1, 1, 1}));
    EXPECT_EQ(traced_mean(scene, {{"size", "1x1"}, {"samples", "32"}}), glm::dvec4(1));
}

TEST(PathTracer, FollowsASkinThroughASequence) {
    SKIP_WITHOUT_TEST_DATA();
    Options options{{"size", "48x48"}, {"frames", "3"}, {"fps", "2"}, {"background", "transparent"}, {"samples", "16"}};
    const Path file = *test_data("gltf/RiggedSimple/glTF-Binary/RiggedSimple.glb");
    const Input drawn = load_input(file, options);
    const Input traced = load_input(file, options.add("renderer", "path"));
    const auto alpha_error = [](const Image& a, const Image& b) {
        int most = 0;
        for (size_t at = 0; at < a.pixels.size(); ++at)
            most = std::max(most, std::abs(a.pixels[at].a - b.pixels[at].a));
        return most;
    };
    const Image bent = render_input(traced, 2);
    EXPECT_LT(alpha_error(bent, render_input(drawn, 2)), 100);
    EXPECT_EQ(alpha_error(bent, render_input(drawn, 0)), 255);
}

TEST(PathTracer, RefusesACustomMaterialByName) {
    const Scene scene = square_scene({.shaders = MaterialShaders{.pixel = {.file = "toon.hlsl"}}});
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"--renderer path", "toon.hlsl"}, [&] { traced_mean(scene); }));
}

} // namespace
} // namespace frameproof
