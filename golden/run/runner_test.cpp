#include "golden/run/runner.h"

#include "golden/run/approve.h"
#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/core/text.h"
#include "renderer/core/write_file.h"
#include "renderer/image/png.h"
#include "renderer/image/png_chunks.h"
#include "renderer/testing/rendering.h"

namespace frameproof {
namespace {

using Texts = std::vector<std::string>;

Image flat(uint8_t level) {
    return Image({8, 8}, {level, level, level, 255});
}

class SuiteRun : public testing::Test {
protected:
    SuiteRun() {
        write_png(folder / "dark.png", flat(50));
        write_png(folder / "light.png", flat(200));
        folder.write("red.hlsl", "float4 main(float4 p : SV_Position) : SV_Target { return float4(1, 0, 0, 1); }");
    }
    RunResults run(std::string_view cases, RunOptions options = {}) const {
        const std::string text = format_text(R"({{"version": 1, "defaults": {{"size": "8x8", "adapter": "{}"}},
                                                  "cases": [{}]}})",
                                             test_device_settings().adapter, cases);
        options.results = folder / "results";
        return run_suite(load_suite(folder.write("suite.json", text)), options);
    }
    static Texts statuses(const RunResults& results) {
        Texts names;
        for (const CaseResult& result : results.cases) names.emplace_back(result.status_name());
        return names;
    }
    static std::string why(const RunResults& results, size_t index = 0) {
        return join(results.cases.at(index).reasons, "\n");
    }

    TempFolder folder;
};

TEST_F(SuiteRun, AGoldenInAMisspeltVariantIsUnused) {
    for (const char* variant : {"", "@software", "@my-gpu", "@sofware", "@NVIDIA"})
        write_png(folder / "goldens" / variant / "dark.png", flat(50));
    EXPECT_EQ(run(R"({"image": "dark.png"})").unused_goldens, (Texts{"@NVIDIA/dark.png", "@sofware/dark.png"}));
}

TEST_F(SuiteRun, AKnownFailureExcusesNeitherAMissingGoldenNorACheckThatCannotFail) {
    const auto known = [&](std::string_view keys) {
        return statuses(run(format_text(R"({{"image": "dark.png", "known-failure": "dim", {}}})", keys))).at(0);
    };
    const std::string_view broken = R"("expect": {"max": 0.1})";
    EXPECT_EQ(known(broken), "failed");
    write_png(folder / "goldens/dark.png", flat(50));
    EXPECT_EQ(known(broken), "known-failure");
    EXPECT_EQ(known(R"("tolerance": "levels=255,drift=none")"), "failed");
}

TEST_F(SuiteRun, KeepsPicturesOnlyOfWhatFails) {
    write_png(folder / "goldens/same.png", flat(51));
    write_png(folder / "goldens/light.png", flat(50));
    write_png(folder / "goldens/old.png", flat(0));
    folder.write("results/results.json", to_json_text(run(R"({"name": "old", "image": "dark.png"})").to_json()));
    ASSERT_TRUE(exists(folder / "results/images/old.diff.png"));
    folder.write("results/images/notes.txt", "the user's");
    const RunResults results =
        run(R"({"image": "dark.png"}, {"image": "light.png"}, {"name": "same", "image": "dark.png"})");
    EXPECT_EQ(statuses(results), (Texts{"missing", "failed", "passed"}));
    EXPECT_EQ(results.exit_code(), ExitCode::check_failed);
    Texts kept = folder.files();
    std::erase_if(kept, [](const std::string& name) { return !name.starts_with("results/"); });
    EXPECT_EQ(kept,
              (Texts{"results/images/dark.candidate.png", "results/images/light.candidate.png",
                     "results/images/light.diff.png", "results/images/light.golden.png", "results/images/notes.txt"}));
}

TEST_F(SuiteRun, UpdateRewritesOnlyWhatFailsAndByRenaming) {
    write_png(folder / "goldens/dark.png", flat(51));
    write_png(folder / "goldens/light.png", flat(0));
    // A second name for the old file would see any write into it, which a kill could leave half done.
    std::filesystem::create_hard_link(folder / "goldens/light.png", folder / "old.png");
    const RunResults results = run(R"({"image": "dark.png"}, {"image": "light.png"})", {.update = true});
    EXPECT_EQ(statuses(results), (Texts{"passed", "updated"}));
    EXPECT_EQ(results.exit_code(), ExitCode::ok);
    EXPECT_EQ(read_png(folder / "goldens/dark.png"), flat(51));
    EXPECT_EQ(read_png(folder / "goldens/light.png"), flat(200));
    EXPECT_EQ(read_png(folder / "old.png"), flat(0));
}

