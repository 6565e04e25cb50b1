#include "renderer/load/container/test_scenes.h"

#include "renderer/image/color.h"

namespace frameproof {
namespace {

using Pipeline = SceneRendering;

constexpr Rgba8 pure_black{0, 0, 0, 255};
constexpr Rgba8 pure_red{255, 0, 0, 255};
constexpr Rgba8 pure_green{0, 255, 0, 255};

constexpr glm::dvec4 source_color{0.5, 0.2, 0.4, 0.3};
constexpr glm::dvec4 destination_color{0.15, 0.45, 0.25, 0.8};
constexpr glm::dvec4 constant_color{0.6, 0.1, 0.35, 0.45};
constexpr std::string_view destination_material =
    R"("color": [0.15, 0.45, 0.25, 0.8], "layer": -1,
       "blend": {"source": "one", "destination": "zero", "alpha_destination": "zero"})";

struct BlendCase {
    std::string_view source;
    std::string_view destination;
    std::string_view op;
    glm::dvec4 expected;
};

struct Blending : SceneRendering {
    /// Draws each case as a small square over the destination colour. Alpha shows only over a transparent background.
    void expect_results(const std::vector<BlendCase>& cases) const {
        std::vector<std::string> objects{unlit(destination_material)};
        const auto column_of = [&](const BlendCase& one) { return 4 + 4 * static_cast<int>(&one - cases.data()); };
        for (const BlendCase& one : cases)
            objects.push_back(
                unlit(format_text(R"("color": [0.5, 0.2, 0.4, 0.3], "blend_constant": [0.6, 0.1, 0.35, 0.45],
                "blend": {{"source": "{0}", "destination": "{1}", "op": "{2}",
                           "alpha_source": "{0}", "alpha_destination": "{1}", "alpha_op": "{2}"}})",
                                  one.source, one.destination, one.op),
                      point_at(column_of(one), 32) + glm::dvec3(0, 0, 0.001), 0.15));
        const Image colors = render(all_of(objects));
        const Image alphas = render(all_of(objects), {{"background", "transparent"}});
        for (const BlendCase& one : cases) {
            SCOPED_TRACE(format_text("{} {} {}", one.source, one.op, one.destination));
            const glm::dvec4 expected = glm::clamp(one.expected, 0.0, 1.0);
            EXPECT_TRUE(is_near(colors.at(column_of(one), 32), encoded(expected), 2));
            EXPECT_NEAR(alphas.at(column_of(one), 32).a, 255 * expected.a, 2);
        }
    }
};

TEST_F(Blending, EachFactorOnEachSide) {
    const glm::dvec4 s = source_color;
    const glm::dvec4 d = destination_color;
    const glm::dvec4 one(1);
    const std::vector<std::pair<std::string_view, glm::dvec4>> factors{
        {"zero", 0.0 * one},
        {"one", one},
        {"src_color", s},
        {"inv_src_color", one - s},
        {"src_alpha", s.a * one},
        {"inv_src_alpha", one - s.a},
        {"dest_alpha", d.a * one},
        {"inv_dest_alpha", one - d.a},
        {"dest_color", d},
        {"inv_dest_color", one - d},
        {"src_alpha_saturate", {glm::dvec3(std::min(s.a, 1 - d.a)), 1}},
        {"constant", constant_color},
        {"inv_constant", one - constant_color}};
    std::vector<BlendCase> cases;
    for (size_t i = 0; i < factors.size(); ++i) {
        const auto& [source, source_factor] = factors[i];
        const auto& [destination, destination_factor] = factors[(i + 3) % factors.size()];
        cases.push_back({source, destination, "add", s * source_factor + d * destination_factor});
    }
    expect_results(cases);
}

TEST_F(Blending, EachOperation) {
    const glm::dvec4 s = source_color;
    const glm::dvec4 d = destination_color;
    expect_results({{"one", "src_alpha", "subtract", s - d * s.a},
                    {"src_alpha", "one", "reverse_subtract", d - s * s.a},
                    {"zero", "zero", "min", glm::min(s, d)},
                    {"zero", "zero", "max", glm::max(s, d)}});
}

TEST_F(Blending, EachPreset) {
    const glm::dvec3 s = source_color;
    const glm::dvec3 d = destination_color;
    for (const auto& [name, expected] : {std::pair{"none", s},
                                         {"over", 0.3 * s + 0.7 * d},
                                         {"premultiplied", s + 0.7 * d},
                                         {"additive", 0.3 * s + d},
                                         {"multiply", s * d}}) {
        const std::string top = unlit(format_text(R"("color": [0.5, 0.2, 0.4, 0.3], "blend": "{}")", name), {0, 0, 1});
        EXPECT_TRUE(is_near(centre(all_of({unlit(destination_material), top})), encoded(expected), 2)) << name;
    }
}

