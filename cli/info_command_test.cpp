#include "renderer/core/document.h"
#include "renderer/testing/testing.h"

namespace frameproof {
namespace {

class InfoOfShaders : public testing::Test {
protected:
    InfoOfShaders() {
        folder.write("blur.hlsl", R"hlsl(
            cbuffer Settings : register(b1) { float2 step; float4x4 unread; };
            Texture2D<float3> source : register(t2, space3);
            SamplerState linear_clamp : register(s0);
            RWTexture2D<uint> result : register(u0);
            [RootSignature("CBV(b1), DescriptorTable(SRV(t2, space = 3), UAV(u0)), StaticSampler(s0)")]
            [numthreads(SIDE, 2, 1)] void main(uint2 id : SV_DispatchThreadID) {
                result[id] = source.SampleLevel(linear_clamp, id * step, 0).x;
            })hlsl");
    }

    /// With no Vulkan driver, so that no device can be made.
    [[nodiscard]] static os::ProcessResult info(std::vector<std::string> arguments) {
        arguments.insert(arguments.begin(), "info");
        return run_frameproof(arguments, {{"VK_ICD_FILENAMES", "none"}});
    }

    TempFolder folder;
};

TEST_F(InfoOfShaders, ListsResourcesAndConstants) {
    const auto run = info({folder.argument("blur.hlsl"), "-D", "SIDE=8", "--json"});
    ASSERT_EQ(run.exit_code, 0) << run.errors;
    const Json file = std::get<Json::Array>(parse_json(run.output, "stdout").find("files")->value).at(0);
    const auto part = [&](std::string_view key) { return to_json_text(*file.find(key), /*indented=*/false); };
    const auto as_printed = [](std::string_view text) { return to_json_text(parse_json(text, "expected"), false); };
    EXPECT_EQ(part("kind"), as_printed(R"("shader")"));
    EXPECT_EQ(part("stage"), as_printed(R"("compute")"));
    EXPECT_EQ(part("group_size"), as_printed("[8, 2, 1]"));
    EXPECT_EQ(part("resources"), as_printed(R"([
        {"name": "Settings", "register": "b1", "space": 0, "type": "cbuffer", "count": 1, "bytes": 80},
        {"name": "source", "register": "t2", "space": 3, "type": "Texture2D<float3>", "count": 1},
        {"name": "result", "register": "u0", "space": 0, "type": "RWTexture2D<uint>", "count": 1},
        {"name": "linear_clamp", "register": "s0", "space": 0, "type": "SamplerState", "count": 1, "static": true}])"));
    EXPECT_EQ(part("constants"), as_printed(R"([
        {"name": "step", "type": "float2", "offset": 0, "buffer": "Settings", "needs_value": true},
        {"name": "unread", "type": "float4x4", "offset": 16, "buffer": "Settings", "needs_value": false}])"));

    const std::string text = info({folder.argument("blur.hlsl"), "-D", "SIDE=8"}).output;
    EXPECT_TRUE(contains(text, "blur.hlsl: compute shader, model 5.1, 8x2x1 threads a group"));
    EXPECT_TRUE(contains(text, "    t2,space3  Texture2D<float3>  source\n"));
}

TEST_F(InfoOfShaders, GoesOnAfterABadFile) {
    folder.write("good.hlsl", "float4 main() : SV_Target { return 1; }");
    const auto run =
        info({folder.argument("blur.hlsl"), folder.argument("none.hlsl"), folder.argument("good.hlsl"), "--json"});
    EXPECT_EQ(run.exit_code, 2);
    const Json::Array files = std::get<Json::Array>(parse_json(run.output, "stdout").find("files")->value);
    ASSERT_EQ(files.size(), 3U);
    EXPECT_TRUE(contains(to_json_text(*files[0].find("error")), "blur.hlsl:7"));
    EXPECT_TRUE(contains(to_json_text(*files[1].find("error")), "no such file"));
    EXPECT_EQ(files[2].find("error"), nullptr);
}

TEST_F(InfoOfShaders, InfersTheStageOfAnEntryPoint) {
    folder.write("stages.hlsl", R"(
        struct Point { float4 position : SV_Position; };
        struct Factors { float edges[2] : SV_TessFactor; };
        Factors factors() { return (Factors)1; }
        void vertex(float4 position : POSITION, out Point result) { result.position = position; }
        [domain("isoline")] [partitioning("integer")] [outputtopology("line")] [outputcontrolpoints(1)]
        [patchconstantfunc("factors")] Point hull(InputPatch<Point, 1> patch) { return patch[0]; }
        [domain("isoline")] Point domain(Factors factors, const OutputPatch<Point, 1> patch) { return patch[0]; }
        [maxvertexcount(1)] void geometry(point Point given[1], inout PointStream<Point> stream) { stream.Append(given[0]); }
        float pixel(Point given) : SV_Depth { return given.position.x; })");
    for (const std::string stage : {"vertex", "hull", "domain", "geometry", "pixel"}) {
        const auto run = info({folder.argument("stages.hlsl"), "--entry", stage});
        EXPECT_TRUE(contains(run.output, ": " + stage + " shader")) << run.errors;
    }
    EXPECT_TRUE(contains(info({folder.argument("stages.hlsl")}).errors, "--entry"));
    EXPECT_EQ(info({folder.argument("stages.hlsl"), "--entry", "pixel", "--stage", "compute"}).exit_code, 2);
    EXPECT_TRUE(contains(info({"a.hlsl", "--stage", "pixl"}).errors, "did you mean 'pixel'"));
}

} // namespace
} // namespace frameproof
