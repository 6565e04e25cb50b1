// What fails with no flag, through the program.
#include "golden/run/results.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/image/png.h"
#include "renderer/testing/rendering.h"

#include <cmath>

namespace frameproof {
namespace {

using Words = std::vector<std::string>;

class Findings : public testing::Test {
protected:
    [[nodiscard]] os::ProcessResult run(Words words) const {
        const bool draws = words[0] != "compare" || !words[1].ends_with(".png");
        if (draws && !words[1].ends_with(".npy"))
            words.insert(words.end(), {"--adapter", test_device_settings().adapter});
        return run_frameproof_in(here.path(), std::move(words));
    }
    [[nodiscard]] os::ProcessResult test(std::string_view cases, Words more = {"--update"}) const {
        here.write("suite.json", format_text(R"({{"version": 1, "cases": [{}]}})", cases));
        more.insert(more.begin(), {"test", "suite.json"});
        return run(more);
    }
    void write_shader(std::string_view name, std::string_view body) const {
        here.write(name, format_text("uint frame; float4 main(float4 p : SV_Position) : SV_Target {{ {} }}", body));
    }
    void write_scene(std::string_view name, std::string_view components, std::string_view scene) const {
        here.write(
            name, format_text(R"({{"version": 1, "settings": {{"size": "8x8"}}, "components": {{{}}}, "scene": [{}]}})",
                              components, scene));
    }
    /// `fill.json`, whose pass writes that to the target `t`.
    void write_fill(std::string_view target, std::string_view body) const {
        write_shader("fill.hlsl", body);
        write_scene("fill.json", format_text(R"("t": {{"type": "target", {}}})", target),
                    R"({"type": "fullscreen_pass", "id": "fill", "shader": "fill.hlsl", "targets": ["t"]})");
    }
    /// Whether it exits with that code, names the part, and has made no golden.
    [[nodiscard]] testing::AssertionResult is_refused(const os::ProcessResult& result, int code,
                                                      std::string_view part) const {
        if (result.exit_code != code || exists(here / "goldens"))
            return testing::AssertionFailure()
                   << "exit code " << result.exit_code << ": " << result.output << result.errors;
        return contains(result.output + result.errors, part);
    }

