#include "golden/run/approve.h"
#include "golden/run/runner.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/image/npy.h"
#include "renderer/image/png.h"
#include "renderer/testing/rendering.h"

#include <cmath>

namespace frameproof {
namespace {

/// Suites of targets, buffers and floats, and the ways in which one could pass while checking nothing.
class NumberRun : public testing::Test {
protected:
    NumberRun() {
        folder.write("ramp.hlsl",
                     "float4 main(float4 p : SV_Position) : SV_Target { return float4(p.xy * GAIN, -1, 0); }");
        folder.write("ramp.json", R"({"version": 1, "components": {
            "light": {"type": "target", "format": "rgba32f"}, "table": {"type": "buffer", "floats": [0.1, -2, 3]}},
            "scene": [{"type": "fullscreen_pass", "id": "fill", "shader": "ramp.hlsl", "targets": ["light"]}]})");
    }
    RunResults run(std::string_view cases, RunOptions options = {}, std::string_view gain = "10") const {
        const std::string text = format_text(
            R"({{"version": 1, "defaults": {{{}"adapter": "{}", "define": "GAIN={}"}}, "cases": [{}]}})",
            contains(cases, "input") ? R"("size": "4x2", )" : "", test_device_settings().adapter, gain, cases);
        options.results = folder / "results";
        return run_suite(load_suite(folder.write("suite.json", text)), options);
    }
    static std::string text_of(const RunResults& results, size_t index = 0) {
        const CaseResult& result = results.cases.at(index);
        return format_text("{}: {} | {}", result.status_name(), join(result.reasons, "; "),
                           join(result.warnings, "; "));
    }

    TempFolder folder;
    CapturedWarnings warnings;
};

TEST_F(NumberRun, OnDeviceAnOutputIsUpdatedComparedAndApprovedWithNoPicture) {
    const auto cases = R"({"input": "ramp.json", "outputs": ["light"]})";
    EXPECT_TRUE(contains(text_of(run(cases, {.update = true})), "updated"));
    EXPECT_FALSE(exists(folder / "goldens/ramp.png"));
    const Golden golden = read_golden(folder / "goldens/ramp.light.exr");
    EXPECT_EQ(golden.values.numbers().at(7, 0), 35);
    EXPECT_EQ(golden.adapter->name, test_renderer().adapter().name);

    const RunResults failed = run(cases, {}, "11");
    EXPECT_EQ(text_of(failed),
              "failed: light: (0, 0) R: expected 5, found 5.5; 15 more values are wrong, within 4x2 at "
              "(0, 0); light was last written by the pass 'fill' | ");
    EXPECT_TRUE(failed.unused_goldens.empty());
    folder.write("results/results.json", to_json_text(failed.to_json()));
    const RunResults stored = RunResults::load(folder / "results");
    EXPECT_EQ(to_json_text(stored.to_json()), to_json_text(failed.to_json()));
    const std::vector<Path> written = approve_candidates(stored, {.suite = folder / "suite.json", .per_adapter = true});
    ASSERT_EQ(written.size(), 1U);
    EXPECT_TRUE(contains(to_utf8(written[0]), "goldens/@"));
    EXPECT_EQ(text_of(run(cases, {}, "11")), "passed:  | ");
}

