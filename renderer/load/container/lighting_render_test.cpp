#include "renderer/load/container/test_scenes.h"

#include <numbers>

namespace frameproof {
namespace {

double saturated(double value) {
    return std::clamp(value, 0.0, 1.0);
}

struct Lighting : SceneRendering {
    static std::string white_wall() { return quad(R"("type": "blinn_phong")"); }

    /// Holds a lattice of pixels against a formula of the point that each shows.
    static void expect_shading(const Image& image, const std::function<glm::dvec3(glm::dvec3)>& color_at) {
        for (int y = 0; y < side; y += 4)
            for (int x = 0; x < side; x += 4)
                ASSERT_TRUE(is_near(image.at(x, y), encoded(glm::min(color_at(point_at(x, y)), 1.0))))
                    << x << ", " << y;
    }

    /// A light of intensity 0.9 at (0.5, 0.3, 1.2) on a white wall. `share` is given the way from the wall to it.
    void expect_lamp(std::string_view properties, const std::function<double(glm::dvec3)>& share) const {
        const std::string lamp = format_text(R"({{"position": [0.5, 0.3, 1.2], "intensity": 0.9, {}}})", properties);
        expect_shading(render(all_of({white_wall(), lamp})), [&](glm::dvec3 point) {
            const glm::dvec3 to_lamp = glm::dvec3(0.5, 0.3, 1.2) - point;
            return glm::dvec3(0.9 * share(to_lamp) * glm::normalize(to_lamp).z);
        });
    }
};

TEST_F(Lighting, AmbientLightsAddUpAndTintTheSurface) {
    EXPECT_TRUE(is_near(
        centre(all_of({quad(R"("type": "blinn_phong", "color": [1, 0.5, 0.25], "emissive": [0, 0, 0.1])"),
                       R"({"type": "ambient_light", "color": 0.2}, {"type": "ambient_light", "intensity": 0.4})"})),
        encoded(0.6, 0.3, 0.25)));
}

TEST_F(Lighting, ADirectionalLightFollowsTheCosine) {
    const auto lit_from = [&](std::string_view direction) {
        return centre(all_of(
            {white_wall(),
             format_text(R"({{"type": "directional_light", "color": [1, 0.5, 0], "direction": {}}})", direction)}));
    };
    EXPECT_TRUE(is_near(lit_from("[4, 0, -3]"), encoded(0.6, 0.3, 0)));
    EXPECT_TRUE(is_near(lit_from("[4, 0, 3]"), encoded(0, 0, 0)));
}

TEST_F(Lighting, PhysicallyBasedWhiteShowsOneOverPi) {
    const double white = 2 / std::numbers::pi;
    EXPECT_TRUE(is_near(centre(all_of({quad(R"("type": "pbr", "specular": 0)"),
                                       R"({"type": "directional_light", "direction": [0, 0, -1], "intensity": 2})"})),
                        encoded(white, white, white)));
}

TEST_F(Lighting, APointLightFallsOffWithTheSquareOfDistance) {
    expect_lamp(R"("type": "point_light")", [](glm::dvec3 way) { return 1 / glm::dot(way, way); });
}

TEST_F(Lighting, AttenuationHasThreeTermsAndEndsAtItsRange) {
    expect_lamp(R"("type": "point_light", "attenuation": [0.5, 0.3, 0.2], "range": 2.5)", [](glm::dvec3 way) {
        const double d = glm::length(way);
        return saturated(1 - std::pow(d / 2.5, 4)) / (0.5 + 0.3 * d + 0.2 * d * d);
    });
}

TEST_F(Lighting, LinearFalloffRunsFromItsStartToItsRange) {
    expect_lamp(R"("type": "point_light", "falloff": "linear", "falloff_start": 1.5, "range": 2.5)",
                [](glm::dvec3 way) { return saturated(2.5 - glm::length(way)); });
}

TEST_F(Lighting, ASpotLightFadesBetweenItsCones) {
    expect_lamp(R"("type": "spot_light", "target": 0, "inner_angle": 15, "outer_angle": 40)", [](glm::dvec3 way) {
        const double cosine = glm::dot(glm::normalize(way), glm::normalize(glm::dvec3(0.5, 0.3, 1.2)));
        const double outer = std::cos(glm::radians(40.0));
        return std::pow(saturated((cosine - outer) / (std::cos(glm::radians(15.0)) - outer)), 2) / glm::dot(way, way);
    });
}

TEST_F(Lighting, BlinnPhongHighlightsFollowTheHalfVector) {
    const Image image = render(
        all_of({quad(R"("type": "blinn_phong", "color": [0.3, 0, 0.1], "specular": [0, 0.8, 0.4], "shininess": 60)"),
                R"({"type": "directional_light", "direction": [-1, 0, -5]})"}));
    expect_shading(image, [](glm::dvec3 point) {
        const glm::dvec3 to_light = glm::normalize(glm::dvec3(1, 0, 5));
        const glm::dvec3 half = glm::normalize(to_light + glm::normalize(eye - point));
        return glm::dvec3(0.3, 0, 0.1) * to_light.z + glm::dvec3(0, 0.8, 0.4) * std::pow(half.z, 60);
    });
}

TEST_F(Lighting, ANormalMapLeansAsItsColourSays) {
    // The bytes of #80CCE6 are the normal (0, 0.6, 0.8): up the image.
    const std::string material = R"("type": "blinn_phong", "normal_map": {"type": "gradient", "colors": ["#80CCE6"]})";
    const std::string water = format_text(R"({{"type": "water", "size": 8, "segments": 2, "drop_height": 0,
                                              "rotation": [90, 0, 0], "material": {{{}}}}})",
                                          material);
    for (const std::string& surface : {quad(material), water})
        EXPECT_TRUE(is_near(centre(all_of({surface, R"({"type": "directional_light", "direction": [0, -4, -3]})"})),
                            encoded(0.96, 0.96, 0.96)));
}