    TempFolder here;
};

TEST_F(Findings, AKindIsInTheMessageAndTheJsonAndCanBeAllowed) {
    write_shader("nan.hlsl", "return sqrt(-p.x);");
    const std::string_view one = R"({"input": "nan.hlsl", "size": "8x8"})";
    EXPECT_TRUE(is_refused(test(one), 1, "[nan] (--allow nan lets it pass)"));
    const Diagnostic stored = RunResults::load(here / "frameproof-results").cases.at(0).findings.at(0);
    EXPECT_EQ(stored.kind, DiagnosticKind::nan);
    EXPECT_EQ(stored.place, "nan.hlsl");
    EXPECT_EQ(run_frameproof_in(here.path(), {"approve", "frameproof-results"}).exit_code, 2);
    EXPECT_TRUE(is_refused(test(one, {"--allow", "nan"}), 1, "there is no golden"));
    EXPECT_TRUE(is_refused(test(one, {"--allow", "nna"}), 2, "did you mean 'nan'"));
    const auto allowed = test(R"({"input": "nan.hlsl", "size": "8x8", "allow": ["nan"]})", {"--update", "--strict"});
    EXPECT_EQ(allowed.exit_code, 0);
    EXPECT_TRUE(contains(allowed.errors, "warning: nan: nan.hlsl: 64 pixels are NaN"));
}

TEST_F(Findings, AFallbackPassesUnlessStrictAndAnAllowanceWins) {
    here.write("a.obj", "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    const auto render = [&](Words more) {
        more.insert(more.begin(), {"render", "a.obj", "-o", "a.png", "--size", "8x8"});
        return run(more);
    };
    EXPECT_EQ(render({"--strict"}).exit_code, 1);
    EXPECT_FALSE(exists(here / "a.png"));
    EXPECT_EQ(render({"--allow", "fallback", "--strict"}).exit_code, 0);
    EXPECT_TRUE(contains(render({}).errors, "[fallback]"));
}

TEST_F(Findings, ColourCannotHideUnderAlphaUnlessWeDrewAModel) {
    write_png(here / "red.png", Image({8, 8}, {255, 0, 0, 0}));
    write_png(here / "green.png", Image({8, 8}, {0, 255, 0, 0}));
    for (const char* tolerance : {"exact", "cross-device", "levels=255,flip=0.1"})
        EXPECT_TRUE(is_refused(run({"compare", "red.png", "green.png", "--tolerance", tolerance}), 1, "alpha=opacity"));
    EXPECT_EQ(run({"compare", "red.png", "green.png", "--tolerance", "exact,alpha=opacity"}).exit_code, 0);
    EXPECT_TRUE(
        is_refused(test(R"({"image": "red.png", "golden": false, "expect": {"at": [1, 1], "color": "#00FF0000"}})"), 1,
                   "found #FF000000"));

    write_shader("a.hlsl", "return float4(0, 1, 0, 0);");
    here.write("m.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    const auto cases =
        R"({"input": "a.hlsl", "size": "8x8"}, {"input": "m.obj", "size": "8x8", "background": "transparent"})";
    ASSERT_EQ(test(cases).exit_code, 0);
    for (const char* name : {"goldens/a.png", "goldens/m.png"}) {
        Image golden = read_png(here / name);
        ASSERT_EQ(golden.at(7, 0).a, 0);
        golden.at(7, 0).r = 200;
        write_png(here / name, golden);
    }
    EXPECT_TRUE(contains(test(cases, {}).output, "failed   a\n"));
    EXPECT_TRUE(contains(test(cases, {}).output, "1 failed, 1 passed"));
}

TEST_F(Findings, IntegersAreEqualAndSixteenBitsGetOneStep) {
    const auto fill = [&](int value) { write_fill(R"("format": "r16")", format_text("return {}.0 / 65535;", value)); };
    fill(1000);
    for (const int value : {1250, 1001})
        EXPECT_TRUE(is_refused(
            test(format_text(R"({{"input": "fill.json", "expect": {{"of": "t", "integers": [{}]}}}})", value)), 1,
            "found 1000; it is the only value that the expectation states"));
    const std::string_view golden = R"({"input": "fill.json", "outputs": ["t"]})";
    ASSERT_EQ(test(golden).exit_code, 0);
    fill(1001);
    EXPECT_EQ(test(golden, {}).exit_code, 0);
    fill(1002);
    EXPECT_EQ(test(golden, {}).exit_code, 1);
}

TEST_F(Findings, EachMipLevelHasAGolden) {
    const auto fill = [&](int value) {
        write_shader("a.hlsl", "return 1;");
        write_shader("b.hlsl", format_text("return {};", value));
        write_scene("a.json", R"("t": {"type": "target", "format": "r32f", "mips": 2})",
                    R"({"type": "fullscreen_pass", "shader": "a.hlsl", "targets": ["t"]},
                       {"type": "fullscreen_pass", "shader": "b.hlsl", "targets": [{"of": "t", "mip": 1}]})");
    };
    const std::string_view cases = R"({"input": "a.json", "outputs": ["t"]})";
    fill(2);
    ASSERT_EQ(test(cases, {"--update", "--fail-on-unused"}).exit_code, 0);
    EXPECT_EQ(read_numbers(here / "goldens/a.t@1.exr").at(0, 0), 2);
    EXPECT_EQ(test(cases, {"--fail-on-unused"}).exit_code, 0);
    fill(3);
    EXPECT_TRUE(contains(test(cases, {}).output, "t@1: (0, 0) R: expected 2, found 3"));
}

TEST_F(Findings, AllThatAPassWritesMustReachACheck) {
    here.write("two.hlsl",
               R"(RWStructuredBuffer<uint> a, b; [numthreads(1, 1, 1)] void main() { a[0] = 1; b[0] = 2; })");
    write_shader("red.hlsl", "return float4(1, 0, 0, 1);");
    write_scene("a.json", R"("a": {"type": "buffer", "bytes": 4}, "b": {"type": "buffer", "bytes": 4})",
                R"({"type": "compute_pass", "id": "count", "shader": "two.hlsl", "threads": [1]},
                   {"type": "fullscreen_pass", "shader": "red.hlsl"})");
    EXPECT_TRUE(is_refused(test(R"({"input": "a.json"})"), 1, "the pass 'count' writes to 'a' reaches no check"));
    EXPECT_TRUE(is_refused(test(R"({"input": "a.json", "outputs": "a"})"), 1, "writes to 'b' reaches no check"));
    EXPECT_TRUE(is_refused(test(R"({"input": "a.json", "golden": false, "outputs": ["a", "b"]})"), 1,
                           "give the picture a golden"));
    EXPECT_EQ(test(R"({"input": "a.json", "outputs": ["a", "b"]})").exit_code, 0);
}

TEST_F(Findings, AWriteAfterTheLastReadReachesNoCheck) {
    write_shader("fill.hlsl", "return p / 8;");
    here.write("show.hlsl", "Texture2D t; float4 main(float4 p : SV_Position) : SV_Target { return t[p.xy] + 0.5; }");
    const std::string fill = R"({"type": "fullscreen_pass", "shader": "fill.hlsl", "targets": ["t"]})";
    const auto show = [](std::string_view view) {
        return format_text(R"({{"type": "fullscreen_pass", "shader": "show.hlsl", "resources": {{"t": {}}}}})", view);
    };
    const auto tested = [&](const std::string& scene, std::string_view keys = "") {
        write_scene("a.json", R"("t": {"type": "target", "mips": 2})", scene);
        return test(format_text(R"({{"input": "a.json"{}}})", keys));
    };
    EXPECT_TRUE(is_refused(tested(show(R"("t")") + ',' + fill), 1, "before the one that reads it"));
    EXPECT_TRUE(is_refused(tested(R"({"type": "box", "material": {"type": "unlit", "color_map": "t"}},)" + fill), 1,
                           "'stage'"));
    EXPECT_TRUE(is_refused(tested(fill + ',' + show(R"({"of": "t", "mip": 1})")), 1, "reaches no check"));
    const std::string delayed = fill + ',' + show(R"({"of": "t", "previous": true})");
    EXPECT_TRUE(is_refused(tested(delayed), 1, "reaches no check"));
    EXPECT_EQ(tested(delayed, R"(, "frames": 2)").exit_code, 0);
    EXPECT_EQ(tested(fill + ',' + show(R"("t")")).exit_code, 0);
}

TEST_F(Findings, WhatAPassOnlyReadsThroughAUavNeedsNoCheck) {
    here.write("k.hlsl", R"(RWStructuredBuffer<float> a, b, c;
        [numthreads(1, 1, 1)] void fill() { a[0] = 2; }
        [numthreads(1, 1, 1)] void add() { c[0] = a[0] + b[0]; }
        [numthreads(1, 1, 1)] void bump() { c[0] = a[0] + b[0]++; })");
    const auto tested = [&](std::string_view entry) {
        write_scene("a.json", R"("a": {"type": "buffer", "bytes": 4}, "b": {"type": "buffer", "floats": [3]},
                                 "c": {"type": "buffer", "integers": [3735928559]})",
                    format_text(R"({{"type": "compute_pass", "shader": "k.hlsl", "entry": "fill", "threads": 1}},
                                   {{"type": "compute_pass", "shader": "k.hlsl", "entry": "{}", "threads": 1}})",
                                entry));
        return test(R"({"input": "a.json", "expect": {"of": "c", "floats": 5}})");
    };
    EXPECT_EQ(tested("add").exit_code, 0);
    EXPECT_TRUE(is_refused(tested("bump"), 1, "writes to 'b' reaches no check"));
}

TEST_F(Findings, AUniformResultThatDependsOnTheClearIsNotBlank) {
    here.write("triple.hlsl",
               "RWTexture2D<float> t; [numthreads(1, 1, 1)] void main(uint2 i : SV_DispatchThreadID) { t[i] *= 3; }");
    for (const char* clear : {"0", "2"}) {
        write_scene("a.json", format_text(R"("t": {{"type": "target", "format": "r32f", "clear": {}}})", clear),
                    R"({"type": "compute_pass", "shader": "triple.hlsl"})");
        EXPECT_EQ(run({"render", "a.json", "--save", "t=t.npy"}).exit_code, 0) << clear;
    }
}

TEST_F(Findings, NumbersInASceneReachTheShaderAsWrittenOrAreRefused) {
    const auto read = [&](std::string_view declaration, std::string_view component, std::string_view expected,
                          std::string_view keys = "", std::string_view more = "") {
        here.write("a.hlsl",
                   format_text("{}; RWStructuredBuffer<uint> o; [numthreads(1, 1, 1)] void main() {{ o[0] = VALUE; }}",
                               declaration));
        write_scene("a.json", format_text(R"("o": {{"type": "buffer", "bytes": 4}}, "v": {{{}}})", component),
                    format_text(R"({}{{"type": "compute_pass", "shader": "a.hlsl", "threads": 1{}}})", more, keys));
        return test(format_text(R"({{"input": "a.json", "expect": {{"of": "o", "integers": {}}}}})", expected));
    };
    const auto buffer = [](std::string_view keys) { return format_text(R"("type": "buffer", {})", keys); };
    const auto target = [](std::string_view keys) { return format_text(R"("type": "target", "mips": 2, {})", keys); };
    const std::string_view floats = "#define VALUE v[0].y * 8\nBuffer<float4> v";
    EXPECT_EQ(read(floats, buffer(R"("format": "rgba16f", "floats": [1, 0.5, 0, 1])"), "4").exit_code, 0);
    EXPECT_EQ(read(floats, buffer(R"("format": "rgba8", "integers": [65280])"), "8").exit_code, 0);
    EXPECT_EQ(read(floats, buffer(R"("format": "rgba8", "floats": [0, 1])"), "8").exit_code, 0);
    EXPECT_TRUE(is_refused(read(floats, buffer(R"("format": "rgba8", "floats": [0, 255])"), "8"), 2, "from 0 to 1"));
    EXPECT_TRUE(is_refused(read(floats, buffer(R"("bytes": 16, "counter": {"type": "buffer", "floats": [2]})"), "0"), 2,
                           "a counter is an integer"));
    const std::string_view words = "#define VALUE v[1]\nBuffer<uint> v";
    EXPECT_EQ(read(words, buffer(R"("format": "r16u", "integers": [1, 2, 3])"), "2").exit_code, 0);
    EXPECT_TRUE(is_refused(read(words, buffer(R"("format": "r16u", "integers": [65536])"), "1"), 2, "cannot hold"));
    EXPECT_TRUE(is_refused(read(words, buffer(R"("integers": [1, 2])"), "2", R"(, "resources": {"v": "v", "t0": "v"})"),
                           2, "bound by name too"));

    const std::string_view texel = "#define VALUE v.Load(int3(3, 3, 1))\nTexture2D<uint> v";
    for (const std::string clear : {"7", "16777217", "4294967295"})
        EXPECT_EQ(read(texel, target(R"("format": "r32u", "clear": )" + clear), clear).exit_code, 0) << clear;
    EXPECT_TRUE(is_refused(read(texel, target(R"("format": "r8u", "clear": 300)"), "1"), 2, "cannot hold"));
    EXPECT_TRUE(is_refused(read(texel, target(R"("format": "rgba8", "clear": 255)"), "1"), 2, "from 0 to 1"));

    EXPECT_TRUE(is_refused(read(texel, target(R"("size": [16384, 16384])"), "1"), 2, "pixels in all"));

    const std::string spare = buffer(R"("floats": [1, 1, 1])");
    const std::string_view scale = "#define VALUE gScale\nfloat gScale = 1";
    EXPECT_TRUE(is_refused(read(scale, spare, "1", "", R"({"type": "constants", "values": {"gScael": 2}},)"), 2,
                           "did you mean 'gScale'"));
    EXPECT_EQ(read("#define VALUE gX\nfloat gX = 1, gNearZ", spare, "1", "",
                   R"({"type": "constants", "values": {"gNear": 2}},)")
                  .exit_code,
              0);
    EXPECT_TRUE(is_refused(read("#define VALUE view.x\nfloat3 view", spare, "1"), 2, "has no value"));
    EXPECT_TRUE(is_refused(read(scale, spare, "1", R"(, "constants": {"gScale": "world"})"), 2, "'world' is not"));
    write_scene("a.json", format_text(R"("o": {{"type": "buffer", "bytes": 4}}, "v": {{{}}})", spare),
                R"({"type": "compute_pass", "shader": "a.hlsl", "indirect": "v"})");
    EXPECT_TRUE(is_refused(run({"render", "a.json", "--save", "o=o.npy"}), 2, "'indirect' takes integers"));
}

TEST_F(Findings, DepthWithNoDepthTargetFails) {
    here.write("a.hlsl", "float4 main(out float z : SV_Depth) : SV_Target { z = 0.5; return 1; }");
    EXPECT_TRUE(is_refused(test(R"({"input": "a.hlsl", "size": "4x4"})"), 1, "writes SV_Depth, which has no target"));
    write_scene("a.json", "", R"({"type": "draw_pass", "shader": "a.hlsl", "vertices": 3, "depth_compare": "never"})");
    EXPECT_TRUE(is_refused(test(R"({"input": "a.json"})"), 2, "no 'depth' target"));
}

TEST_F(Findings, AnImportedFileMayHaveObjectsToSpare) {
    here.write("shapes.json",
               R"({"version": 1, "components": {"crate": {"type": "box"}, "ball": {"type": "sphere"}}})");
    here.write("a.json", R"({"version": 1, "import": ["shapes.json"], "scene": ["crate"]})");
    EXPECT_EQ(run({"render", "a.json", "--size", "8x8", "-o", "a.png"}).exit_code, 0);
}

TEST_F(Findings, AnOutputNeedsAFiniteValueAndNoNanButThoseThatAreStated) {
    const std::string_view cases = R"({"input": "fill.json", "outputs": ["t"]})";
    write_fill(R"("format": "rgba32f")", "return float4((1 / floor(p.x / 100)).xxx, 1);");
    EXPECT_TRUE(is_refused(test(cases), 1, "64 pixels are infinite in 't'"));
    EXPECT_TRUE(is_refused(run({"render", "fill.json", "--save", "t=t.exr"}), 1, "[nan]"));
    write_fill(R"("format": "r32f", "size": [3, 1])", "return sqrt(p.x - 2);");
    EXPECT_TRUE(is_refused(test(R"({"input": "fill.json", "outputs": "t", "expect": {"of": "t", "floats": ["NaN"]}})"),
                           1, "1 pixel is NaN in 't', the first at (1, 0)"));
    EXPECT_EQ(
        test(R"({"input": "fill.json", "outputs": "t", "expect": {"of": "t", "floats": ["NaN", "NaN"]}})").exit_code,
        0);
    write_fill(R"("format": "r32f")", "return 1 / floor(p.x);");
    EXPECT_EQ(test(cases).exit_code, 0) << "some infinity is no fault of an output";

    write_numbers(here / "a.npy", float_pixels({2, 1}, std::array{INFINITY, INFINITY}));
    EXPECT_EQ(run({"compare", "a.npy", "a.npy"}).exit_code, 1);
}

TEST_F(Findings, NanIsFoundWhereALaterPassWouldSwallowIt) {
    here.write("a.hlsl", R"(RWStructuredBuffer<float> b; StructuredBuffer<float> source;
        [numthreads(1, 1, 1)] void main(uint i : SV_DispatchThreadID) { b[i] = sqrt(0.5 - i); }
        float4 show() : SV_Target { return asuint(source[1]) == 0 ? 0.5 : 1; })");
    write_scene("a.json", R"("b": {"type": "buffer", "bytes": 8})",
                R"({"type": "compute_pass", "id": "root", "shader": "a.hlsl", "threads": [2]},
                   {"type": "fullscreen_pass", "shader": "a.hlsl", "entry": "show", "resources": {"source": "b"}})");
    EXPECT_TRUE(is_refused(test(R"({"input": "a.json"})"), 1,
                           "1 element is NaN in 'b', the first at [1]; they come from the pass 'root'"));
}

TEST_F(Findings, RenderFindsNanInAMiddleFrameAndWritesNothing) {
    write_shader("a.hlsl", "return sqrt(abs(frame - 2.0) - 0.5);");
    EXPECT_TRUE(is_refused(run({"render", "a.hlsl", "--frames", "5", "--size", "8x8", "-o", "out/{frame}.png"}), 1,
                           "frame 2: 64 pixels are NaN"));
    EXPECT_FALSE(exists(here / "out"));
}

TEST_F(Findings, WhatDrawsNothingIsBlank) {
    write_shader("none.hlsl", "if (p.x > 0) discard; return 1;");
    EXPECT_TRUE(is_refused(test(R"({"input": "none.hlsl", "size": "8x8"})"), 2, "discards or misses every pixel"));
    EXPECT_TRUE(is_refused(run({"render", "none.hlsl", "-o", "a.png", "--size", "8x8"}), 2, "[blank]"));
    write_fill(R"("format": "rgba16f")", "if (p.x > 0) discard; return 1;");
    EXPECT_TRUE(is_refused(test(R"({"input": "fill.json", "outputs": "t"})"), 2, "'t' is blank"));
    write_png(here / "black.png", Image({8, 8}, {0, 0, 0, 255}));
    EXPECT_TRUE(is_refused(test(R"({"image": "black.png"})"), 2, "the picture is all black"));

    // These write the colour that was there already.
    write_shader("black.hlsl", "return float4(0, 0, 0, 1);");
    write_fill(R"("format": "rgba16f")", "return 0;");
    EXPECT_EQ(
        test(R"({"input": "black.hlsl", "size": "8x8", "background": "black"}, {"input": "fill.json", "outputs": "t"},
                      {"name": "night", "image": "black.png", "allow-blank": true})")
            .exit_code,
        0);
}

TEST_F(Findings, AnotherProgramsPictureIsHeldToItsOptions) {
    write_png(here / "a.png", Image({8, 4}, {9, 9, 9, 255}));
    EXPECT_TRUE(
        is_refused(test(R"({"image": "a.png", "size": "8x8"})"), 1, "the picture is 8x4, and the case's size is 8x8"));
    EXPECT_TRUE(is_refused(test(R"({"image": "a.png"})", {"--update", "--size", "8x8"}), 1, "the picture is 8x4"));
    EXPECT_TRUE(is_refused(test(R"({"image": "a.png", "bit-depth": 16})"), 1, "the picture has 8 bits"));
    EXPECT_TRUE(is_refused(test(R"({"image": "a.png", "orbit": [0, 90]})"), 1, "'orbit' has no effect"));
    EXPECT_TRUE(is_refused(
        test(R"({"image": "a.png", "tolerance": "levels=255,flip=0.1", "expect": {"at": [0, 0], "color": "#FF0000"}})"),
        1, "expected #FF0000 within 1"));
    EXPECT_EQ(test(R"({"image": "a.png", "size": "8x4", "bit-depth": 8})").exit_code, 0);
}

TEST_F(Findings, TestChecksBudgetsOnCounters) {
    write_scene("a.json", "", R"({"type": "box"}, {"type": "sphere", "position": [2, 0, 0]})");
    const auto with = [&](std::string_view budget, Words more = {}) {
        return test(format_text(R"({{"input": "a.json", "golden": false, "budget": {{{}}}}})", budget),
                    std::move(more));
    };
    EXPECT_TRUE(is_refused(with(R"("draws": 1)"), 1, "draws is 2, over its budget of 1"));
    EXPECT_TRUE(is_refused(with(R"("draws/opaque": 1, "gpu_memory_bytes": 1)"), 1, "draws/opaque is 2"));
    EXPECT_TRUE(is_refused(with(R"("draws/opaqeu": 9)"), 1, "[unchecked]"));
    EXPECT_TRUE(is_refused(with(R"("draws": 1)", {"--ignore-budgets"}), 2, "nothing to test"));
    const auto met = with(R"("draws": 2, "gpu_ms": 0.000001)");
    EXPECT_EQ(met.exit_code, 0);
    EXPECT_EQ(met.errors, "");
}

TEST_F(Findings, AColourInLevelsNeedsLenient) {
    write_scene("a.json", "", R"({"type": "box", "material": {"type": "pbr", "color": [200, 100, 0]}})");
    EXPECT_TRUE(is_refused(run({"render", "a.json", "-o", "a.png"}), 2, "write '#RRGGBB'"));
    EXPECT_EQ(run({"render", "a.json", "-o", "a.png", "--lenient"}).exit_code, 0);
}

TEST_F(Findings, TwoScenesDifferInWhatTheyComputeHowTheyMoveAndWhatIsOutOfView) {
    const auto differ = [&](std::string_view components, std::string_view scene, std::string_view from,
                            std::string_view to, std::string_view part) {
        write_scene("a.json", components, scene);
        write_scene("b.json", components, replace_all(scene, from, to));
        if (const auto same = run({"compare", "a.json", "a.json", "--size", "32x32"}); same.exit_code != 0)
            return testing::AssertionFailure() << same.output << same.errors;
        return is_refused(run({"compare", "a.json", "b.json", "--size", "32x32", "--results", "r"}), 1, part);
    };
    here.write("a.hlsl", "RWStructuredBuffer<uint> b; [numthreads(1, 1, 1)] void main() { b[0] = N; }");
    EXPECT_TRUE(differ(R"("b": {"type": "buffer", "bytes": 4})",
                       R"({"type": "compute_pass", "shader": "a.hlsl", "defines": ["N=1"], "threads": [1]})", "N=1",
                       "N=2", "[0]: expected 1, found 2"));
    EXPECT_TRUE(differ("", R"({"type": "box", "spin": [0, 20, 0]})", "20", "-20", "time-0.37: MISMATCH"));
    const std::string_view room =
        R"({"type": "box"}, {"type": "box", "position": [0, 0, 9]}, {"type": "box", "position": [0, -9, 0]},
                                     {"type": "camera", "position": [1, 1, 2], "target": [0, 0, 0], "fov": 10})";
    EXPECT_TRUE(differ("", room, "[1, 1, 2]", "[2, 1, 2]", "own-camera: MISMATCH"));
    EXPECT_TRUE(differ("", room, R"({"type": "box"},)", R"({"type": "box"}, {"type": "box", "position": [0, -8, 8]},)",
                       "MISMATCH"));
    EXPECT_TRUE(differ("", R"({"type": "box"})", "}", R"(}, {"type": "box", "position": [0, 500, 0]})", "[bounds]"));
}

TEST_F(Findings, AModelsReversedAnimationIsAMismatch) {
    // One triangle, and a move between two keys. The second file reads the times from the other end of the values.
    const auto write = [&](std::string_view name, int first_value) {
        here.write(name, format_text(
                             R"({{"asset": {{"version": "2.0"}}, "scenes": [{{"nodes": [0]}}], "nodes": [{{"mesh": 0}}],
            "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}}}]}}], "buffers": [{{"byteLength": 68, "uri": "a.bin"}}],
            "bufferViews": [{{"buffer": 0, "byteLength": 68}}],
            "accessors": [{{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]}},
                          {{"bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "SCALAR", "min": [0], "max": [1]}},
                          {{"bufferView": 0, "byteOffset": {}, "componentType": 5126, "count": 2, "type": "VEC3"}}],
            "animations": [{{"samplers": [{{"input": 1, "output": 2}}],
                             "channels": [{{"sampler": 0, "target": {{"node": 0, "path": "translation"}}}}]}}]}})",
                             first_value));
    };
    const std::array<float, 17> numbers{0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 0, 0, 0, 0, 0, 0, 0};
    here.write("a.bin", {reinterpret_cast<const char*>(numbers.data()), sizeof numbers});
    write("a.gltf", 0);
    write("b.gltf", 36);
    EXPECT_EQ(run({"compare", "a.gltf", "a.gltf", "--size", "32x32"}).exit_code, 0);
    EXPECT_TRUE(
        is_refused(run({"compare", "a.gltf", "b.gltf", "--size", "32x32"}), 1, "animation-0-time-0.13: MISMATCH"));
}