TEST_F(SuiteRun, AGoldenThatCannotBeWrittenEndsTheRun) {
    folder.write("goldens/in", "a file, where a folder is needed");
    EXPECT_TRUE(fails_with(ExitCode::output_failure, {"dark.png", "cannot write"},
                           [&] { run(R"({"name": "in/dark", "image": "dark.png"})", {.update = true}); }));
}

TEST_F(SuiteRun, OneBadCaseDoesNotStopTheRest) {
    const std::string pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n";
    folder.write("goldens/dark.png", pointer);
    const RunResults results =
        run(R"({"image": "none.png"}, {"image": "dark.png"}, {"image": "light.png"})", {.update = true});
    EXPECT_EQ(statuses(results), (Texts{"error", "error", "updated"}));
    EXPECT_EQ(results.exit_code(), ExitCode::bad_input);
    EXPECT_TRUE(contains(why(results, 1), "git lfs pull"));
    EXPECT_EQ(file_size(folder / "goldens/dark.png"), pointer.size());
}

TEST_F(SuiteRun, ABrokenExpectationIsNeverMadeAGolden) {
    const RunResults results = run(R"(
        {"image": "dark.png", "expect": [{"region": [1, 2, 3, 2], "color": "#3C3232", "within": 9}]},
        {"image": "light.png", "golden": false, "expect": [{"at": [7, 7], "color": [201, 200, 199]}]},
        {"name": "outside", "image": "dark.png", "expect": [{"at": [8, 0], "color": "#000000"}]})",
                                   {.update = true});
    EXPECT_EQ(statuses(results), (Texts{"failed", "passed", "error"}));
    EXPECT_EQ(why(results).substr(0, 50), "expected #3C3232 within 9 at (1, 2), found #323232");
    EXPECT_TRUE(
        fails_with(ExitCode::bad_input, {"expectation"}, [&] { approve_candidates(results, {.cases = {"dark"}}); }));
    EXPECT_FALSE(exists(folder / "goldens"));
}

TEST_F(SuiteRun, AppliesMasksAndTolerances) {
    Image spotted = flat(50);
    spotted.at(2, 3) = {255, 255, 255, 255};
    write_png(folder / "goldens/spot-mask.png", spotted);
    for (const char* name : {"plain", "masked", "ignored", "loose"})
        write_png(folder / format_text("goldens/{}.png", name), spotted);
    const auto cases = R"({"image": "dark.png", "name": "{how}", "matrix": {"how": {"plain": {},
        "masked": {"mask": "goldens/spot-mask.png"}, "ignored": {"ignore": [[2, 3, 1, 1]]}, "loose": {"tolerance": {"pixels": 1}}}}})";
    EXPECT_EQ(statuses(run(cases)), (Texts{"failed", "passed", "passed", "passed"}));
    EXPECT_EQ(statuses(run(cases, {.tolerance = Tolerance::parse("levels=205")})), Texts(4, "passed"));
    EXPECT_EQ(run(cases).unused_goldens, Texts{});
}

TEST_F(SuiteRun, ConfinesImagesAndMasks) {
    write_png(folder / "in/dark.png", flat(50));
    write_png(folder / "goldens/masked.png", flat(50));
    const RunResults results =
        run(R"({"image": "in/dark.png", "confine": "in"}, {"image": "light.png", "confine": "in"},
        {"name": "masked", "image": "in/dark.png", "mask": "dark.png", "confine": "in"})");
    EXPECT_EQ(statuses(results), (Texts{"missing", "error", "error"}));
    EXPECT_TRUE(contains(why(results, 1), "light.png: this lies outside"));
    EXPECT_TRUE(contains(why(results, 2), "dark.png: this lies outside"));
}