struct Shadows : Lighting {
    /// A square from x = 1 to 2 at z = 1 hangs before the wall. Ambient light is 0.1.
    [[nodiscard]] Image under(std::string_view light, std::string_view caster = R"("color": 1)") const {
        return render(all_of({white_wall(), unlit(caster, {1.5, 0, 1}, 1), R"({"type": "ambient_light", "color": 0.1})",
                              format_text(R"({{"shadow": true, "shadow_size": 512, {}}})", light)}));
    }
    static void expect_shadow(const Image& image, double from, double to) {
        for (int x = 0; x < 50; ++x) {
            const double place = point_at(x, 32).x;
            if (std::abs(place - from) < 0.1 || std::abs(place - to) < 0.1) continue;
            const bool dark = is_near(image.at(x, 32), encoded(0.1, 0.1, 0.1));
            EXPECT_EQ(dark, place > from && place < to) << place;
        }
    }

    static constexpr std::string_view sun = R"("type": "directional_light", "direction": [-2, 0, -1])";
};

TEST_F(Shadows, OfADirectionalLightFallWhereItsRaysSay) {
    const Image image = under(sun);
    expect_shadow(image, -1, 0);
    const double lit = 0.1 + 1 / std::sqrt(5);
    for (int y = 0; y < side; ++y) EXPECT_TRUE(is_near(image.at(8, y), encoded(lit, lit, lit)));
}

TEST_F(Shadows, StaySharpOnAVastFloor) {
    // Seen from above, a card at a height of 1 shades the floor from x = 0.75 to 1.25.
    const Image image =
        render(R"({"type": "plane", "size": 5000}, {"type": "plane", "size": 0.5, "position": [0, 1, 0]},
                                  {"type": "directional_light", "direction": [1, -1, 0], "shadow": true})",
               {{"orbit", "0,0,5"}});
    for (int x = 0; x < side; ++x)
        if (const double off = std::abs(point_at(x, 32).x - 1); std::abs(off - 0.25) > 0.02) {
            EXPECT_EQ(image.at(x, 32).r == 0, off < 0.25) << x;
        }
}

TEST_F(Shadows, OfASpotLightSpread) {
    expect_shadow(under(R"("type": "spot_light", "position": [3.5, 0, 2], "target": 0, "inner_angle": 40,
                           "attenuation": [1, 0, 0])"),
                  -1.5, 0.5);
}

TEST_F(Shadows, AreNotCastByWhatIsClippedOrOptsOut) {
    expect_shadow(under(sun, R"("casts_shadow": false)"), 9, 9);
    expect_shadow(under(sun, R"("alpha_cutoff": 0.5, "color_map": {"type": "gradient", "colors": ["#FFFFFF00"]})"), 9,
                  9);
}

TEST_F(Lighting, FogIsLinearInTheDistanceFromTheEye) {
    const std::string fog = R"({"type": "fog", "id": "fog", "color": [0.7, 0.6, 0.1], "start": 5.1, "range": 0.5})";
    const std::string wall = unlit(R"("color": [0.1, 0.2, 0.9], "id": "paint")");
    expect_shading(render(all_of({wall, fog})), [](glm::dvec3 point) {
        return glm::mix(glm::dvec3(0.1, 0.2, 0.9), glm::dvec3(0.7, 0.6, 0.1),
                        saturated((glm::distance(eye, point) - 5.1) / 0.5));
    });
    for (const char* off : {"fog.color=0.7,0.6,0.1,0", "paint.fogged=false"})
        EXPECT_TRUE(is_near(render(all_of({wall, fog}), {{"set", off}}).at(0, 0), encoded(0.1, 0.2, 0.9))) << off;
}

TEST_F(Lighting, FullFogMatchesTheBackgroundWhateverTheToneMap) {
    EXPECT_TRUE(is_near(
        centre(all_of({white_wall(), R"({"type": "fog", "color": "#B3B3B3", "range": 1})"}), {{"tonemap", "aces"}}),
        {0xB3, 0xB3, 0xB3, 255}));
}

} // namespace
} // namespace frameproof