TEST_F(NumberRun, OnDeviceExpectationsReadTargetsAndBuffers) {
    const RunResults results = run(R"({"input": "ramp.json", "name": "{n}", "matrix": {"n": {
        "right": {"allow": "unchecked", "expect": [{"of": "light", "at": [3, 1], "floats": [35, 15, -1]}, {"of": "light", "offset": 4, "floats": 15},
                             {"of": "light", "region": [2, 0, 1, 2], "floats": [25.4], "within": 0.5},
                             {"of": "table", "floats": [0.1, -2], "within": 0}, {"of": "table", "at": 2, "integers": 1077936128}]},
        "wrong": {"outputs": "light", "expect": {"of": "table", "offset": 1, "floats": [-2.5, "NaN"], "relative": 0.1}},
        "past": {"expect": {"of": "table", "offset": 3, "floats": 0}},
        "unknown": {"outputs": "lihgt"}}}})",
                                   {.update = true});
    EXPECT_EQ(text_of(results, 0),
              "passed:  | no pass writes 'table', so it holds only its initial contents [unchecked]");
    EXPECT_TRUE(
        contains(text_of(results, 1), "table[1]: expected -2.5, found -2; of the 2 stated, 1 more value is wrong"));
    EXPECT_FALSE(results.cases[1].approvable);
    EXPECT_FALSE(exists(folder / "goldens"));
    EXPECT_TRUE(contains(text_of(results, 2), "error: table: 1 values are expected from offset 3, but there are 3"));
    EXPECT_TRUE(contains(text_of(results, 3), "did you mean 'light'"));
}

TEST_F(NumberRun, OnDeviceCountsAndMarksPixelsThatAreNotFinite) {
    folder.write(
        "nan.hlsl",
        "float4 main(float4 p : SV_Position) : SV_Target { return float4(sqrt(2 - p.x), 1 / floor(p.y), 0, 1); }");
    EXPECT_TRUE(contains(text_of(run(R"({"input": "nan.hlsl"})", {.update = true})),
                         "4 pixels are NaN and 2 pixels are infinite in the picture, the first at (0, 0)"));
    const Image marks = read_png(folder / "results/images/nan.diff.png");
    EXPECT_EQ(marks.at(3, 1), (Rgba8{255, 0, 255, 255}));
    EXPECT_NE(marks.at(1, 1), (Rgba8{255, 0, 255, 255}));
}

TEST_F(NumberRun, OnDeviceNamesThePassInWhichNanStarts) {
    folder.write("chain.hlsl", R"(Texture2D<float4> light;
        float4 fine(float4 p : SV_Position) : SV_Target { return p; }
        float4 root(float4 p : SV_Position) : SV_Target { return sqrt(3 - p.x); }
        float4 show(float4 p : SV_Position) : SV_Target { return light.Load(int3(p.xy, 0)); })");
    folder.write("chain.json",
                 R"({"version": 1, "components": {"light": {"type": "target", "format": "FORMAT"}}, "scene": [
        {"type": "fullscreen_pass", "id": "first", "shader": "chain.hlsl", "entry": "fine", "targets": ["light"]},
        {"type": "fullscreen_pass", "id": "second", "shader": "chain.hlsl", "entry": "root", "targets": ["light"]},
        {"type": "fullscreen_pass", "id": "third", "shader": "chain.hlsl", "entry": "show"}]})");
    for (const char* format : {"rgba16f", "rgba8"}) {
        folder.write("typed.json", replace_all(read_file(folder / "chain.json"), "FORMAT", format));
        const std::string text = text_of(run(R"({"input": "typed.json"})"));
        EXPECT_TRUE(contains(text, "2 pixels are NaN in "));
        EXPECT_TRUE(contains(text, "the first at (3, 0); they come from the pass 'second'"));
    }
}

TEST_F(NumberRun, OnDeviceComputeFindsOneWrongValueInEachOfTheProjectsCases) {
    std::filesystem::copy(source_path("golden/scenes"), folder / "scenes", std::filesystem::copy_options::recursive);
    const auto spoil = [&](std::string_view name, std::string_view from, std::string_view to) {
        folder.write(name, replace_all(read_file(folder / name), from, to));
    };
    spoil("scenes/numbers/prefix_sum.hlsl", "sums[i] = sum", "sums[i] = sum + (i == 37 ? 1 : 0)");
    spoil("scenes/numbers/histogram.hlsl", "[bits], 1)", "[bits], number == 63 ? 0 : 1)");
    spoil("scenes/numbers/hdr.hlsl", "sum / 4",
          "sum / 4 + float4(0, 0, corner.x == 4 && corner.y == 2 ? 0.001 : 0, 0)");
    const Suite suite = load_suite(folder.write("suite.json", read_file(source_path("golden/suite.json"))),
                                   {{"adapter", test_device_settings().adapter}});
    const RunResults results = run_suite(suite, {.results = folder / "results", .selection = {.tags = {"numbers"}}});
    EXPECT_TRUE(contains(text_of(results, 0), "failed: sums[37]: expected 1444, found 1445; no other value is wrong"));
    EXPECT_TRUE(contains(text_of(results, 1), "failed: bins[6]: expected 924, found 923; no other value is wrong"));
    EXPECT_TRUE(contains(text_of(results, 2), "bloom: (2, 1) B: expected 21, found 21.001; no other value is wrong"));
}