TEST_F(Blending, EachFactorOfASecondOutput) {
    write("two.hlsl", R"(float4x4 world_view_projection;
        float4 vertex_main(float3 p : POSITION) : SV_Position { return mul(world_view_projection, float4(p, 1)); }
        void pixel_main(out float4 first : SV_Target0, out float4 second : SV_Target1) {
            first = float4(0.5, 0.2, 0.4, 0.3);
            second = float4(0.6, 0.1, 0.35, 0.25);
        })");
    const auto blended = [&](std::string_view source, std::string_view destination) {
        return centre(all_of({unlit(destination_material), quad(format_text(R"("type": "custom", "shader": "two.hlsl",
                                  "blend": {{"source": "{}", "destination": "{}"}})",
                                                                            source, destination),
                                                                {0, 0, 1})}));
    };
    const glm::dvec3 s = source_color;
    const glm::dvec3 d = destination_color;
    const glm::dvec3 second = constant_color;
    EXPECT_TRUE(is_near(blended("src1_color", "inv_src1_color"), encoded(s * second + d * (1.0 - second)), 2));
    EXPECT_TRUE(is_near(blended("src1_alpha", "inv_src1_alpha"), encoded(s * 0.25 + d * 0.75), 2));
}

TEST_F(Pipeline, TheWriteMaskKeepsTheOtherChannels) {
    const auto masked = [&](std::string_view mask) {
        return centre(unlit(format_text(R"("color": "#A0B0C0", "write_mask": "{}")", mask)),
                      {{"background", "#102030"}});
    };
    EXPECT_TRUE(is_near(masked("ba"), {0x10, 0x20, 0xC0, 255}));
    EXPECT_TRUE(is_near(masked("r"), {0xA0, 0x20, 0x30, 255}));
    EXPECT_TRUE(is_near(masked("g"), {0x10, 0xB0, 0x30, 255}));
    EXPECT_TRUE(is_near(masked("none"), {0x10, 0x20, 0x30, 255}));
    EXPECT_EQ(centre(unlit(R"("write_mask": "rgb")"), {{"background", "transparent"}}).a, 0);
}

TEST_F(Pipeline, TheAlphaTestDiscardsColourAndDepth) {
    const auto tested = [&](double alpha) {
        return centre(all_of({unlit(format_text(R"("color": "#FF0000", "alpha": {}, "alpha_cutoff": 0.1)", alpha)),
                              unlit(R"("color": "#00FF00", "layer": 1)", {0, 0, -1})}));
    };
    EXPECT_EQ(tested(0.09), pure_green);
    EXPECT_EQ(tested(0.11), pure_red);

    const Image holes = render(unlit(R"("alpha_cutoff": 0.1,
        "color_map": {"type": "checker", "cells": 2, "colors": ["#FF0000", "#00FF0010"]})"));
    EXPECT_EQ(holes.at(16, 16), pure_red);
    EXPECT_EQ(holes.at(48, 16), pure_black);
}

TEST_F(Pipeline, CullsByWinding) {
    const auto shows = [&](std::string_view cull, const char* orbit) {
        return centre(unlit(format_text(R"("cull": "{}")", cull)), {{"orbit", orbit}}) != pure_black;
    };
    EXPECT_TRUE(shows("back", "0,90,5") && !shows("back", "180,90,5"));
    EXPECT_TRUE(!shows("front", "0,90,5") && shows("front", "180,90,5"));
    EXPECT_TRUE(shows("none", "0,90,5") && shows("none", "180,90,5"));
}

TEST_F(Pipeline, AWireframeDrawsOnlyEdges) {
    const Image image = render(unlit(R"("color": "#FF0000", "fill": "wireframe")", {0, 0, 0}, 2 * point_at(52, 32).x));
    for (int x = 0; x < side; ++x)
        EXPECT_EQ(image.at(x, 20), x == 12 || x == 20 || x == 52 ? pure_red : pure_black) << x;
}

TEST_F(Pipeline, AMultisampledLineIsOnePixelWide) {
    // The right edge lies between two columns. Each is half covered by a line of 1 pixel, and more by one of 1.4.
    const double width = point_at(52, 32).x + point_at(53, 32).x;
    const Image image = render(unlit(R"("color": "#FF0000", "fill": "wireframe")", {0, 0, 0}, width), {{"msaa", "4"}});
    double coverage = 0;
    for (int x = 48; x < 58; ++x) coverage += from_srgb8(image.at(x, 32).r);
    EXPECT_NEAR(coverage, 1, 0.02);
}

/// Whether each comparison passes for a value that is below, equal to and above the stored one.
constexpr std::pair<std::string_view, std::array<bool, 3>> comparisons[] = {
    {"never", {false, false, false}},       {"less", {true, false, false}},    {"equal", {false, true, false}},
    {"less_equal", {true, true, false}},    {"greater", {false, false, true}}, {"not_equal", {true, false, true}},
    {"greater_equal", {false, true, true}}, {"always", {true, true, true}}};

TEST_F(Pipeline, EachDepthComparison) {
    for (const auto& [name, passes] : comparisons)
        for (int relation = 0; relation < 3; ++relation) {
            const std::string tested = format_text(R"("color": "#00FF00", "layer": 1, "depth_compare": "{}")", name);
            EXPECT_EQ(centre(all_of({unlit(R"("color": "#FF0000")"), unlit(tested, {0, 0, 1 - relation})})),
                      passes.at(relation) ? pure_green : pure_red)
                << name << " " << relation;
        }
}

TEST_F(Pipeline, WithoutDepthWritesALaterDrawShowsThrough) {
    const std::string behind = unlit(R"("color": "#00FF00", "layer": 1)", {0, 0, -1});
    EXPECT_EQ(centre(all_of({unlit(R"("color": "#FF0000")"), behind})), pure_red);
    EXPECT_EQ(centre(all_of({unlit(R"("color": "#FF0000", "depth_write": false)"), behind})), pure_green);
}

struct Stencilling : SceneRendering {
    static std::string marker(int layer, std::string_view stencil, std::string_view more = "") {
        return unlit(format_text(R"("write_mask": "none", "depth_write": false, "layer": {}, "stencil": {{{}}}{})",
                                 layer, stencil, more));
    }
    /// Whether a draw with that stencil test shows, after `objects` over a buffer that holds `start`.
    [[nodiscard]] bool passes(int start, std::vector<std::string> objects, std::string_view test) const {
        objects.push_back(marker(0, format_text(R"("pass": "replace", "reference": {})", start)));
        objects.push_back(unlit(format_text(R"("layer": 9, "stencil": {{{}}})", test)));
        return centre(all_of(objects)) != pure_black;
    }
    [[nodiscard]] bool leaves(int start, const std::string& object, int expected) const {
        return passes(start, {object}, format_text(R"("compare": "equal", "reference": {})", expected));
    }
};

TEST_F(Stencilling, EachComparison) {
    for (const auto& [name, expected] : comparisons)
        for (int relation = 0; relation < 3; ++relation)
            EXPECT_EQ(passes(5, {}, format_text(R"("compare": "{}", "reference": {})", name, 4 + relation)),
                      expected.at(relation))
                << name << " " << relation;
}

TEST_F(Stencilling, EachOperation) {
    for (const auto& [name, start, expected] : {std::tuple{"keep", 5, 5},
                                                {"zero", 5, 0},
                                                {"replace", 5, 9},
                                                {"invert", 5, 250},
                                                {"increment_clamp", 5, 6},
                                                {"increment_clamp", 255, 255},
                                                {"increment", 255, 0},
                                                {"decrement_clamp", 5, 4},
                                                {"decrement_clamp", 0, 0},
                                                {"decrement", 0, 255}})
        EXPECT_TRUE(leaves(start, marker(1, format_text(R"("pass": "{}", "reference": 9)", name)), expected)) << name;
}

TEST_F(Stencilling, FailuresMasksAndBackFacesHaveTheirOwnOperations) {
    const std::string operations = R"("pass": "zero", "fail": "increment", "depth_fail": "decrement")";
    EXPECT_TRUE(leaves(5, marker(1, operations + R"(, "compare": "never")"), 6));
    EXPECT_TRUE(leaves(5, marker(1, operations, R"(, "depth_compare": "never")"), 4));
    EXPECT_TRUE(leaves(0xF0, marker(1, R"("pass": "invert", "write_mask": 60)"), 0xCC));
    EXPECT_TRUE(passes(0xF5, {}, R"("compare": "equal", "reference": 5, "read_mask": 15)"));
    EXPECT_TRUE(leaves(5, R"({"type": "plane", "rotation": [-90, 0, 0], "material": {"type": "unlit", "cull": "none",
        "layer": 1, "write_mask": "none", "depth_write": false, "stencil": {"pass": "zero", "back": {"pass": "increment"}}}})",
                       6));
}

TEST_F(Pipeline, DrawsOpaqueThenAlphaTestedThenBlendedFromBackToFront) {
    // With the depth test off, only the order decides. The file lists them in the opposite one.
    const auto layer = [](std::string_view properties, double z) {
        return unlit(format_text(R"("depth_compare": "always", {})", properties), {0, 0, z});
    };
    const Rgba8 pixel =
        centre(all_of({layer(R"("color": [1, 0, 0, 0.5])", -1), layer(R"("color": [0, 0, 1, 0.5])", -2),
                       layer(R"("color": [0, 1, 0], "alpha_cutoff": 0.5)", 0), layer(R"("color": 1)", 1)}));
    EXPECT_TRUE(is_near(pixel, encoded(0.5, 0.25, 0.25)));
}

} // namespace
} // namespace frameproof
