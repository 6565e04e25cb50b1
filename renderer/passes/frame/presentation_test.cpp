// The ground, ambient occlusion, translucent glass and the product studio.
#include "renderer/scene/shapes.h"
#include "renderer/testing/built_scenes.h"
#include "renderer/testing/rendering.h"

#include <cmath>
#include <numbers>

namespace frameproof {
namespace {

/// A black square of side 2, at 1 above the origin. A speck far away puts the ground at height 0.
Scene table_top() {
    Scene scene;
    add_object(scene, make_plane({2, 2}, {1, 1}), lambertian_material(0), {.translation = {0, 1, 0}});
    add_object(scene, make_plane({0.01, 0.01}, {1, 1}), lambertian_material(0), {.translation = {5, 0, 0}});
    return scene;
}

/// Of the ground at the origin, away from the picture's edges.
double shadow_under(const Scene& scene, const Options& options = {}) {
    const Options view{{"ground", "true"}, {"orbit", "0,70,5"}, {"size", "32x32"}};
    const Pixels picture = render_light(scene, through_narrow_lens(view.under(options)));
    double sum = 0;
    for (int pixel = 0; pixel < 256; ++pixel) sum += picture.at(8 + pixel % 16, 8 + pixel / 16, 3);
    return sum / 256;
}

TEST(Ground, ItsShadowIsTheFormFactorOfWhatIsAbove) {
    Scene scene = table_top();
    scene.ambient = glm::vec3(1);
    for (const char* renderer : {"raster", "path"})
        EXPECT_NEAR(shadow_under(scene, {{"renderer", renderer}}), square_form_factor(1, 1), 0.01) << renderer;
}

TEST(Ground, EachLightCountsByItsIrradiance) {
    Scene scene = table_top();
    add_sun(scene, {0, -1, 0}, 1);
    add_sun(scene, {0, -1, -std::sqrt(3.0)}, 6);
    EXPECT_NEAR(shadow_under(scene), 1 / (1 + 6 * 0.5), 0.01);
}

TEST(Ground, LeavesAPlainBackgroundAsGivenWhereNoShadowFalls) {
    const Options from_below{{"ground", "true"}, {"orbit", "0,110,5"}, {"background", "#3A3D42"}};
    Scene scene = table_top();
    scene.ambient = glm::vec3(1);
    EXPECT_EQ(centre_of(render_input(input_of(scene, through_narrow_lens(from_below)))),
              (Rgba8{0x3A, 0x3D, 0x42, 255}));
}

TEST(Occlusion, TakesAwayTheFormFactorOfWhatIsAbove) {
    Scene scene = table_top();
    scene.ambient = glm::vec3(1);
    // So dark that it gets nothing back by bounces.
    add_object(scene, make_plane({4, 4}, {1, 1}), lambertian_material(0.01F));
    const auto light = [&](const Options& options) {
        return 100 * mean_light(render_light(scene, through_narrow_lens({{"orbit", "0,70,5"}}).under(options))).r;
    };
    EXPECT_NEAR(light({}), 1, 0.01);
    EXPECT_NEAR(light({{"occlusion", "true"}}), 1 - square_form_factor(1, 1), 0.03);
    EXPECT_NEAR(light({{"renderer", "path"}}), 1 - square_form_factor(1, 1), 0.01);
}

TEST(TranslucentGlass, AlphaIsWhatTheGlassHoldsBack) {
    const Scene scene =
        square_scene({.base_color = {1, 0.5, 0.5, 1}, .metallic = 0, .roughness = 0, .transmission = 1});
    for (const char* renderer : {"raster", "path"}) {
        Options options = through_narrow_lens({{"renderer", renderer}});
        EXPECT_NEAR(mean_light(render_light(scene, options)).a, 1, 1e-6) << renderer;
        // Over white, it shows its tint.
        const glm::dvec4 glass = mean_light(render_light(scene, options.add("translucent-glass", "true")));
        EXPECT_LT(distance(glass, glm::dvec4(0.48, 0, 0, 0.52)), 0.01) << renderer;
    }
}

TEST(Studio, ProductIsBrighterAndHasMoreContrast) {
    Scene scene;
    add_object(scene, make_sphere(1, {32, 16}), lambertian_material(1));
    const auto left_and_right = [&](const char* env) {
        const Pixels picture = render_light(scene, through_narrow_lens({{"env", env}, {"fov", "15"}}));
        return glm::dvec2(mean_light(picture, 0, 4).r, mean_light(picture, 4, 4).r);
    };
    const glm::dvec2 studio = left_and_right("studio");
    const glm::dvec2 product = left_and_right("product");
    EXPECT_GT(product.x + product.y, 1.2 * (studio.x + studio.y));
    EXPECT_GT(product.x / product.y, 1.05 * studio.x / studio.y);
}

} // namespace
} // namespace frameproof
