// Users' passes that break a rule of gpu/rules.h unless we take care, and that vkd3d would let pass.
#include "renderer/load/container/test_scenes.h"

namespace frameproof {
namespace {

using WindowsRules = ShaderRendering;

TEST_F(WindowsRules, ABufferMayFeedVerticesAndBeReadByTheSameDraw) {
    const auto draw = [&](std::string_view type) {
        return values_of<float>(output("t",
                                       pass("draw", "draw",
                                            format_text(R"({}<float4> corners;
            float4 vertex_main(float4 p : POSITION) : SV_Position {{ return p; }}
            float pixel_main() : SV_Target {{ return corners[1].x; }})",
                                                        type),
                                            R"("vertices": 3, "targets": ["t"], "inputs": {"POSITION": "corners"})"),
                                       R"("t": {"type": "target", "format": "r32f", "size": [1, 1]},
               "corners": {"type": "buffer", "floats": [-1, -1, 0, 1, 5, -1, 0, 1, -1, 5, 0, 1]})"));
    };
    EXPECT_EQ(draw("StructuredBuffer"), std::vector{5.0F});
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"writes 'corners'", "'inputs'"}, [&] { draw("RWStructuredBuffer"); }));
}

// A view in such a format removes a device of Windows, and crashes lavapipe.
TEST_F(WindowsRules, ATypedBufferIsWrittenOnlyInAFormatThatHasUavs) {
    const std::string scene = reader("RWBuffer<float> b;", "(b[0] = 1)");
    for (const char* format : {"rgb32f", "rgba8_srgb"})
        EXPECT_TRUE(refuses_result(scene,
                                   format_text(R"("b": {{"type": "buffer", "bytes": 24, "format": "{}"}})", format),
                                   {"no writable buffers", format}));
}

TEST_F(WindowsRules, ATypedBufferHasAtMost2To27Elements) {
    EXPECT_TRUE(refuses_result(reader("Buffer<float> b;", "b[0]"),
                               R"("b": {"type": "buffer", "bytes": 134217732, "format": "r8"})",
                               {"134217732 elements"}));
}

TEST_F(WindowsRules, AnElementOfAnArrayWithNothingBoundReadsAsZero) {
    const auto both = [&](std::string_view type, std::string_view load, std::string_view component) {
        return result(reader(format_text("{} a[2];", type), format_text("float4(a[0]{0}, a[1]{0}, 0, 0)", load),
                             R"("resources": {"a": ["c"]})"),
                      format_text(R"("c": {{{}}})", component));
    };
    const std::string_view buffer = R"("type": "buffer", "integers": [3])";
    const glm::vec4 three(3, 0, 0, 0);
    EXPECT_EQ(both("Buffer<uint>", "[0]", buffer), three);
    EXPECT_EQ(both("StructuredBuffer<uint>", "[0]", buffer), three);
    EXPECT_EQ(both("ByteAddressBuffer", ".Load(0)", buffer), three);
    EXPECT_EQ(both("Texture2D<int>", ".Load(0)", R"("type": "target", "format": "r32i", "clear": 3)"), three);
    EXPECT_EQ(both("RWTexture2DArray<float>", "[uint3(0, 0, 0)]", R"("type": "target", "format": "r32f", "clear": 3)"),
              three);
    EXPECT_EQ(both("Texture3D<float>", ".Load(0)", R"("type": "target", "shape": "3d", "size": [2, 2], "clear": 3)"),
              three);
    EXPECT_EQ(both("TextureCubeArray<float>", ".SampleLevel(linear_clamp, float4(1, 0, 0, 0), 0)",
                   R"("type": "target", "shape": "cube", "size": [2, 2], "clear": 3)"),
              three);
}

TEST_F(WindowsRules, AStaticSamplerThatDoesNotCompareHasNoComparison) {
    const std::string scene = pass("compute", "sample", R"x(
        Texture2D<float> map : register(t0); SamplerState fixed : register(s0); RWStructuredBuffer<float4> result : register(u0);
        [RootSignature("DescriptorTable(SRV(t0), UAV(u0)), StaticSampler(s0)")]
        [numthreads(1, 1, 1)] void main() { result[0] = map.SampleLevel(fixed, 0.5, 0); })x",
                                   R"("threads": 1)");
    EXPECT_EQ(result(scene, R"("map": {"type": "target", "clear": 0.25})"), glm::vec4(0.25));
}

// finished_frame() fails on what the debug layer says.
TEST_F(WindowsRules, AMipMayBeWrittenAgainWhileAnotherIsInAnotherState) {
    Input input = load_input(source_path("renderer/testing/cases/shaders/barrier/barrier.json"), {{"size", "8x8"}});
    input.settings.outputs = {"c"};
    EXPECT_EQ(values_of<glm::vec4>(finished_frame(input, 0).output("c")).at(0), glm::vec4(1));
}

TEST_F(WindowsRules, AFullScreenShaderInDxilGetsAVertexShaderInDxil) {
    SKIP_WITHOUT_DXIL();
    SKIP_WITHOUT_SHADER_MODEL_6();
    as_dxil = true;
    const auto texel = [&](std::string_view inputs, std::string_view value) {
        const std::string code = format_text("float4 main({}) : SV_Target {{ return {}; }}", inputs, value);
        return values_of<glm::vec4>(output("t", pass("fullscreen", "effect", code, R"("targets": ["t"])"),
                                           R"("t": {"type": "target", "format": "rgba32f", "size": [4, 2]})"))
            .at(7);
    };
    EXPECT_EQ(texel("", "1"), glm::vec4(1));
    EXPECT_EQ(texel("float4 p : SV_Position", "p"), glm::vec4(3.5, 1.5, 0, 1));
    EXPECT_TRUE(
        is_close(texel("float4 p : SV_Position, float2 uv : TEXCOORD", "float4(uv, p.xy)"), {0.875, 0.75, 3.5, 1.5}));
    EXPECT_TRUE(
        is_close(texel("float2 uv : MyOwnName7, float4 p : SV_Position", "float4(uv, p.xy)"), {0.875, 0.75, 3.5, 1.5}));
    EXPECT_TRUE(is_close(texel("float4 uv : UV", "uv"), {0.875, 0.75, 0, 1}));
    EXPECT_TRUE(is_close(texel("float u : U", "u"), glm::vec4(0.875)));
}

} // namespace
} // namespace frameproof