TEST_F(SuiteRun, PerAdapterNeverReplacesTheSharedGoldenOfAnImage) {
    write_png(folder / "goldens/dark.png", flat(0));
    EXPECT_TRUE(contains(why(run(R"({"image": "dark.png"})", {.update = true, .per_adapter = true})), "--per-adapter"));
    const RunResults failed = run(R"({"image": "dark.png"})");
    EXPECT_TRUE(
        fails_with(ExitCode::bad_input, {"--per-adapter"}, [&] { approve_candidates(failed, {.per_adapter = true}); }));
    EXPECT_EQ(read_png(folder / "goldens/dark.png"), flat(0));
}

TEST_F(SuiteRun, SkipsACaseThatHasOnlyABudget) {
    const std::string budget = R"({"input": "absent.glb", "golden": false, "budget": {"gpu_ms": 1}})";
    const RunResults results = run(budget + R"(, {"image": "dark.png"})", {.update = true});
    EXPECT_EQ(statuses(results), (Texts{"skipped", "updated"}));
    EXPECT_EQ(results.exit_code(), ExitCode::ok);
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"nothing to test"}, [&] { run(budget); }));
}

TEST_F(SuiteRun, ListsUnusedGoldensWhateverTheFilter) {
    for (const char* name : {"dark", "light", "gone", "@amd/light", "@amd/deep/gone"})
        write_png(folder / format_text("goldens/{}.png", name), flat(50));
    EXPECT_EQ(
        run(R"({"image": "dark.png"}, {"image": "light.png"})", {.selection = {.filters = {"dark"}}}).unused_goldens,
        (Texts{"@amd/deep/gone.png", "gone.png"}));
}

TEST_F(SuiteRun, ApprovesDownloadedResultsButNothingOutsideTheGoldens) {
    const std::string json = to_json_text(run(R"({"name": "a/<b>", "image": "dark.png"})").to_json());
    const TempFolder elsewhere;
    std::filesystem::rename(folder / "results", elsewhere / "download");
    const auto approve = [&](const std::string& text) {
        elsewhere.write("download/results.json", text);
        return approve_candidates(RunResults::load(elsewhere / "download"), {.suite = folder / "suite.json"});
    };
    EXPECT_TRUE(
        fails_with(ExitCode::bad_input, {"cannot name a case"}, [&] { approve(replace_all(json, "a/<b>", "../b")); }));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"variant"},
                           [&] { approve(replace_all(json, R"("variant": "")", R"("variant": "x/../..")")); }));
    EXPECT_FALSE(exists(folder / "goldens"));
    EXPECT_EQ(approve(json), std::vector{folder / "goldens/a/%3Cb%3E.png"});
}

TEST_F(SuiteRun, ADamagedCandidateApprovesNothing) {
    const RunResults results = run(R"({"image": "dark.png"}, {"image": "light.png"})");
    folder.write("results/images/light.candidate.png", encode_png(flat(1)).substr(0, 40));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"cut short"}, [&] { approve_candidates(results, {}); }));
    EXPECT_FALSE(exists(folder / "goldens"));
}

TEST_F(SuiteRun, ReportsEveryCaseInOrder) {
    std::string labels = R"("0": {})";
    for (int i = 1; i < 500; ++i) labels += format_text(R"(, "{}": {{}})", i);
    size_t seen = 0;
    const auto count = [&](const CaseResult& result, size_t done, size_t) {
        EXPECT_EQ(result.name, format_text("dark-{}", seen));
        EXPECT_EQ(done, ++seen);
    };
    run(R"({"image": "dark.png", "matrix": {"n": {)" + labels + "}}}", {.on_result = count});
    EXPECT_EQ(seen, 500U);
}

TEST_F(SuiteRun, OnDeviceSaysWhenTheAdapterOrDriverHasChanged) {
    AdapterRecord then(test_renderer().adapter());
    then.driver = "Older 1.0";
    folder.write("goldens/red.png", encode_golden(flat(0), then));
    EXPECT_TRUE(contains(why(run(R"({"input": "red.hlsl"})")), "the driver has changed: the golden is from Older 1.0"));
    then.name = "Other GPU";
    folder.write("goldens/red.png", encode_golden(flat(0), then));
    EXPECT_TRUE(
        contains(why(run(R"({"input": "red.hlsl"})")), "the adapter has changed: the golden is from Other GPU"));
}

