// The list of passes, and what a frame gives beside an 8-bit picture.
#include "renderer/load/container/test_scenes.h"

namespace frameproof {
namespace {

using Frames = ShaderRendering;

std::vector<std::string> pass_names(const FrameStats& stats) {
    std::vector<std::string> names;
    names.reserve(stats.passes.size());
    for (const GpuSpan& pass : stats.passes) names.push_back(pass.name);
    return names;
}

TEST_F(Frames, AWhiteFurnaceGivesOneAndAnEmitterItsStrength) {
    const std::string furnace = R"({"type": "ambient_light", "color": 1})";
    for (const char* metallic : {"0", "1"}) {
        const std::string white = quad(format_text(R"("type": "pbr", "metallic": {}, "roughness": 0.6)", metallic));
        EXPECT_NEAR(picture(all_of({white, furnace}), 32, {{"tonemap", "aces"}}).at(32, 32, 1), 1, 2e-3) << metallic;
    }
    const std::string lamp =
        quad(R"("type": "pbr", "color": 0, "specular": 0, "emissive": [16, 8, 0.001])", {0, 0, 0}, 1);
    const Pixels light =
        picture(lamp, 32, {{"msaa", "4"}, {"supersample", "2"}, {"env", "none"}, {"background", "#BCBCBC"}});
    EXPECT_EQ(light.at(32, 32, 0), 16);
    EXPECT_FLOAT_EQ(static_cast<float>(light.at(32, 32, 2)), 0.001F);
    EXPECT_NEAR(light.at(0, 0, 0), 0.5029, 1e-4);
}

TEST_F(Frames, AFloatPictureHoldsWhatAShaderWrote) {
    const Pixels written =
        picture(pass("fullscreen", "write", "float4 main() : SV_Target { return float4(-2, 1e6, 0.5, 0); }"), 32);
    EXPECT_EQ(to_floats(make_pixels(PixelFormat::rgba32f, {1, 1}, written.bytes)),
              (std::vector<float>{-2, 1e6, 0.5, 0}));
}

TEST_F(Frames, SixteenBitsAreEncodedWithStraightAlpha) {
    const Pixels deep = picture(unlit(R"("color": [0.5, 0.5, 0.5, 0.25])"), 16, {{"background", "transparent"}});
    EXPECT_NEAR(deep.at(32, 32, 0), 1.055 * std::pow(0.5, 1 / 2.4) - 0.055, 2.0 / 65535);
    EXPECT_NEAR(deep.at(32, 32, 3), 0.25, 1.0 / 65535);
}

TEST_F(Frames, APassReadsTheScenesLightBesideItsPicture) {
    const std::string reinhard = pass("fullscreen", "reinhard", R"(Texture2D scene_hdr, scene;
        float4 main(float4 p : SV_Position) : SV_Target {
            return float4(scene_hdr[p.xy].r / (1 + scene_hdr[p.xy].r), scene[p.xy].gb, 1);
        })");
    for (const char* samples : {"1", "4"})
        EXPECT_TRUE(is_near(centre(all_of({unlit(R"("color": [4, 0.5, 2])"), reinhard}), {{"msaa", samples}}),
                            {204, 188, 255, 255}, 0));
}

TEST_F(Frames, StraightAlphaFromAPassIsNotDivided) {
    const Options transparent{{"background", "transparent"}};
    const std::string write =
        pass("fullscreen", "write", "float4 main() : SV_Target { return float4(64, 64, 64, 128) / 255; }");
    EXPECT_EQ(centre(all_of({unlit(R"("color": 1)"), write}), transparent), (Rgba8{64, 64, 64, 128}));

    // So the scene reaches a pass with straight alpha too, whether it was blended or only multisampled.
    const std::string copy =
        pass("fullscreen", "copy",
             "Texture2D scene; float4 main(float4 p : SV_Position) : SV_Target { return scene[p.xy]; }");
    EXPECT_TRUE(
        is_near(centre(all_of({unlit(R"("color": [0.5, 0.5, 0.5, 0.2])"), copy}), transparent), {188, 188, 188, 51}));
    EXPECT_TRUE(is_near(centre(all_of({unlit(R"("color": 0.5)", {4, 0, 0}), copy}), transparent.under({{"msaa", "4"}})),
                        {188, 188, 188, 128}));
}

TEST_F(Frames, ACustomMaterialHasNoToneMapThroughGlassEither) {
    const std::string wall = custom("float4 pixel_main() : SV_Target { return float4(1, 0.5, 0.02, 1); }");
    const auto through = [&](std::string_view tint, const std::string& behind) {
        const std::string glass =
            format_text(R"("type": "pbr", "transmission": 1, "roughness": 0, "specular": 0, "color": {})", tint);
        return centre(all_of({behind, quad(glass, {0, 0, 1})}), {{"tonemap", "neutral"}, {"exposure", "1"}});
    };
    EXPECT_TRUE(is_near(through("1", wall), encoded(1, 0.5, 0.02)));
    EXPECT_TRUE(is_near(through("0.5", wall), encoded(0.5, 0.25, 0.01)));
    // A built-in material before the wall hides it, and keeps its exposure and the tone map's offset of 0.04.
    EXPECT_TRUE(
        is_near(through("1", all_of({wall, unlit(R"("color": 0.25)", {0, 0, 0.5})})), encoded(0.46, 0.46, 0.46)));
}

TEST_F(Frames, EachPassHasItsOwnNameAndCounters) {
    const std::string_view code = "float4 main() : SV_Target { return 1; }";
    const std::string scene = all_of({unlit(R"("color": 1)", {0, 0, -1}), quad(R"("type": "pbr", "transmission": 1)"),
                                      pass("fullscreen", "a", code, R"("id": "opaque")"), pass("fullscreen", "b", code),
                                      pass("fullscreen", "b", code)});
    Shot shot = test_renderer().prepare(load_input(write_scene(scene), head_on({{"size", "1x1"}})));
    const FrameStats stats = shot.submit({.timestamps = true, .counters = true}).wait();
    ASSERT_EQ(pass_names(stats), (std::vector<std::string>{"backdrop", "opaque", "blended", "resolve", "opaque#2", "b",
                                                           "b#2", "readback"}));
    using enum PassKind; // the first is "clear", which has nothing to do in this frame
    std::vector<PassKind> kinds;
    for (const PassInfo& info : shot.passes()) kinds.push_back(info.kind);
    EXPECT_EQ(kinds, (std::vector{builtin, builtin, builtin, builtin, builtin, user, user, user, readback}));
    // The wall is drawn twice. A full-screen pass is one triangle, and this resolve takes none.
    std::vector<uint64_t> primitives;
    primitives.reserve(stats.pass_counters.size());
    for (const FrameCounters& counters : stats.pass_counters) primitives.push_back(counters.primitives);
    EXPECT_EQ(primitives, (std::vector<uint64_t>{2, 2, 2, 0, 1, 1, 1, 0}));
    EXPECT_EQ(stats.counters.primitives, 9U);
    EXPECT_EQ(stats.counters.draws, 6U);
    EXPECT_EQ(shot.passes().at(5).writes, std::vector<std::string>{"output"});
}

TEST_F(Frames, WhatPersistsIsTheSameAloneAsInItsSequence) {
    const std::string add =
        pass("compute", "add", R"(uint frame; RWStructuredBuffer<uint> sum; RWTexture2D<float> steps;
        [numthreads(1, 1, 1)] void main() { sum[0] += frame; steps[uint2(0, 0)] += 1; })");
    Input input = load_input(write_scene(add, R"("sum": {"type": "buffer", "integers": [100], "persist": true},
        "steps": {"type": "target", "format": "r32f", "size": 1, "persist": true})"),
                             head_on());
    input.settings.outputs = {"sum", "steps"};
    Shot shot = test_renderer().prepare(input);
    for (const int index : {4, 0, 1, 2, 2, 5, 3}) {
        Frame frame = shot.submit({.index = index});
        EXPECT_EQ(values_of<int>(frame.output("sum")), std::vector{100 + index * (index + 1) / 2});
        EXPECT_EQ(values_of<float>(frame.output("steps")), std::vector{static_cast<float>(index + 1)});
    }
}

} // namespace
} // namespace frameproof