TEST_F(NumberRun, OnDeviceComputeRunsASequenceOnceAndWarnsInEachOfItsFrames) {
    folder.write("count.hlsl",
                 R"(RWStructuredBuffer<uint> count; struct Step { float time, unset; }; cbuffer Steps { Step each; };
        [numthreads(1, 1, 1)] void main() { count[0] += 1 + uint(each.unset); })");
    folder.write("count.json",
                 R"({"version": 1, "components": {"count": {"type": "buffer", "bytes": 4, "persist": true}},
        "scene": [{"type": "compute_pass", "shader": "count.hlsl", "threads": [1]}]})");
    const RunResults results = run(R"({"input": "count.json", "frames": 6, "outputs": "count", "lenient": true})",
                                   {.shard = {2, 2}, .update = true});
    ASSERT_EQ(results.cases.size(), 3U);
    for (size_t i = 0; i < 3; ++i) {
        EXPECT_EQ(read_numbers(folder / format_text("goldens/count-{:04}.count.npy", 2 * i + 1)).at(0, 0), 2 * i + 2);
        EXPECT_TRUE(contains(text_of(results, i), "each.unset"));
    }
}

TEST_F(NumberRun, AnImageKeepsItsFormatAndItsDepth) {
    write_numbers(folder / "a.npy", float_pixels({2, 1}, std::array{1.0F, 1e9F}));
    write_numbers(folder / "b.exr", float_pixels({2, 1}, std::array{1.0F, 1e9F}));
    write_numbers(folder / "c.png", make_pixels(PixelFormat::rgba16, {1, 1}, "\1\x80\1\x80\1\x80\xFF\xFF"));
    write_png(folder / "goldens/c.png", Image({1, 1}, {128, 128, 128, 255}));
    const auto cases = R"({"image": "c.png", "tolerance": "exact"}, {"image": "a.npy"},
                          {"image": "b.exr", "expect": {"at": [1, 0], "floats": 1e9}})";
    EXPECT_TRUE(contains(text_of(run(cases)), "failed: the reference holds unorm8 and the test unorm16"));
    EXPECT_EQ(run(cases, {.update = true}).exit_code(), ExitCode::ok);
    for (const char* name : {"a.npy", "b.exr", "c.png"})
        EXPECT_EQ(read_numbers(folder / "goldens" / name), read_numbers(folder / name));
}

TEST_F(NumberRun, UpdateRefusesAMaskThatCoversEverything) {
    write_png(folder / "white.png", Image({2, 2}, {255, 255, 255, 255}));
    EXPECT_TRUE(contains(text_of(run(R"({"image": "white.png", "mask": "white.png"})", {.update = true})),
                         "error: every pixel is masked"));
    EXPECT_FALSE(exists(folder / "goldens"));
}

TEST_F(NumberRun, ABudgetOnAnImageAndAnImageThatIsItsOwnGoldenCheckNothing) {
    write_png(folder / "goldens/a.png", Image({4, 2}, {9, 9, 9, 255}));
    write_png(folder / "a.png", Image({4, 2}, {9, 9, 9, 255}));
    EXPECT_TRUE(
        contains(text_of(run(R"({"image": "a.png", "budget": {"draws": 1}})")), "failed: 'budget' has no effect"));
    EXPECT_TRUE(contains(text_of(run(R"({"image": "goldens/a.png"})")), "its own golden"));
}

