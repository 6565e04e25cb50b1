#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/core/timings.h"
#include "renderer/jobs/session.h"
#include "renderer/jobs/test_compilers.h"

namespace frameproof {
namespace {

struct ShaderDebugging : WithEachCompiler {
    /// The findings and the advice of a frame, without the folder. The shader, s.hlsl, starts on line 2.
    std::string draw(std::string_view shader, std::string_view scene = "", std::string_view components = "",
                     const FrameUse& use = {}) {
        Path file = write("s.hlsl", format_text("#include <frameproof/debug.hlsli>\n{}", shader));
        if (!scene.empty())
            file = write("s.json",
                         format_text(R"({{"version": 1, "scene": [{}], "components": {{{}}}}})", scene, components));
        Session session;
        Drawing& drawing = session.prepare(session.load(file, head_on(options)));
        const DiagnosticLog log({}, DiagnosticLog::Mode::silent);
        picture = to_image(drawing.draw(0, use).pixels());
        code = exit_code_of(log.entries());
        std::vector<std::string> lines;
        for (const Diagnostic& entry : log.entries()) lines.push_back(format_text("{}: {}", entry.place, entry.cause));
        return replace_all(join(lines, "\n"), to_utf8(path() / ""), "");
    }

    Image picture;
    ExitCode code = ExitCode::ok;
};

TEST_P(ShaderDebugging, APlainShaderGivesItsFirstPixelAndTheCountAndNoOtherPicture) {
    const std::string_view shader = R"(float4 main(float2 uv : TEXCOORD) : SV_Target {
        ASSERT(uv.x < 0.5 || uv.y < 0.25);
        ASSERT(uv < 1);
        if (all(uint2(uv * 64) == uint2(3, 5))) PRINT(uint2(uv * 128 + 0.5));
        return float4(uv, 0, 1); })";
    EXPECT_EQ(draw(shader),
              "s.hlsl:3: ASSERT(uv.x < 0.5 || uv.y < 0.25) failed 1536 times, first in the pass 's', pixel (32, 16)\n"
              "s.hlsl:5: PRINT(uint2(uv * 128 + 0.5)) in the pass 's', pixel (3, 5): (7, 11)");
    EXPECT_EQ(code, ExitCode::check_failed);
    const Image checked = picture;
    EXPECT_EQ(draw(shader, "", "", {.runs_assertions = false}), "");
    EXPECT_EQ(picture, checked);
}

TEST_P(ShaderDebugging, AShaderThatIsNotFullScreenIsRefusedAsWhatItIs) {
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"is a compute shader"}, [&] {
        draw("RWBuffer<uint> to; [numthreads(1, 1, 1)] void main(uint i : SV_DispatchThreadID) { to[i] = 1; }");
    }));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"only SV_Position and one pair"},
                           [&] { draw("float4 main(float3 n : NORMAL) : SV_Target { return n.xyzz; }"); }));
}

TEST_P(ShaderDebugging, AnInitialiserIsKeptOrRefusedAndNeverReplacedByTheCamera) {
    const std::string_view shader = "cbuffer C { float near = 0.2; }; float4 main() : SV_Target { return near; }";
    if (GetParam() == "Dxc") {
        EXPECT_TRUE(fails_with(ExitCode::bad_input, {"DXC ignores its initialiser"}, [&] { draw(shader); }));
    } else {
        draw(shader);
        EXPECT_EQ(picture.at(0, 0).r, 51);
    }
}

TEST_P(ShaderDebugging, AnExpectationInAPassIsAnAssertion) {
    EXPECT_EQ(draw(R"(#include <frameproof/test.hlsli>
        TEST(NotRunHere) { NOTE(1); EXPECT(false); }
        float4 main(float4 p : SV_Position) : SV_Target {
            EXPECT(p.x < 63);
            EXPECT_EQ(uint(p.y) / 62, 0u);
            EXPECT_NEAR(uint(p.x), 32u, 31);
            return p / 64; })"),
              "s.hlsl:5: EXPECT(p.x < 63) failed 64 times, first in the pass 's', pixel (63, 0)\n"
              "s.hlsl:6: EXPECT_EQ(uint(p.y) / 62, 0u) failed 128 times, first in the pass 's', pixel (0, 62)\n"
              "s.hlsl:7: EXPECT_NEAR(uint(p.x), 32u, 31) failed 64 times, first in the pass 's', pixel (0, 0)");
}

