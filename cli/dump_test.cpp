#include "golden/run/goldens.h"
#include "renderer/image/png.h"
#include "renderer/testing/rendering.h"

namespace frameproof {
namespace {

class DumpCommand : public testing::Test {
protected:
    DumpCommand() {
        folder.write("steps.hlsl", R"(
            Texture2D source; RWStructuredBuffer<float> frames; uint frame;
            float4 ramp(float4 p : SV_Position) : SV_Target { return p.x; }
            float4 twice(float4 p : SV_Position) : SV_Target { return 2 * source.Load(int3(2 * floor(p.xy), 0)); }
            [numthreads(1, 1, 1)] void tally() { frames[0] += frame; })");
        folder.write("steps.json", R"({"version": 1, "components": {
            "chain": {"type": "target", "format": "r32f", "mips": 3}, "frames": {"type": "buffer", "bytes": 4, "persist": true}},
            "scene": [
            {"type": "fullscreen_pass", "id": "a/ramp", "shader": "steps.hlsl", "entry": "ramp", "targets": ["chain"]},
            {"type": "fullscreen_pass", "id": "down", "shader": "steps.hlsl", "entry": "twice", "repeat": 2,
             "targets": [{"of": "chain", "mip": 1, "step": 1}], "resources": {"source": {"of": "chain", "mip": 0, "step": 1}}},
            {"type": "compute_pass", "id": "tally", "shader": "steps.hlsl", "entry": "tally", "threads": 1},
            {"type": "fullscreen_pass", "id": "show", "shader": "steps.hlsl", "entry": "ramp"}]})");
    }
    os::ProcessResult dump(const std::string& input, std::vector<std::string> more = {}) const {
        more.insert(more.begin(),
                    {"render", input, "--size=8x8", "--dump=d", "--adapter=" + test_device_settings().adapter});
        return run_frameproof_in(folder.path(), more);
    }
    double value_in(std::string_view file, size_t element) const {
        return read_golden(folder / file).values.numbers().at(element, 0);
    }

    TempFolder folder;
};

TEST_F(DumpCommand, OnDeviceWritesEachMipAndBufferOfTheLastFrame) {
    const os::ProcessResult result = dump("steps.json", {"--frames=4"});
    ASSERT_EQ(result.exit_code, 0) << result.errors;
    EXPECT_EQ(folder.files(),
              (std::vector<std::string>{"d/001-a_ramp-chain.exr", "d/002-down-chain@1.exr", "d/003-down-chain@2.exr",
                                        "d/004-tally-frames.npy", "d/005-show-output.png", "d/dump.json",
                                        "d/index.html", "steps.hlsl", "steps.json"}));
    EXPECT_EQ(value_in("d/001-a_ramp-chain.exr", 7), 7.5);
    EXPECT_EQ(value_in("d/002-down-chain@1.exr", 3), 2 * 6.5);
    EXPECT_EQ(value_in("d/003-down-chain@2.exr", 1), 4 * 4.5);
    EXPECT_EQ(value_in("d/004-tally-frames.npy", 0), 0 + 1 + 2 + 3);
    EXPECT_TRUE(contains(read_file(folder / "d/index.html"), "tally"));
}

TEST_F(DumpCommand, OnDeviceShowsTheBuiltInPassesOfAModel) {
    const os::ProcessResult result = dump(to_utf8(source_path("docs/example/tetrahedron.obj")), {"-o", "picture.png"});
    ASSERT_EQ(result.exit_code, 0) << result.errors;
    EXPECT_EQ(value_in("d/002-opaque-multisampled_depth.exr", 0), 1);
    EXPECT_LT(value_in("d/002-opaque-multisampled_depth.exr", 4 * 8 + 4), 1);
    EXPECT_EQ(decode_png(read_file(folder / "d/003-resolve-scene_linear.png"), ""),
              decode_png(read_file(folder / "picture.png"), ""));
}

TEST_F(DumpCommand, OnDeviceReplacesAnEarlierDumpAndNothingElse) {
    folder.write("d/index.html", "mine");
    EXPECT_EQ(dump("steps.json").exit_code, static_cast<int>(ExitCode::output_failure));
    std::filesystem::rename(folder / "d/index.html", folder / "d/notes.html");
    ASSERT_EQ(dump("steps.json").exit_code, 0);

    folder.write("d/002-down-chain@1.exr", "painted over");
    const std::vector<std::string> before = folder.files();
    EXPECT_TRUE(contains(dump("steps.json").errors, "002-down-chain@1.exr: this file is not as a dump left it"));
    EXPECT_EQ(dump("absent.json").exit_code, static_cast<int>(ExitCode::bad_input));
    EXPECT_TRUE(contains(dump("steps.json", {"steps.hlsl"}).errors, "--dump takes one input"));
    EXPECT_TRUE(contains(dump("steps.json", {"--env=d/001-a_ramp-chain.exr"}).errors, "would replace this input"));
    EXPECT_EQ(folder.files(), before);

    folder.write("one.hlsl", "float4 main() : SV_Target { return 1; }");
    ASSERT_EQ(dump("one.hlsl").exit_code, 0);
    EXPECT_EQ(folder.files(),
              (std::vector<std::string>{"d/001-one-output.png", "d/002-down-chain@1.exr", "d/dump.json", "d/index.html",
                                        "d/notes.html", "one.hlsl", "steps.hlsl", "steps.json"}));
    EXPECT_EQ(read_file(folder / "d/002-down-chain@1.exr"), "painted over");
}

} // namespace
} // namespace frameproof