TEST_F(NumberRun, ConfinesGoldensToTheirFolder) {
    const Image outside({2, 2}, {9, 9, 9, 255});
    write_png(folder / "outside.png", outside);
    write_png(folder / "in/a.png", Image({2, 2}, {99, 9, 9, 255}));
    std::filesystem::create_directory(folder / "goldens");
    std::error_code error;
    std::filesystem::create_symlink(folder / "outside.png", folder / "goldens/a.png", error);
    if (error) GTEST_SKIP() << "this system makes no links";
    for (const bool update : {false, true})
        EXPECT_TRUE(contains(text_of(run(R"({"image": "in/a.png", "confine": "in"})", {.update = update})),
                             "through a link, this leads outside"));
    EXPECT_EQ(read_png(folder / "outside.png"), outside);
    EXPECT_FALSE(exists(folder / "results/images"));
}

TEST_F(NumberRun, OnDeviceMinAndMaxBoundEveryValueAndNameTheWorst) {
    // The target holds (10 x + 5, 10 y + 5, -1, 0).
    const auto bounded = [&](std::string_view keys) {
        return text_of(run(format_text(R"({{"input": "ramp.json", "golden": false, "expect": [
            {{"of": "light", "min": -1}}, {{"of": "light", {}}}]}})",
                                       keys)));
    };
    EXPECT_EQ(bounded(R"("min": -1, "max": 35)"), "passed:  | ");
    EXPECT_EQ(
        bounded(R"("max": 20)"),
        "failed: light: (3, 0) R: expected at most 20, found 35; 3 more values are wrong, and none is further out; "
        "light was last written by the pass 'fill' | ");
    EXPECT_TRUE(contains(bounded(R"("max": 20, "region": [0, 0, 2, 2])"), "passed"));
    EXPECT_TRUE(contains(bounded(R"("min": [5, 5], "max": [35, 15])"), "passed"));
    EXPECT_TRUE(contains(bounded(R"("min": [5, 6])"), "(0, 0) G: expected at least 6, found 5"));
    EXPECT_TRUE(contains(bounded(R"("max": 1, "region": [3, 0, 2, 1])"), "lies outside"));
}

TEST_F(NumberRun, NanBreaksAnyBoundAndABoundThatCannotFailIsRefused) {
    const std::vector<float> values{0.1F, NAN};
    folder.write("errors.npy", encode_npy(float_pixels({2, 1}, values)));
    write_png(folder / "grey.png", Image({1, 1}, {51, 51, 51, 255}));
    const auto bounded = [&](std::string_view file, std::string_view keys) {
        return text_of(
            run(format_text(R"({{"image": "{}", "golden": false, "allow": "nan", "expect": {{{}}}}})", file, keys)));
    };
    EXPECT_TRUE(contains(bounded("errors.npy", R"("max": 0.1, "at": [0, 0])"), "passed"));
    EXPECT_TRUE(contains(bounded("errors.npy", R"("max": 0.1)"), "found NaN"));
    EXPECT_TRUE(contains(bounded("grey.png", R"("min": [0.2], "max": [0.2])"), "passed"));
    EXPECT_TRUE(contains(bounded("grey.png", R"("max": 255)"), "failed: a unorm8 is always at most 255"));
    EXPECT_TRUE(contains(bounded("grey.png", R"("floats": 0.2, "within": 0.7)"), "passed"));
    EXPECT_TRUE(contains(bounded("grey.png", R"("floats": 0.2, "within": 2)"), "cannot fail"));
    EXPECT_TRUE(contains(bounded("grey.png", R"("integers": 51, "within": 203)"), "passed"));
    EXPECT_TRUE(contains(bounded("grey.png", R"("integers": 51, "within": 204)"), "cannot fail"));
}