TEST_P(ShaderDebugging, AComputeShaderKeepsItsRootSignatureRegistersAndMacros) {
    write("check.hlsli", "void Check(float x) {\n ASSERT(x < LIMIT);\n}");
    options.add("define", "LIMIT=1").add("define", "value=v");
    const std::string text = draw(R"hlsl(#include "check.hlsli"
        RWStructuredBuffer<float> data : register(u0); Texture2D map : register(t0); SamplerState own : register(s0);
        uint iteration;
        [RootSignature("CBV(b0), UAV(u0), DescriptorTable(SRV(t0)), "
                       "StaticSampler(s0, addressU = TEXTURE_ADDRESS_BORDER, borderColor = STATIC_BORDER_COLOR_OPAQUE_WHITE)")]
        [numthreads(8, 2, 1)] void main(uint3 group : SV_GroupID, uint lane : SV_GroupIndex) {
            float value = map.SampleLevel(own, float2(9, 0.5), 0).x;
            if (group.x == 0 && lane == 0) data[0] = value;
            if (group.x == 70 && lane == 11 && iteration == 2) Check(asfloat(0x7FC00000u + lane));
            if (group.x == 0 && lane == 0 && iteration == 0) for (int n = 0; n < 2; ++n) PRINT(value + n);
            PRINT(float2x3(1, 2, 3, 4, 5, lane));
        })hlsl",
                                  R"({"id": "fill", "type": "compute_pass", "shader": "s.hlsl", "groups": [100, 1, 1],
                                      "repeat": 3, "resources": {"u0": "data"}})",
                                  R"("data": {"type": "buffer", "bytes": 4}, "map": {"type": "target"})");
    EXPECT_TRUE(contains(text,
                         "check.hlsli:2: ASSERT(x < LIMIT) failed in the pass 'fill', iteration 2, thread (563, 1, 0)\n"
                         "s.hlsl:11: PRINT(value + n):\n"
                         "    in the pass 'fill', iteration 0, thread (0, 0, 0): 1\n"
                         "    in the pass 'fill', iteration 0, thread (0, 0, 0): 2\n"
                         "s.hlsl:12: PRINT(float2x3(1, 2, 3, 4, 5, lane)) ran 4800 times:\n"
                         "    in the pass 'fill', iteration 0, thread (0, 0, 0): ((1, 2, 3), (4, 5, 0))\n"));
    EXPECT_TRUE(text.ends_with("iteration 0, thread (15, 0, 0): ((1, 2, 3), (4, 5, 7))")) << text;
}

TEST_P(ShaderDebugging, AMaterialChecksItsVerticesAndThePixelsThatItDiscards) {
    const std::string text =
        draw(R"(struct Varying { float4 position : SV_Position; float2 uv : TEXCOORD; };
        Varying vertex_main(float3 position : POSITION, uint id : SV_VertexID) {
            ASSERT(id != 2);
            Varying made = {float4(sign(position.xz), 0.5, 1), position.xy};
            return made;
        }
        float4 pixel_main(Varying from, bool is_front : SV_IsFrontFace) : SV_Target {
            ASSERT(any(uint2(from.position.xy) != uint2(7, 60)));
            if (from.position.x < 32) discard;
            return 1;
        })",
             R"({"type": "plane", "material": {"type": "custom", "cull": "none", "shader": "s.hlsl"}})");
    EXPECT_TRUE(contains(text, "s.hlsl:4: ASSERT(id != 2) failed in the pass 'opaque', vertex 2 of instance 0"));
    EXPECT_TRUE(contains(text, "the pass 'opaque', pixel (7, 60)"));
}

TEST_P(ShaderDebugging, EachFrameWithHistoryGivesItsOwnFirstThread) {
    write("s.hlsl", R"(#include <frameproof/debug.hlsli>
        RWStructuredBuffer<uint> ages;
        [numthreads(64, 1, 1)] void main(uint i : SV_DispatchThreadID) { ages[i] += 1; ASSERT(i < 100 * ages[i]); })");
    const Path scene =
        write("s.json", R"({"version": 1, "components": {"ages": {"type": "buffer", "bytes": 4096, "persist": true}},
        "scene": [{"type": "compute_pass", "shader": "s.hlsl", "threads": 1024}]})");
    Session session;
    Drawing& drawing = session.prepare(session.load(scene, head_on(options.add("frames", "4"))));
    for (const int index : {0, 1, 3}) {
        const CapturedWarnings warnings;
        drawing.draw(index);
        const int first = 100 * (index + 1);
        EXPECT_TRUE(
            contains(warnings.text, format_text("failed {} times (frame {}), first in the pass 's', thread ({}, 0, 0)",
                                                1024 - first, index, first)));
    }
}

TEST_P(ShaderDebugging, AShaderWithNoUseOfThemDrawsNoOtherFrame) {
    take_phase_times();
    EXPECT_EQ(draw("float4 main() : SV_Target { return 1; }"), "");
    EXPECT_EQ(std::ranges::count(phase_times(), "ASSERT and PRINT", &PhaseTime::name), 0);
}

INSTANTIATE_FOR_EACH_COMPILER(ShaderDebugging);

} // namespace
} // namespace frameproof
