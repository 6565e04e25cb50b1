#include "renderer/image/exr.h"
#include "renderer/image/png.h"
#include "renderer/os/system.h"
#include "renderer/testing/rendering.h"

#include <array>

namespace frameproof {
namespace {

using Names = std::vector<std::string>;

class RenderCommand : public testing::Test {
protected:
    os::ProcessResult render(Names arguments, std::vector<std::pair<std::string, std::string>> environment = {}) {
        arguments.insert(arguments.begin(), {"render", "--adapter", test_device_settings().adapter, "--size", "48X32"});
        return run_frameproof(std::move(arguments), std::move(environment));
    }
    static std::string model(const std::string& name) { return to_utf8(source_path("renderer/testing/cases/" + name)); }

    TempFolder out;
    TempFolder in;
};

TEST_F(RenderCommand, TheSameCommandGivesTheSameBytesInABatchAloneAndOnStdout) {
    const Names inputs{"tall.gltf", "blend_order.gltf", "gradient.hlsl"};
    const auto batch =
        render({model(inputs[0]), model(inputs[1]), model(inputs[2]), "-o", out.argument("\xE5\x9B\xBE a/{name}.png")});
    ASSERT_EQ(batch.exit_code, 0) << batch.errors;
    EXPECT_EQ(batch.output + batch.errors, "");
    for (const std::string& input : inputs)
        EXPECT_EQ(render({model(input), "-o", "-"}).output,
                  read_file(out / ("\xE5\x9B\xBE a/" + to_utf8(Path(input).stem()) + ".png")));
}

TEST_F(RenderCommand, SavesBuffersAndTargetsOfEachFrameWithNoPicture) {
    in.write("count.hlsl", R"(uint frame; RWStructuredBuffer<uint> numbers; RWTexture2D<float> ramp;
        [numthreads(3, 2, 1)] void main(uint3 id : SV_DispatchThreadID) {
            numbers[id.x] = 10 * frame + id.x;
            ramp[id.xy] = id.x + 0.5 * id.y;
        })");
    const std::string scene = to_utf8(in.write("count.json", R"({"version": 1, "components": {
        "numbers": {"type": "buffer", "bytes": 12}, "ramp": {"type": "target", "format": "r32f", "size": [3, 2]}},
        "scene": [{"type": "compute_pass", "shader": "count.hlsl"}]})"));
    const auto result = render({scene, "--frames", "2", "--save", "numbers=" + out.argument("n{frame}.bin"), "--save",
                                "ramp=" + out.argument("r{frame}.bin")});
    ASSERT_EQ(result.exit_code, 0) << result.errors;
    const auto bytes_of = [](const auto& values) {
        return std::string(reinterpret_cast<const char*>(&values), sizeof values);
    };
    EXPECT_EQ(out.files().size(), 4U);
    EXPECT_EQ(read_file(out / "n0001.bin"), bytes_of(std::array{10, 11, 12}));
    EXPECT_EQ(read_file(out / "r0000.bin"), bytes_of(std::array{0.F, 1.F, 2.F, 0.5F, 1.5F, 2.5F}));
    EXPECT_TRUE(
        contains(render({scene, "--save", "numbrs=" + out.argument("a.bin")}).errors, "did you mean 'numbers'"));
    EXPECT_TRUE(contains(
        render({scene, "--save", "ramp=" + out.argument("a.bin"), "--save", "numbers=" + out.argument("a.bin")}).errors,
        "the same file"));
}

TEST_F(RenderCommand, AnExrHoldsLinearLight) {
    ASSERT_EQ(render({model("half_grey.gltf"), "--orbit", "0,90,5", "--exposure", "3", "-o", out.argument("a.exr")})
                  .exit_code,
              0);
    EXPECT_EQ(decode_exr(read_file(out / "a.exr"), "a.exr").at(24, 16, 1), 4);
}

TEST_F(RenderCommand, SavesInEveryFormatAndDepth) {
    in.write("fill.hlsl", R"(float4 light() : SV_Target { return float4(8, -1, 0.25, 0); }
                             float4 main() : SV_Target { return float4(1000.0 / 65535, 0, 0, 1); })");
    const std::string scene = to_utf8(in.write("fill.json", R"({"version": 1, "components": {"t": {"type": "target"}},
        "scene": [{"type": "fullscreen_pass", "shader": "fill.hlsl", "entry": "light", "targets": ["t"]},
                  {"type": "fullscreen_pass", "shader": "fill.hlsl"}]})"));
    Names arguments{scene, "--strict", "--bit-depth", "16", "-o", out.argument("picture.png")};
    for (const char* name : {"t.npy", "t.exr", "t.png"})
        arguments.insert(arguments.end(), {"--save", "t=" + out.argument(name)});
    const auto result = render(arguments);
    ASSERT_EQ(result.exit_code, 0) << result.errors;
    const auto pixel_of = [&](std::string_view name) {
        const Pixels array = read_numbers(out / name);
        return std::array{array.at(99, 0), array.at(99, 1), array.at(99, 2), array.at(99, 3)};
    };
    EXPECT_EQ(pixel_of("picture.png"), (std::array{1000.0 / 65535, 0.0, 0.0, 1.0}));
    EXPECT_EQ(pixel_of("t.npy"), (std::array{8.0, -1.0, 0.25, 0.0}));
    EXPECT_EQ(pixel_of("t.exr"), pixel_of("t.npy"));
    EXPECT_EQ(pixel_of("t.png"), (std::array{1.0, 0.0, 16384.0 / 65535, 0.0}));
}

TEST_F(RenderCommand, AnExrHoldsTrueDepthNormalsAndIds) {
    // A square in the plane z = 0 that faces +Z, seen from 5 away along -Z.
    for (const auto& [channel, expected] :
         {std::pair{"depth", std::array{5, 5, 5}}, {"normals", {0, 0, 1}}, {"ids", {1, 1, 1}}}) {
        const Path file = out / "a.exr";
        ASSERT_EQ(
            render({model("half_grey.gltf"), "--orbit", "0,90,5", "--channel", channel, "-o", to_utf8(file)}).exit_code,
            0);
        const Pixels picture = decode_exr(read_file(file), "a.exr");
        for (int c = 0; c < 3; ++c) {
            EXPECT_NEAR(picture.at(26, 14, c), expected.at(c), 1e-5) << channel;
            EXPECT_EQ(picture.at(0, 0, c), 0) << channel;
        }
    }
}

TEST_F(RenderCommand, CountsNanAndThenWritesNothing) {
    const std::string shader =
        to_utf8(in.write("root.hlsl", "float4 main(float4 p : SV_Position) : SV_Target { return sqrt(p.x - 8); }"));
    EXPECT_EQ(render({shader, "-o", out.argument("a.png")}).exit_code, 1);
    EXPECT_EQ(out.files(), Names{});
    const auto result = render({shader, "--allow", "nan", "-o", out.argument("a.png")});
    EXPECT_EQ(result.exit_code, 0);
    EXPECT_TRUE(contains(result.errors, "256 pixels are NaN in the picture, the first at (0, 0)"));
}

TEST_F(RenderCommand, ExpandsWildcardsThatTheShellLeft) {
    for (const char* name : {"a.hlsl", "b.HLSL", "c.txt"}) in.write(name, "float4 main() : SV_Target { return 1; }");
    ASSERT_EQ(render({in.argument("*.hlsl"), "-o", out.argument("{name}.png")}).exit_code, 0);
    EXPECT_EQ(out.files(), (Names{"a.png", "b.png"}));
    EXPECT_TRUE(contains(render({in.argument("*.glb"), "-o", "-"}).errors, "*.glb: no such file"));
}

TEST_F(RenderCommand, ASequenceIsNumberedFromZeroAndMayHaveEmptyViews) {
    ASSERT_EQ(render({model("half_grey.gltf"), "--turntable", "3", "--orbit", "0,90,5", "-o",
                      out.argument("{name}-{frame}.PNG")})
                  .exit_code,
              0);
    EXPECT_EQ(out.files(), (Names{"half_grey-0000.PNG", "half_grey-0001.PNG", "half_grey-0002.PNG"}));
    EXPECT_EQ(read_png(out / "half_grey-0002.PNG").size, (Size{48, 32}));
}

TEST_F(RenderCommand, AFailedBatchWritesNothingAndKeepsWhatWasThere) {
    out.write("tall.png", "old");
    const auto result = render({model("tall.gltf"), model("accessor_overrun.gltf"), "-o", out.argument("{name}.png")});
    EXPECT_EQ(result.exit_code, 2);
    EXPECT_TRUE(contains(result.errors, "accessor"));
    EXPECT_EQ(out.files(), Names{"tall.png"});
    EXPECT_EQ(read_file(out / "tall.png"), "old");
}

TEST_F(RenderCommand, BadUsageExitsTwoAndWritesNothing) {
    const std::string png = out.argument("a.png");
    for (const auto& [arguments, cause] : std::vector<std::pair<Names, std::string>>{
             {{model("tall.gltf"), model("mirrored.gltf"), "-o", png}, "{name}"},
             {{model("tall.gltf"), "--frames", "2", "-o", png}, "{frame}"},
             {{model("tall.gltf"), "--frames", "2", "-o", "-"}, "one PNG"},
             {{model("tall.gltf"), "-o", out.argument("a.gif")}, ".png"},
             {{model("tall.gltf"), "--sise", "1x1", "-o", png}, "did you mean '--size'"},
             {{model("half_grey.gltf"), "--orbit", "180,90,5", "-o", png}, "blank"},
             {{model("absent.gltf"), "-o", png}, "absent.gltf"}}) {
        const auto result = render(arguments);
        EXPECT_EQ(result.exit_code, 2) << cause;
        EXPECT_TRUE(contains(result.errors, cause));
    }
    EXPECT_EQ(out.files(), Names{});
}

TEST_F(RenderCommand, AMissingAdapterExitsThreeAndListsTheOthers) {
    const auto result = render({model("tall.gltf"), "--adapter", "no such card", "-o", out.argument("a.png")});
    EXPECT_EQ(result.exit_code, 3);
    EXPECT_TRUE(contains(result.errors, "the adapters are: 0"));
    EXPECT_EQ(out.files(), Names{});
}

TEST_F(RenderCommand, HardwareNeverFallsBack) {
    if (list_adapters().front().kind == AdapterInfo::Kind::hardware) GTEST_SKIP() << "this machine has a GPU";
    const auto result = render({model("tall.gltf"), "--adapter", "hardware", "-o", out.argument("a.png")});
    EXPECT_EQ(result.exit_code, 3);
    EXPECT_TRUE(contains(result.errors, "--warp"));
    EXPECT_EQ(out.files(), Names{});
    EXPECT_TRUE(contains(render({model("tall.gltf"), "--adapter", "auto", "-o", "-"}).errors, "software device"));
}

TEST_F(RenderCommand, NoVulkanDriverExitsThreeWithAdvice) {
    if (os::system_name() != "linux") GTEST_SKIP() << "only Linux runs on Vulkan";
    const auto result =
        render({model("tall.gltf"), "-o", out.argument("a.png")}, {{"VK_ICD_FILENAMES", in.argument("none.json")}});
    EXPECT_EQ(result.exit_code, 3);
    EXPECT_TRUE(contains(result.errors, "mesa-vulkan-drivers"));
    EXPECT_EQ(out.files(), Names{});
}

TEST_F(RenderCommand, AShaderThatNeverEndsTimesOut) {
    if (test_device_settings().adapter != "warp") GTEST_SKIP() << "it would reset a GPU";
    const Path shader = in.write("spin.hlsl", R"(
        float4 main(float4 p : SV_Position) : SV_Target { while (p.x < 1e9) p.x = sin(p.x + p.y); return p; })");
    const auto result = render({to_utf8(shader), "--size", "8x8", "--timeout", "0.5", "-o", out.argument("a.png")});
    EXPECT_EQ(result.exit_code, 3);
    EXPECT_TRUE(contains(result.errors, "GPU timeout"));
    EXPECT_EQ(out.files(), Names{});
}

TEST_F(RenderCommand, NeverReplacesATextureThatItRead) {
    const std::string texture = read_file(model("sky.png"));
    in.write("chair.png", texture);
    const Path scene = in.write(
        "chair.json",
        R"({"version": 1, "scene": [{"type": "box", "material": {"type": "unlit", "color_map": {"type": "image", "file": "chair.png"}}}]})");
    const auto result = render({to_utf8(scene), "-o", in.argument("{name}.png")});
    EXPECT_EQ(result.exit_code, 2);
    EXPECT_TRUE(contains(result.errors, "chair.png: the output would replace an input"));
    EXPECT_EQ(read_file(in / "chair.png"), texture);
}

TEST_F(RenderCommand, TheManualNamesEveryOption) {
    const std::string manual = read_file(source_path("docs/commands.md"));
    for (const OptionSpec& spec : option_specs())
        EXPECT_TRUE(spec.help.empty() || contains(manual, "`--" + std::string(spec.name)));
}

TEST_F(RenderCommand, AnUnwritableOutputExitsFour) {
    out.write("file", "not a folder");
    const auto result = render({model("tall.gltf"), "-o", out.argument("file/a.png")});
    EXPECT_EQ(result.exit_code, 4);
    EXPECT_TRUE(contains(result.errors, "a.png"));
}

TEST_F(RenderCommand, ADamagedOrUnusableCacheChangesNothing) {
    const auto with_cache = [&](const std::string& folder) {
        return render({model("tall.gltf"), "-o", "-"}, {{"FRAMEPROOF_CACHE", folder}}).output;
    };
    const std::string first = with_cache(to_utf8(in.path()));
    ASSERT_TRUE(first.starts_with("\x89PNG"));
    const Names entries = in.files();
    ASSERT_FALSE(entries.empty());
    const std::string intact = read_file(in / entries.front());
    for (const std::string& entry : entries) in.write(entry, "damaged" + read_file(in / entry).substr(7));
    EXPECT_EQ(with_cache(to_utf8(in.path())), first);
    EXPECT_EQ(read_file(in / entries.front()), intact);
    EXPECT_EQ(with_cache(in.argument(entries.front() + "/below a file")), first);
}

} // namespace
} // namespace frameproof