TEST_F(SuiteRun, OnDeviceNamesAnotherRuntimeOrCompilerButDoesNotLoosenForIt) {
    const auto cases = R"({"input": "red.hlsl", "tolerance-elsewhere": "levels=255"})";
    AdapterRecord then(test_renderer().adapter());
    then.runtime = "vkd3d 0.1";
    then.compiler = "fxc 0.2";
    folder.write("goldens/red.png", encode_golden(flat(0), then));
    const std::string reasons = why(run(cases));
    EXPECT_TRUE(contains(reasons, "the Direct3D 12 runtime has changed: the golden is from vkd3d 0.1, this from "));
    EXPECT_TRUE(contains(reasons, "the shader compiler has changed: the golden is from fxc 0.2, this from "));
    then.runtime = then.compiler = "";
    folder.write("goldens/red.png", encode_golden(flat(0), then));
    EXPECT_FALSE(contains(why(run(cases)), "has changed"));
}

TEST_F(SuiteRun, OnDeviceLoosensOnlyForAGoldenFromElsewhere) {
    const auto cases = R"({"input": "red.hlsl", "tolerance-elsewhere": "levels=5"})";
    const Image nearly_red({8, 8}, {250, 0, 0, 255});
    AdapterRecord then(test_renderer().adapter());
    folder.write("goldens/red.png", encode_golden(nearly_red, then));
    EXPECT_EQ(statuses(run(cases)), Texts{"failed"});
    then.driver = "Older 1.0";
    folder.write("goldens/red.png", encode_golden(nearly_red, then));
    EXPECT_EQ(statuses(run(cases)), Texts{"passed"});
    EXPECT_TRUE(run(cases).cases[0].elsewhere);
    EXPECT_EQ(statuses(run(R"({"input": "red.hlsl"})")), Texts{"failed"});
}

TEST_F(SuiteRun, OnDeviceUpdateRenewsAGoldenFromAnotherDriverButNotAnotherAdapter) {
    const auto cases = R"({"input": "red.hlsl", "tolerance-elsewhere": "levels=5"})";
    const Image red({8, 8}, {255, 0, 0, 255});
    AdapterRecord then(test_renderer().adapter());
    then.driver = "Older 1.0";
    then.name += " (1.0)";
    folder.write("goldens/red.png", encode_golden(red, then));
    EXPECT_EQ(statuses(run(cases, {.update = true})), Texts{"updated"});
    EXPECT_FALSE(run(cases).cases[0].elsewhere);
    then.name = "Other GPU";
    folder.write("goldens/red.png", encode_golden(red, then));
    EXPECT_EQ(statuses(run(cases, {.update = true})), Texts{"passed"});
}

TEST_F(SuiteRun, OnDeviceFollowsTheSettingsOfASceneFile) {
    folder.write("pinned.json", R"({"version": 1, "settings": {"adapter": "no such adapter"}, "scene": []})");
    const Path suite = folder.write("pinned-suite.json", R"({"version": 1, "cases": [{"input": "pinned.json"}]})");
    EXPECT_EQ(run_suite(load_suite(suite), {.results = folder / "results"}).exit_code(), ExitCode::device_failure);

    folder.write("film.json", R"({"version": 1, "settings": {"frames": 3}, "scene": []})");
    const RunResults results = run(R"({"input": "film.json"}, {"name": "last", "input": "film.json", "frame": 2},
        {"name": "past", "input": "film.json", "frame": 3}, {"input": "red.hlsl", "frame": 20})");
    EXPECT_EQ(statuses(results), (Texts{"error", "missing", "error", "error"}));
    EXPECT_TRUE(contains(why(results, 0), "film.json: the scene has a sequence of 3 frames"));
    EXPECT_TRUE(contains(why(results, 2), "frames are 0 to 2"));
    EXPECT_TRUE(contains(why(results, 3), "frame 20 needs a longer sequence"));
}

TEST_F(SuiteRun, OnDeviceRefusesABlankFrameOnlyIfItsWholeSequenceIs) {
    // One triangle that faces +Z: (0, 0, 0), (1, 0, 0) and (0, 1, 0).
    folder.write("side.gltf", R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3",
                       "min": [0, 0, 0], "max": [1, 1, 0]}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"byteLength": 36,
                     "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}]})");
    const RunResults results = run(R"({"input": "side.gltf", "name": "{how}", "matrix": {"how": {
        "spin": {"orbit": "180,90", "turntable": 2}, "back": {"orbit": "180,90"}, "never": {"orbit": "180,90", "frames": 2}}}})");
    EXPECT_EQ(statuses(results), (Texts{"missing", "missing", "error", "error", "error"}));
    const Image back = read_png(folder / "results/images/spin-0000.candidate.png");
    EXPECT_EQ(back, Image({8, 8}, Settings().background));
}