TEST_F(Findings, ReportRefusesAShardOfAnotherVersionOfTheSuite) {
    write_png(here / "a.png", Image({2, 2}, {9, 9, 9, 255}));
    const auto cases = R"({"name": "a", "image": "a.png"}, {"name": "b", "image": "a.png"TOLERANCE})";
    (void)test(replace_all(cases, "TOLERANCE", ""), {"--shard", "1/2", "--results", "one"});
    (void)test(replace_all(cases, "TOLERANCE", R"(, "tolerance": "exact")"), {"--shard", "2/2", "--results", "two"});
    EXPECT_TRUE(is_refused(run_frameproof_in(here.path(), {"report", "one", "two", "-o", "a.html"}), 2,
                           "another version of the suite"));
}

TEST_F(Findings, ACommandLineThatIsRefusedLeavesNoEarlierPass) {
    write_png(here / "a.png", Image({2, 2}, {9, 9, 9, 255}));
    for (const Words& mistake :
         std::vector<Words>{{"--updtae"}, {"--size", "big"}, {"--shard", "3/2"}, {"--per-adapter"}}) {
        ASSERT_EQ(test(R"({"image": "a.png"})", {"--update", "--results", "r"}).exit_code, 0);
        Words words = mistake;
        words.insert(words.end(), {"--results", "r"});
        EXPECT_EQ(test(R"({"image": "a.png"})", words).exit_code, 2);
        EXPECT_FALSE(exists(here / "r/results.json") || exists(here / "r/junit.xml")) << mistake[0];
    }
}

} // namespace
} // namespace frameproof
