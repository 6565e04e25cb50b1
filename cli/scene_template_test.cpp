#include "renderer/core/json.h"
#include "renderer/image/png.h"
#include "renderer/testing/rendering.h"

namespace frameproof {
namespace {

class SceneTemplates : public testing::Test {
protected:
    /// Renders the template of a shader as it was printed.
    os::ProcessResult render(std::string_view source, std::vector<std::string> info_arguments,
                             std::vector<std::string> render_arguments) {
        folder.write("shader.hlsl", source);
        info_arguments.insert(info_arguments.begin(), {"info", folder.argument("shader.hlsl"), "--scene-template"});
        printed = run_frameproof(info_arguments);
        if (printed.exit_code != 0) return printed;
        folder.write("scene.json", printed.output);
        render_arguments.insert(render_arguments.begin(),
                                {"render", folder.argument("scene.json"), "--adapter", test_device_settings().adapter});
        return run_frameproof(render_arguments);
    }

    TempFolder folder;
    os::ProcessResult printed;
};

TEST_F(SceneTemplates, ThatOfAComputeShaderRuns) {
    folder.write("lib/extra.h", "static const uint extra = 3;");
    const auto run = render(R"(
        #include <extra.h>
        struct Lamp { float3 colour; float power; };
        cbuffer C { float4x4 turn; Lamp lamps[2]; uint counts[3]; float2 resolution; };
        Texture2D scene; Texture2D<uint2> ids; Texture3D<float> fog; TextureCube sky; Texture2DArray layers;
        Buffer<float3> points; SamplerState smooth;
        RWBuffer<uint> output;
        [numthreads(2, 1, 1)] void fill(uint i : SV_GroupIndex) {
            output[i] = VALUE + extra * i + turn[1][1] + lamps[1].power + counts[2] + resolution.x + ids.Load(0).y +
                        scene.SampleLevel(smooth, 0, 0).r + fog.Load(0) + sky.SampleLevel(smooth, 1, 0).r +
                        layers.Load(0).r + points.Load(0).z;
        })",
                            {"--entry", "fill", "-D", "VALUE=1000", "-I", folder.argument("lib")},
                            {"--save", "output_data=" + folder.argument("out.bin")});
    ASSERT_EQ(run.exit_code, 0) << run.errors << printed.output;
    EXPECT_TRUE(contains(printed.errors, "--save output_data="));
    // 1000, the identity's 1, a width of 256, and the checker's white: 1258 is 0x04EA.
    EXPECT_EQ(read_file(folder / "out.bin").substr(0, 8), std::string("\xEA\x04\0\0\xED\x04\0\0", 8));
}

TEST_F(SceneTemplates, ThatOfAPixelShaderRuns) {
    auto run =
        render("Texture2D map; SamplerState s; float4 main(float2 uv : UV) : SV_Target { return map.Sample(s, uv); }",
               {}, {"-o", folder.argument("out.png")});
    ASSERT_EQ(run.exit_code, 0) << run.errors << printed.output;
    EXPECT_EQ(read_png(folder / "out.png").at(48, 16), (Rgba8{0, 0, 0, 255}));

    run = render(
        "void main(out float4 a : SV_Target0, out uint b : SV_Target1, out float z : SV_Depth) { a = z = b = 1; }", {},
        {"--save", "target1=" + folder.argument("out.bin")});
    ASSERT_EQ(run.exit_code, 0) << run.errors << printed.output;
    EXPECT_EQ(read_file(folder / "out.bin").substr(0, 4), std::string("\1\0\0\0", 4));
}

TEST_F(SceneTemplates, IsWrittenCompactlyToANewFileWhoseScenePassesInfoLists) {
    folder.write("hlsl/fill.hlsl", "RWBuffer<uint> data; [numthreads(1, 1, 1)] void main() { data[0] = 7; }");
    const std::vector<std::string> write{"info", "hlsl/fill.hlsl", "--scene-template", "-o", "scenes/fill.json"};
    ASSERT_EQ(run_frameproof_in(folder.path(), write).exit_code, 0);
    const std::string text = read_file(folder / "scenes/fill.json");
    EXPECT_TRUE(contains(text, R"("settings": {"size": "256x256"},)"));
    EXPECT_TRUE(contains(text, R"("shader": "../hlsl/fill.hlsl")"));
    EXPECT_EQ(run_frameproof_in(folder.path(), write).exit_code, 2) << "it may have been filled in";

    const std::string listed = run_frameproof_in(folder.path(), {"info", "scenes/fill.json"}).output;
    EXPECT_TRUE(contains(listed, "compute_pass, hlsl"));
    EXPECT_TRUE(contains(listed, "buffer, bytes 256"));
    const Json json = parse_json(run_frameproof_in(folder.path(), {"info", "scenes/fill.json", "--json"}).output, "");
    const Json& scene = std::get<Json::Array>(json.find("files")->value).at(0);
    EXPECT_EQ(to_json_text(*scene.find("resources"), false),
              R"([{"name":"data","type":"buffer","bytes":256,"persist":false}])");
    EXPECT_TRUE(contains(to_json_text(*scene.find("passes"), false), R"("resources":["data"])"));
}

} // namespace
} // namespace frameproof