TEST_F(SuiteRun, OnDeviceAnInternalErrorEndsOnlyItsCase) {
    folder.write("odd.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    Suite suite = load_suite(
        folder.write("suite.json",
                     R"({"version": 1, "cases": [{"input": "odd.obj", "size": "8x8"}, {"image": "dark.png"}]})"),
        {{"adapter", test_device_settings().adapter}});
    suite.cases[0].expectations.emplace_back(); // a colour with no region, which no suite can state
    const RunResults results = run_suite(suite, {.results = folder / "results"});
    EXPECT_EQ(statuses(results), (Texts{"error", "missing"}));
    EXPECT_TRUE(contains(why(results), "This is a bug in frameproof"));
    EXPECT_TRUE(contains(why(results), "frameproof --version"));
    EXPECT_EQ(results.exit_code(), ExitCode::internal_error);
    folder.write("stored.json", to_json_text(results.to_json()));
    EXPECT_EQ(RunResults::load(folder / "stored.json").exit_code(), ExitCode::internal_error);
}

TEST_F(SuiteRun, OnDeviceAnAdapterMayHaveItsOwnGolden) {
    write_png(folder / "goldens/red.png", flat(0));
    const RunResults updated = run(R"({"input": "red.hlsl"})", {.update = true, .per_adapter = true});
    const Golden own = read_golden(GoldenFolder(folder / "goldens").path_of("red", updated.cases[0].variant));
    EXPECT_EQ(to_image(own.values.view().value()), Image({8, 8}, {255, 0, 0, 255}));
    EXPECT_EQ(own.adapter->name, test_renderer().adapter().name);
    EXPECT_EQ(read_png(folder / "goldens/red.png"), flat(0));
    EXPECT_EQ(statuses(run(R"({"input": "red.hlsl"})")), Texts{"passed"});
}

TEST_F(SuiteRun, OnDeviceGoesOnAfterATimeoutOrAMissingAdapter) {
    if (test_renderer().adapter().kind != AdapterInfo::Kind::software) GTEST_SKIP() << "this would hold up a real GPU";
    folder.write("slow.hlsl", R"(float4 main(float4 p : SV_Position) : SV_Target {
        float sum = p.x;
        [loop] for (int i = 0; i < 20000 + p.y; ++i) sum = sin(sum + i);
        return float4(sum, 0, 0, 1);
    })");
    const RunResults results =
        run(R"({"input": "slow.hlsl", "size": "128x128", "timeout": 0.001}, {"input": "red.hlsl"},
                                      {"name": "nowhere", "input": "red.hlsl", "adapter": "no such adapter"},
                                      {"image": "dark.png"})",
            {.update = true});
    EXPECT_EQ(statuses(results), (Texts{"error", "updated", "error", "updated"}));
    EXPECT_EQ(results.cases[0].exit_code, ExitCode::device_failure);
    EXPECT_TRUE(contains(why(results, 2), "no such adapter"));
    EXPECT_EQ(results.exit_code(), ExitCode::device_failure);
}

TEST(GoldenFolder, PrefersTheAdapterThenItsVendorThenItsKind) {
    const TempFolder folder;
    const GoldenFolder goldens(folder.path());
    const AdapterRecord adapter(AdapterInfo{.name = "Intel(R) Arc(TM) A770 Graphics", .vendor_id = 0x8086});
    folder.write("@software/a.png", "x");
    EXPECT_EQ(goldens.variant_for("a", adapter), "");
    for (const char* variant : {"hardware", "intel", "intel-arc-a770-graphics"}) {
        folder.write(format_text("@{}/a.png", variant), "x");
        EXPECT_EQ(goldens.variant_for("a", adapter), variant);
    }
}

TEST(GoldenFolder, RefusesANewerRecord) {
    const TempFolder folder;
    const Path path = folder.write("a.png", with_png_text(encode_png(flat(1)), "", "frameproof", R"({"version": 2})"));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"a.png", "version 2 is newer"}, [&] { read_golden(path); }));
}

} // namespace
} // namespace frameproof
