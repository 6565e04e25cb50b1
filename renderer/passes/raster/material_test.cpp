#include "renderer/core/format.h"
// Physically based materials, against the formulas of glTF and its extensions.
#include "renderer/testing/built_scenes.h"
#include "renderer/testing/rendering.h"

#include <glm/gtc/quaternion.hpp>

#include <cmath>
#include <numbers>

namespace frameproof {
namespace {

constexpr double half_turn = std::numbers::pi;

/// The size is odd, so that the centre pixel looks straight down the axis.
Rgba8 shaded(const Scene& scene, const Options& options = {}) {
    return centre_of(
        render_input(input_of(scene, head_on({{"env", "none"}, {"size", "15x15"}, {"msaa", "1"}}).under(options))));
}

Rgba8 grey_of(double value) {
    return encoded(value, value, value);
}

Rgba8 under_head_lamp(const Material& material, float strength = 1) {
    Scene scene = square_scene(material);
    add_sun(scene, {0, 0, -1}, strength);
    return shaded(scene);
}

Rgba8 in_uniform_light(const Material& material, float strength) {
    Scene scene = square_scene(material);
    scene.ambient = glm::vec3(strength);
    return shaded(scene);
}

/// D * V when the normal, the light and the viewer all line up.
double peak_of_lobe(double roughness) {
    return 1 / (4 * half_turn * std::pow(roughness, 4));
}

TEST(Physical, DielectricAndMetalFollowAppendixB) {
    EXPECT_TRUE(is_near(under_head_lamp({.base_color = {0.5, 0.5, 0.5, 1}, .metallic = 0, .roughness = 0.5F}, 2),
                        grey_of(2 * (0.96 * 0.5 / half_turn + 0.04 * peak_of_lobe(0.5)))));
    const double peak = peak_of_lobe(0.6);
    EXPECT_TRUE(is_near(under_head_lamp({.base_color = {1, 0.5, 0.25, 1}, .roughness = 0.6F}),
                        encoded(peak, peak / 2, peak / 4)));
}

TEST(Physical, ObliqueLightFollowsAppendixB) {
    Scene scene = square_scene({.base_color = {0.8, 0.8, 0.8, 1}, .roughness = 0.7F});
    add_sun(scene, {-std::sqrt(3.0), 0, -1}, 5);
    const double a2 = std::pow(0.7, 4);
    const double density = a2 / (half_turn * std::pow(0.75 * (a2 - 1) + 1, 2));
    const double visibility = 0.5 / (0.5 + std::sqrt(0.25 * (1 - a2) + a2));
    const double fresnel = 0.8 + 0.2 * std::pow(1 - std::sqrt(0.75), 5);
    EXPECT_TRUE(is_near(shaded(scene), grey_of(5 * density * visibility * fresnel * 0.5)));
}

TEST(Physical, MapsMultiplyTheirFactors) {
    Scene scene;
    Material material{.emissive = {1, 0, 0}};
    material.maps = {{Map::base_color, add_flat_texture(scene, {102, 102, 102, 255})},
                     {Map::metallic_roughness, add_flat_texture(scene, {0, 153, 255, 255})},
                     {Map::emissive, add_flat_texture(scene, {51, 255, 255, 255})}};
    add_object(scene, test_square(), material);
    add_sun(scene, {0, 0, -1}, 1);
    const double reflected = 0.4 * peak_of_lobe(0.6);
    EXPECT_TRUE(is_near(shaded(scene), encoded(reflected + 0.2, reflected, reflected)));
}

TEST(Physical, OcclusionDimsOnlyTheSurroundingLight) {
    Scene scene;
    Material material{.metallic = 0, .occlusion_strength = 0.5F, .specular = 0};
    material.maps[Map::occlusion] = add_flat_texture(scene, {51, 255, 255, 255});
    add_object(scene, test_square(), material);
    scene.ambient = glm::vec3(0.5F);
    add_sun(scene, {0, 0, -1}, 1);
    EXPECT_TRUE(is_near(shaded(scene), grey_of(0.5 * 0.6 + 1 / half_turn)));
}

TEST(Physical, NormalMapsPointRightAndUpWithOrWithoutTangents) {
    for (const bool tangents : {false, true}) {
        for (const double mirror : {1.0, -1.0}) {
            Scene scene;
            Material material;
            material.maps[Map::normal] = add_flat_texture(scene, {189, 204, 209, 255}); // 0.48, 0.6, 0.64
            Mesh mesh = test_square();
            if (tangents) mesh.vertices.tangents.assign(4, {1, 0, 0, 1});
            add_object(scene, mesh, material, {.scale = {mirror, 1, 1}});
            EXPECT_TRUE(
                is_near(shaded(scene, {{"channel", "normals"}}), {uint8_t(mirror > 0 ? 189 : 66), 204, 209, 255}))
                << "tangents " << tangents << ", mirror " << mirror;
        }
    }
}

TEST(Physical, BackFacesAndFlatFacesAreLitFromTheSideThatIsSeen) {
    for (const bool has_normals : {false, true}) {
        Scene scene;
        Mesh mesh = test_square();
        if (!has_normals) mesh.vertices.normals.clear();
        add_object(scene, mesh, {.state = {.cull = Cull::none}});
        EXPECT_TRUE(is_near(shaded(scene, {{"channel", "normals"}}), {128, 128, 255, 255}));
        EXPECT_TRUE(is_near(shaded(scene, {{"channel", "normals"}, {"orbit", "180,90,5"}}), {128, 128, 0, 255}));
    }
}

TEST(Extensions, IorAndSpecularSetTheReflectance) {
    Material black{.base_color = {0, 0, 0, 1}, .metallic = 0, .roughness = 0, .ior = 3};
    EXPECT_TRUE(is_near(in_uniform_light(black, 1), grey_of(0.25)));
    black.specular = 0.5F;
    black.specular_color = {1, 2, 8};
    EXPECT_TRUE(is_near(in_uniform_light(black, 1), encoded(0.125, 0.25, 0.5)));
}

TEST(Extensions, SpecularGlossinessTakesItsReflectanceAsGiven) {
    const Material material{.shading = Shading::specular_glossiness,
                            .base_color = {0, 0, 1, 1},
                            .roughness = 0,
                            .specular_color = {0.4, 0.2, 0}};
    EXPECT_TRUE(is_near(in_uniform_light(material, 1), encoded(0.4, 0.2, 0.6)));
}

TEST(Extensions, ClearcoatAddsALobeAndDimsWhatIsUnderIt) {
    const Material material{
        .base_color = {0, 0, 0, 1}, .emissive = {0.5, 0, 0}, .clearcoat = 1, .clearcoat_roughness = 0.35F};
    const double coat = 0.04 * peak_of_lobe(0.35);
    EXPECT_TRUE(is_near(under_head_lamp(material), encoded(0.48 + coat, coat, coat)));
}

TEST(Extensions, SheenFollowsTheCharlieDistribution) {
    Scene scene = square_scene(
        {.base_color = {0, 0, 0, 1}, .metallic = 0, .specular = 0, .sheen_color = {1, 0.5, 0}, .sheen_roughness = 1});
    add_sun(scene, {-std::sqrt(3.0), 0, -1}, 10);
    // The extension's Lambda at alpha 1: nothing for the viewer, and this for a light at a cosine of 0.5.
    const double lambda = std::exp(21.5473 / (1 + 3.82987 * std::pow(0.5, 0.19823)) - 1.9776 * 0.5 - 4.32054);
    const double sheen = 10 * (3 * 0.5 / (2 * half_turn)) / (4 * (1 + lambda));
    EXPECT_TRUE(is_near(shaded(scene), encoded(sheen, sheen / 2, 0)));
}

TEST(Extensions, TransmissionShowsWhatIsBehindLessWhatTheVolumeAbsorbs) {
    Material glass{.metallic = 0, .roughness = 0, .transmission = 1};
    const auto seen_through = [&](double scale) {
        Scene scene;
        add_object(scene, test_square(), glass, {.scale = glm::dvec3(scale)});
        add_object(scene, test_square(), unlit_material({0.8, 0.8, 0.4, 1}), {.translation = {0, 0, -1}});
        return shaded(scene);
    };
    EXPECT_TRUE(is_near(seen_through(1), encoded(0.96 * 0.8, 0.96 * 0.8, 0.96 * 0.4)));
    glass.thickness = glass.attenuation_distance = 0.25F;
    glass.attenuation_color = {1, 0.5, 1};
    EXPECT_TRUE(is_near(seen_through(2), encoded(0.96 * 0.8, 0.96 * 0.2, 0.96 * 0.4)));
}

TEST(Extensions, GlassThatReflectsNothingShowsTheBackgroundUnderEveryToneMap) {
    const Scene scene = square_scene({.metallic = 0, .roughness = 0, .specular = 0, .transmission = 1});
    for (const char* tonemap : {"neutral", "aces", "none"})
        for (const uint8_t level : {20, 58, 128, 240})
            EXPECT_TRUE(is_near(shaded(scene, {{"tonemap", tonemap},
                                               {"exposure", "1"},
                                               {"allow-blank", "true"},
                                               {"background", format_text("#{0:02X}{0:02X}{0:02X}", level)}}),
                                {level, level, level, 255}))
                << tonemap;
}

TEST(Extensions, AQuarterWaveFilmCancelsGreenAndAHalfWaveFilmRestoresIt) {
    // A film whose index is the root of its base's is a perfect anti-reflection coating.
    Material material{.base_color = {0, 0, 0, 1},
                      .metallic = 0,
                      .roughness = 0,
                      .ior = 2.25F,
                      .iridescence = 1,
                      .iridescence_ior = 1.5F};
    material.iridescence_thickness = glm::vec2(545 / (4 * 1.5F));
    EXPECT_LT(in_uniform_light(material, 1).g, grey_of(0.01).g);
    material.iridescence_thickness *= 2;
    EXPECT_TRUE(is_near(grey_of(0.148), {107, in_uniform_light(material, 1).g, 107, 255}, 3));
}

TEST(Furnace, WhiteMaterialsVanishInUniformLight) {
    const TempFolder folder;
    const std::string furnace = write_environment(folder, [](const glm::vec3&) { return glm::vec3(0.5F); });
    // One square for each roughness and metalness, each turned to another angle.
    Scene scene;
    for (int row = 0; row < 9; ++row)
        for (int column = 0; column < 6; ++column)
            add_object(scene, test_square(),
                       {.metallic = static_cast<float>(row % 3) / 2, .roughness = static_cast<float>(column) / 5},
                       {{0.5 * column - 1.25, 0.4 * row - 1.6, 0},
                        glm::angleAxis(0.14 * row, glm::dvec3(0, 1, 0)),
                        glm::dvec3(0.19)});
    const Image image = render_input(input_of(scene, head_on({{"env", furnace}, {"size", "128x128"}, {"msaa", "1"}})));
    int covered = 0;
    for (const Rgba8 pixel : image.pixels) {
        if (pixel == Rgba8{0, 0, 0, 255}) continue;
        ++covered;
        ASSERT_TRUE(is_near(pixel, {188, 188, 188, 255}));
    }
    EXPECT_GT(covered, 4000);
}

TEST(Environment, MirrorSkyAndDiffuseLightAgreeOnItsDirections) {
    const TempFolder folder;
    const Options lit{{"env", write_environment(folder, [](const glm::vec3& d) { return 0.5F + 0.4F * d; })}};
    const Scene mirror = square_scene({.roughness = 0});
    EXPECT_TRUE(is_near(shaded(mirror, lit), encoded(0.5, 0.5, 0.9)));
    // Turning it a quarter about +Y brings what was at -X round to +Z.
    EXPECT_TRUE(is_near(shaded(mirror, lit.under({{"env-rotation", "90"}})), encoded(0.1, 0.5, 0.5)));
    EXPECT_TRUE(is_near(shaded(mirror, lit.under({{"env-intensity", "0.5"}})), encoded(0.25, 0.25, 0.45)));
    // A cosine lobe keeps two thirds of a linear gradient.
    EXPECT_TRUE(
        is_near(shaded(square_scene({.metallic = 0, .specular = 0}), lit), encoded(0.5, 0.5, 0.5 + 0.4 * 2 / 3)));
    EXPECT_TRUE(is_near(shaded({}, lit.under({{"skybox", "true"}, {"orbit", "90,120,0"}})),
                        encoded(0.5 - 0.4 * std::sqrt(0.75), 0.7, 0.5)));
}

TEST(Environment, MissingOrBrokenFileIsNamed) {
    const TempFolder folder;
    for (const Path& path : {folder / "absent.hdr", folder.write("broken.hdr", "#?RADIANCE\n")})
        EXPECT_TRUE(fails_with(ExitCode::bad_input, {to_utf8(path.filename())}, [&] {
            shaded(square_scene({}), {{"env", to_utf8(path)}});
        }));
}

} // namespace
} // namespace frameproof
