// A user's .hlsl file as the whole input.
#include "renderer/d3d/hlsl_compiler.h"
#include "renderer/load/load.h"
#include "renderer/testing/rendering.h"

namespace frameproof {
namespace {

class UserShader : public testing::Test {
protected:
    Image render_hlsl(std::string_view source, const Options& options = {}, int frame = 0) {
        return render_input(load_input(folder.write("effect.hlsl", source), Options{{"size", "8x4"}}.under(options)),
                            frame);
    }
    testing::AssertionResult is_refused(std::string_view source, std::initializer_list<std::string_view> parts,
                                        const Options& options = {}) {
        return fails_with(ExitCode::bad_input, parts, [&] { render_hlsl(source, options); });
    }

    TempFolder folder;
};

TEST_F(UserShader, OutputIsWrittenAsItIs) {
    EXPECT_EQ(render_hlsl("float4 main() : SV_Target { return float4(0.2, 0.4, 2, 0.6); }").at(3, 2),
              (Rgba8{51, 102, 255, 153}));
}

TEST_F(UserShader, SupersamplingAveragesLightAndWeighsItByAlpha) {
    const Options twice{{"supersample", "2"}};
    EXPECT_EQ(render_hlsl("float3 main(float4 p : SV_Position) : SV_Target { return uint(p.x) & 1; }", twice).at(3, 2),
              (Rgba8{188, 188, 188, 255}));
    EXPECT_TRUE(is_near(
        render_hlsl("float4 main(float4 p : SV_Position) : SV_Target { return uint(p.x) & 1; }", twice).at(3, 2),
        {255, 255, 255, 128}));
}

TEST_F(UserShader, MissingAlphaAndDiscardedPixelsShowTheBackground) {
    const Image image = render_hlsl("float3 main(float4 p : SV_Position) : SV_Target { clip(p.x - 4); return 1; }",
                                    {{"background", "#102030"}});
    EXPECT_EQ(image.at(0, 0), (Rgba8{16, 32, 48, 255}));
    EXPECT_EQ(image.at(7, 0), (Rgba8{255, 255, 255, 255}));
}

TEST_F(UserShader, TimeFrameAndResolutionAreOnOffer) {
    const Image image = render_hlsl(R"(
        cbuffer Mine { uint frame; float2 resolution; float time; }
        float4 main() : SV_Target { return float4(time * 10, frame, resolution.x + resolution.y, 255) / 255; })",
                                    {{"time", "2"}, {"frames", "9"}, {"fps", "10"}}, 5);
    EXPECT_EQ(image.at(0, 0), (Rgba8{25, 5, 12, 255}));
}

TEST_F(UserShader, TextureCoordinatesComeInAnyOrder) {
    for (const std::string inputs : {"float2 uv : TEXCOORD", "float4 p : SV_Position, float2 uv : TEXCOORD0",
                                     "float2 uv : UV, float4 p : SV_Position"})
        EXPECT_EQ(render_hlsl("float4 main(" + inputs + ") : SV_Target { return float4(uv, 0, 1); }").at(2, 3),
                  (Rgba8{80, 223, 0, 255}))
            << inputs;
}

TEST_F(UserShader, IncludesAndDefinesReachIt) {
    folder.write(
        "lib/red.hlsli",
        "\xEF\xBB\xBF#ifndef RED\r\n#define RED\r\n#include \"one.hlsli\"\r\nstatic const float red = one;\r\n#endif");
    folder.write("lib/one.hlsli", "static const float one = 1;");
    folder.write("elsewhere/blue.hlsli", "#define BLUE 0.4");
    const Image image =
        render_hlsl("\xEF\xBB\xBF#include \"lib/red.hlsli\"\r\n#include \"lib/red.hlsli\"\r\n#include <blue.hlsli>\r\n"
                    "float4 main() : SV_Target { return float4(red, GREEN, BLUE, OPAQUE); }",
                    {{"define", "GREEN=0.2"}, {"define", "OPAQUE"}, {"include", folder.argument("elsewhere")}});
    EXPECT_EQ(image.at(0, 0), (Rgba8{255, 51, 102, 255}));
}

TEST_F(UserShader, ErrorsShowTheUsersFileAndLine) {
    EXPECT_TRUE(is_refused("float4 main() : SV_Target {\n\n return missing; }", {"effect.hlsl", "3", "missing"}));
    folder.write("broken.hlsli", "\n\n\n\n\n\nfloat f() { return absent; }");
    EXPECT_TRUE(is_refused("#include \"broken.hlsli\"\nfloat4 main() : SV_Target { return f(); }",
                           {"broken.hlsli", "7", "absent"}));
    EXPECT_TRUE(is_refused("float4 other() : SV_Target { return 1; }", {"effect.hlsl", "'main'"}));
    EXPECT_TRUE(is_refused(std::string("f\0\0\1", 4), {"effect.hlsl", "text"}));
}

TEST_F(UserShader, LinesAreRightAfterCommentsMacrosAndIncludes) {
    folder.write("long.hlsli", "\n\n\n\nstatic float unused;");
    const std::string source = "/* two\nlines */\n#define A \\\n 1\n#if 0\nskipped\n#endif\n#include \"long.hlsli\"\n\n"
                               "float4 main() : SV_Target {\n return missing; }";
    EXPECT_TRUE(is_refused(source, {"effect.hlsl:11", "missing"}) || is_refused(source, {"effect.hlsl(11", "missing"}));
}

TEST_F(UserShader, BadIncludesAreRefused) {
    EXPECT_TRUE(is_refused("#include \"absent.hlsli\"\nfloat4 main() : SV_Target { return 1; }",
                           {"effect.hlsl", "absent.hlsli"}));
    folder.write("loop.hlsli", "#include \"loop.hlsli\"\n#include \"loop.hlsli\"");
    EXPECT_TRUE(
        is_refused("#include \"loop.hlsli\"\nfloat4 main() : SV_Target { return 1; }", {"loop.hlsli:1", "#include"}));
    const TempFolder outside;
    EXPECT_TRUE(is_refused("#include \"" + outside.write("secret.hlsli", "\n").generic_string() +
                               "\"\nfloat4 main() : SV_Target { return 1; }",
                           {"secret.hlsli", "outside"}, {{"confine", to_utf8(folder.path())}}));
}

TEST_F(UserShader, MembersOfStructsAreAutomaticToo) {
    EXPECT_EQ(render_hlsl("struct G { float2 resolution; float time; }; cbuffer C { G g; }; float3 main() : SV_Target "
                          "{ return float3(g.resolution, g.time) / 255; }",
                          {{"time", "9"}})
                  .at(0, 0),
              (Rgba8{8, 4, 9, 255}));
    EXPECT_TRUE(
        is_refused("struct G { float gain; }; G g; float4 main() : SV_Target { return g.gain; }", {"'g.gain'"}));
}

TEST_F(UserShader, WhatItReadsMustHaveAValue) {
    EXPECT_TRUE(is_refused("float tme; float4 main() : SV_Target { return tme; }", {"'tme'", "did you mean 'time'"}));
    EXPECT_TRUE(is_refused("Texture2D wood; float4 main() : SV_Target { return wood.Load(0); }",
                           {"'wood'", "nothing is bound"}));
    EXPECT_EQ(render_hlsl("float level = 0.2; float4 main() : SV_Target { return level; }").at(0, 0),
              (Rgba8{51, 51, 51, 51}));
}

TEST_F(UserShader, PrecompiledBytecodeIsAccepted) {
    const std::string bytecode =
        d3d::compile_hlsl({"float4 main() : SV_Target { return 0.4; }", "a", "main", "ps_5_0"}).bytecode;
    EXPECT_EQ(render_hlsl(bytecode).at(0, 0), (Rgba8{102, 102, 102, 102}));
    EXPECT_TRUE(is_refused(bytecode.substr(0, bytecode.size() - 8), {"effect.hlsl", "damaged"}));
}

} // namespace
} // namespace frameproof