TEST_F(NumberRun, BoundsNeverGuessWhetherPlainWordsAreFloats) {
    const auto bounded = [&](uint32_t word, std::string_view keys) {
        const std::string bytes(reinterpret_cast<const char*>(&word), sizeof word);
        folder.write("words.npy", encode_npy(make_buffer({{"", NumberType::uint32}}, bytes + bytes)));
        return text_of(run(format_text(R"({{"image": "words.npy", "golden": false, "expect": {{{}}}}})", keys)));
    };
    const auto quarter = std::bit_cast<uint32_t>(0.25F);
    EXPECT_TRUE(contains(bounded(1000, R"("max": 99.5)"), "found 1000"));
    EXPECT_TRUE(contains(bounded(UINT32_MAX, R"("max": 99)"), "found 4294967295"));
    EXPECT_TRUE(contains(bounded(quarter, R"("max": 0.2)"), "found 0.25"));
    EXPECT_TRUE(contains(bounded(quarter, R"("min": 1)"), "only one reading"));
    EXPECT_TRUE(contains(bounded(quarter, R"("min": 1, "as": "floats")"), "found 0.25"));
    EXPECT_TRUE(contains(bounded(quarter, R"("min": 1, "as": "integers")"), "passed"));
}

TEST_F(NumberRun, OnDeviceNumbersOfOneKindAreReadAsTheOtherOnlyIfLenient) {
    folder.write("copy.hlsl", "StructuredBuffer<TYPE> from; RWStructuredBuffer<float> to;\n"
                              "[numthreads(1, 1, 1)] void main() { to[0] = from[0]; }");
    const auto copied = [&](std::string_view contents, std::string_view type, double value, bool lenient = false) {
        return text_of(run(format_text(
            R"({{"name": "a", "define": "TYPE={}", "lenient": {}, "expect": {{"of": "to", "floats": {}}}, "input": {{
                "components": {{"from": {{"type": "buffer", {}}}, "to": {{"type": "buffer", "bytes": 4}}}},
                "scene": [{{"type": "compute_pass", "shader": "copy.hlsl", "threads": 1}}]}}}})",
            type, lenient, value, contents)));
    };
    folder.write("floats.npy", encode_npy(float_pixels({1, 1}, std::vector{2.0F})));
    EXPECT_EQ(copied(R"("floats": [2])", "float", 2), "passed:  | ");
    EXPECT_EQ(copied(R"("integers": [2])", "int", 2), "passed:  | ");
    EXPECT_EQ(copied(R"("integers": [0])", "float", 0), "passed:  | ");
    EXPECT_TRUE(contains(copied(R"("integers": [2])", "float", 2), "error: "));
    EXPECT_TRUE(contains(copied(R"("file": "floats.npy")", "uint", 2), "'from' holds floats"));
    EXPECT_TRUE(contains(copied(R"("floats": [2])", "uint", 0x40000000, true), "passed"));
}

TEST_F(NumberRun, OnDeviceAPixelShadersOutputWithNoTargetIsUnchecked) {
    folder.write("two.hlsl", "void main(out float4 a : SV_Target0, out float4 b : SV_Target1) { a = 1; b = 0.5; }");
    EXPECT_TRUE(contains(text_of(run(R"({"input": "two.hlsl"})", {.update = true})),
                         "failed: the pass 'two' writes SV_Target1, which has no target"));
}

TEST_F(NumberRun, OnDeviceASceneMayBeWrittenInItsCase) {
    const auto with_first = [&](int first) {
        return format_text(R"({{"name": "from-{0}", "golden": false, "expect": {{"of": "light", "floats": [{0}, 5]}},
            "input": {{"components": {{"light": {{"type": "target", "format": "rgba32f", "size": 1}}}},
                      "scene": [{{"type": "fullscreen_pass", "shader": "{1}", "targets": ["light"]}}]}}}})",
                           first, first == 5 ? "ramp.hlsl" : "other.hlsl");
    };
    folder.write("other.hlsl", "float4 main() : SV_Target { return float4(7, 5, 0, 0); }");
    const RunResults results = run(with_first(5) + ',' + with_first(7));
    EXPECT_EQ(text_of(results, 0), "passed:  | ");
    EXPECT_EQ(text_of(results, 1), "passed:  | ");
}

} // namespace
} // namespace frameproof
