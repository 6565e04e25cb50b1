#include "renderer/core/document.h"
#include "renderer/core/text.h"
#include "renderer/testing/rendering.h"

namespace frameproof {
namespace {

/// The real program on the software device, with the shortest runs. No test depends on how long anything took.
class BenchCommand : public testing::Test {
protected:
    static os::ProcessResult bench(const std::string& input, std::vector<std::string> more) {
        more.insert(more.begin(), {"bench", input, "--adapter=" + test_device_settings().adapter, "--size=32x32",
                                   "--runs=1", "--run-time=0", "--warm-up=0"});
        return run_frameproof(std::move(more));
    }

    /// The document that a command printed.
    Field printed(const os::ProcessResult& result) {
        document_.json = parse_json(result.output, result.errors);
        return document_.root();
    }

    static std::string stress(const std::string& name) { return to_utf8(source_path("golden/scenes/stress/" + name)); }

    TempFolder folder;
    std::string loop = stress("loop.hlsl");

private:
    Document document_;
};

TEST_F(BenchCommand, EachRunIsARepetitionWithItsPassesAndCounters) {
    const auto result = bench(loop, {"--runs=2", "--json", "--png", "--frames-in-flight=2"});
    EXPECT_EQ(result.exit_code, 0) << result.errors;
    const Field run = printed(result).at("benchmarks").items().at(1);
    EXPECT_EQ(run.at("repetition_index").number(), 1);
    EXPECT_EQ(run.at("iterations").number(), 3);
    EXPECT_EQ(run.at("flagged_frames").number(), 0);
    EXPECT_EQ(run.at("draws").number(), 1);
    for (const char* key : {"real_time", "cpu_time", "gpu_ms", "png_ms", "pass_ms/loop", "pass_ms/readback", "load_ms"})
        EXPECT_TRUE(run.find(key)) << key;
}

TEST_F(BenchCommand, ASceneWithinItsSuiteIsTimedAgainstAnother) {
    const auto suite = [&](const std::string& file, const std::string& type) {
        return to_utf8(
            folder.write(file, R"({"version": 1, "cases": [{"name": "shape", "input": {"scene": [{"type": ")" + type +
                                   R"("}]}}]})"));
    };
    const auto result = bench(suite("new.json", "sphere"),
                              {"--against=" + suite("old.json", "box"), "--metric=none", "--budget=primitives=+0%"});
    EXPECT_EQ(result.exit_code, 1) << result.errors;
    EXPECT_TRUE(contains(result.output, "over its budget"));
}

TEST_F(BenchCommand, ReadbackIsNoPartOfAFrameUnlessAskedFor) {
    EXPECT_FALSE(contains(bench(loop, {}).output, "readback"));
    EXPECT_TRUE(contains(bench(loop, {"--readback"}).output, "GPU: pass readback"));
}

TEST_F(BenchCommand, ASequenceIsTimedWhole) {
    EXPECT_EQ(printed(bench(loop, {"--frames=5", "--json"})).at("benchmarks").items().at(0).at("iterations").number(),
              5);
}

TEST_F(BenchCommand, ABudgetCatchesDoubledOverdraw) {
    const std::vector<std::string> arguments{"--against-option=sheets.grid=1,1,32", "--budget=pixel_invocations=+10%",
                                             "--metric=none"};
    EXPECT_EQ(bench(stress("fill_rate.json"), arguments).exit_code, 0);
    const auto doubled = bench(stress("fill_rate.json"),
                               {arguments[0], arguments[1], arguments[2], "--set=sheets.grid=1,1,64", "--json"});
    EXPECT_EQ(doubled.exit_code, 1);
    EXPECT_GE(printed(doubled).at("budgets").items().at(0).at("value").number(), 64 * 32 * 32);
}

TEST_F(BenchCommand, EachPassHasItsOwnCounters) {
    // The loop is one triangle over the whole picture.
    const auto result =
        bench(loop, {"--against-option=size=16x16", "--budget=primitives/loop=1", "--metric=none", "--json"});
    EXPECT_EQ(result.exit_code, 0) << result.errors;
    const Field root = printed(result);
    const Field overall = root.at("frameproof").at("benchmarks").at("loop").at("overall");
    EXPECT_EQ(overall.at("vertex_invocations/loop").number(), 3);
    EXPECT_FALSE(overall.find("draws/clear"));
    EXPECT_EQ(root.at("comparisons").items().at(0).at("counters").items().back().at("name").text(),
              "pixel_invocations/loop");
}

TEST_F(BenchCommand, CapturesAreJudgedAndResultsMakeATrend) {
    for (const char* run : {"1", "2", "3"})
        for (const char* time : {"10", "12"})
            folder.write(std::string(time) + "/" + run + ".csv", std::string("frame_ms\n99\n") + time + "\n");
    const auto slower =
        run_frameproof({"bench-compare", folder.argument("10"), folder.argument("12"), "--warm-up-frames=1"});
    EXPECT_EQ(slower.exit_code, 1);
    EXPECT_TRUE(contains(slower.output, "12 is slower (frame time +20.0%)"));

    const std::string result = to_utf8(source_path("bench/judge/samples/result_v1.json"));
    const auto trend =
        run_frameproof({"trend", result, result, result, result, "--json", "--html", folder.argument("t.html")});
    EXPECT_TRUE(printed(trend).at("changes").items().empty());
    EXPECT_TRUE(contains(read_file(folder / "t.html"), "No change in 4 results"));
}

TEST_F(BenchCommand, TheDrawCallSceneHasTenThousandObjects) {
    const auto result = bench(stress("draw_calls.json"), {"--sweep=no-batching=true,false", "--json"});
    const std::vector<Field> runs = printed(result).at("benchmarks").items();
    EXPECT_EQ(runs.at(0).at("draws").number() - runs.at(1).at("draws").number(), 10'000 - 100);
}

TEST_F(BenchCommand, SaysWhenThePicturesDifferAndWritesEveryReport) {
    const auto result =
        bench(loop, {"--against-option=define=LOOPS=1", "--fail-on=picture", "--allow=inconclusive", "-o",
                     folder.argument("r.json"), "--csv", folder.argument("r.csv"), "--html", folder.argument("r.html"),
                     "--markdown", folder.argument("r.md"), "--trace", folder.argument("t.json")});
    EXPECT_EQ(result.exit_code, 1) << result.errors;
    EXPECT_TRUE(contains(result.output, "loop: the pictures differ"));
    EXPECT_TRUE(contains(result.output, "Verdict: inconclusive"));
    EXPECT_EQ(folder.files(), (std::vector<std::string>{"r.csv", "r.html", "r.json", "r.md", "t.json"}));
    EXPECT_EQ(split(trim(read_file(folder / "r.csv")), '\n').size(), 1U + 2 * 3);
}

TEST_F(BenchCommand, AStoredResultIsABaselineForTheSameSettingsOnly) {
    const std::string stored = folder.argument("stored.json");
    ASSERT_EQ(bench(loop, {"-o", stored}).exit_code, 0);
    EXPECT_EQ(printed(bench(loop, {"--baseline", stored, "--json"})).at("verdict").text(), "inconclusive");
    const auto refused = bench(loop, {"--baseline", stored, "--size=16x16"});
    EXPECT_EQ(refused.exit_code, 2);
    EXPECT_TRUE(contains(refused.errors, "size of loop is '32x32' in the baseline and '16x16'"));
}

TEST_F(BenchCommand, ARunsFailureIsOneMessageWithItsExitCode) {
    const auto broken = bench(to_utf8(folder.write("broken.hlsl", "float4 main(")), {"-o", folder.argument("r.json")});
    EXPECT_EQ(broken.exit_code, 2);
    EXPECT_TRUE(contains(broken.errors, "broken.hlsl"));
    EXPECT_EQ(broken.errors.rfind("frameproof: "), 0U);
    EXPECT_EQ(folder.files(), std::vector<std::string>{"broken.hlsl"});
    EXPECT_EQ(run_frameproof({"bench", loop, "--adapter", "no such adapter"}).exit_code, 3);
    EXPECT_TRUE(contains(bench(loop, {"--against-program", folder.argument("absent")}).errors, "cannot run it"));
    EXPECT_TRUE(contains(run_frameproof({"bench-run", "--protocol=2", "--input=x"}).errors, "version 1"));
}

TEST_F(BenchCommand, AWrongOutputIsRefusedBeforeAnythingIsMeasured) {
    const std::string broken = to_utf8(folder.write("broken.hlsl", "float4 main("));
    EXPECT_TRUE(contains(bench(broken, {"-o", broken}).errors, "would replace an input"));
    EXPECT_TRUE(contains(bench(broken, {"-o", "-"}).errors, "--json"));
    for (const char* option : {"-o", "--markdown", "--html", "--csv", "--trace"})
        EXPECT_TRUE(contains(bench(folder.argument("uses-it.json"), {option, broken}).errors, "a file that is not"));
    const std::string twice = folder.argument("new/twice");
    EXPECT_TRUE(contains(bench(broken, {"--csv", twice, "--html", twice}).errors, "two outputs"));
    EXPECT_EQ(bench(broken, {"-o", folder.argument("r.json"), "--csv", folder.argument(std::string(300, 'x') + ".csv")})
                  .exit_code,
              4);
    EXPECT_EQ(bench(broken, {"--trace", broken + "/t.json"}).exit_code, 4);
    EXPECT_EQ(folder.files(), std::vector<std::string>{"broken.hlsl"});
    EXPECT_EQ(read_file(folder / "broken.hlsl"), "float4 main(");
}

TEST_F(BenchCommand, NoOutputReplacesAFileThatWasRead) {
    const std::string capture = "benchmark,side,frame_ms\na,b,10\n";
    const std::string stored = read_file(source_path("bench/judge/samples/result_v1.json"));
    const std::string include = "static const float one = 1;";
    folder.write("a/1.csv", capture);
    folder.write("b/1.csv", capture);
    folder.write("history/1.json", stored);
    folder.write("one.md", include);
    folder.write("a.hlsl", "#include \"one.md\"\nfloat4 main() : SV_Target { return one; }");
    folder.write("suite.json", R"({"version": 1, "cases": [{"input": "a.hlsl"}]})");
    folder.write("bad.md", "not a scene");
    folder.write("failing.json", R"({"version": 1, "cases": [{"input": "a.hlsl"}, {"input": "bad.obj"}]})");
    folder.write("bad.obj", "mtllib bad.md\nusemtl none\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    // These have the names of reports, which could otherwise be replaced.
    create_hard_link(folder / "b/1.csv", folder / "capture.md");
    create_hard_link(folder / "history/1.json", folder / "result.html");
    const auto in = [&](std::string_view name) { return folder.argument(name); };
    for (const os::ProcessResult& result :
         {bench(loop, {"--baseline", in("a"), "--csv", in("a/1.csv")}),
          bench(in("a.hlsl"), {"--markdown", in("one.md")}),
          bench(loop, {"--against", in("suite.json"), "--force", "--markdown", in("one.md")}),
          bench(in("failing.json"), {"--markdown", in("bad.md")}),
          run_frameproof({"bench-compare", in("a"), in("b"), "--markdown", in("capture.md")}),
          run_frameproof({"trend", in("history"), "--html", in("result.html")})}) {
        EXPECT_EQ(result.exit_code, 2);
        EXPECT_TRUE(contains(result.errors, "would replace an input"));
    }
    EXPECT_EQ(read_file(folder / "a/1.csv"), capture);
    EXPECT_EQ(read_file(folder / "one.md"), include);
}

TEST_F(BenchCommand, AShaderThatDrawsNothingIsNoImprovement) {
    for (const std::string body : {"discard; return 1;", "return float4(0, 0, 0, 1);"}) {
        const std::string shader = to_utf8(folder.write("empty.hlsl", "float4 main() : SV_Target { " + body + " }"));
        const auto result = bench(shader, {"--against", loop, "--allow=inconclusive"});
        EXPECT_EQ(result.exit_code, 2) << body;
        EXPECT_TRUE(contains(result.output + result.errors, "[blank]"));
        EXPECT_EQ(bench(shader, {"--against", loop, "--allow=inconclusive,blank"}).exit_code, 0);
    }
}

TEST_F(BenchCommand, NanCrossesFromARunWithItsKind) {
    const std::string shader = to_utf8(folder.write(
        "nan.hlsl", "float4 main(float4 p : SV_Position) : SV_Target { return float4(sqrt(8 - p.x), 1, 1, 1); }"));
    const auto result = bench(shader, {"--json"});
    EXPECT_EQ(result.exit_code, 1);
    EXPECT_EQ(printed(result).at("findings").items().back().at("kind").text(), "nan");
    const auto allowed = bench(shader, {"--allow=nan"});
    EXPECT_EQ(allowed.exit_code, 0);
    EXPECT_TRUE(contains(allowed.output, "[nan]"));
}

TEST_F(BenchCommand, ARunsErrorKeepsItsKindAndReportsHoldNoAbsolutePath) {
    folder.write("broken.hlsl", "float4 main(");
    folder.write("good.hlsl", "float4 main() : SV_Target { return 1; }");
    const Path suite =
        folder.write("suite.json", R"({"version": 1, "cases": [{"input": "broken.hlsl"}, {"input": "good.hlsl"}]})");
    const auto result = bench(to_utf8(suite), {"--json", "--html", folder.argument("r.html")});
    EXPECT_EQ(result.exit_code, 2);
    EXPECT_EQ(printed(result).at("findings").items().back().at("kind").text(), "input");
    const std::string relative = to_utf8(relative_path(folder.path()));
    for (const std::string& report : {result.output, read_file(folder / "r.html")})
        EXPECT_FALSE(contains(replace_all(report, relative, ""), to_utf8(folder.path())));
}

TEST_F(BenchCommand, ATrialNamesTheFilesToWatch) {
    folder.write("one.hlsli", "static const float one = 1;");
    const Path shader = folder.write("a.hlsl", "#include \"one.hlsli\"\nfloat4 main() : SV_Target { return one; }");
    const auto trial = run_frameproof({"bench-run", "--protocol=1", "--trial", "--size=8x8",
                                       "--input=" + to_utf8(shader), "--adapter=" + test_device_settings().adapter});
    for (const char* file : {"one.hlsli\"", "a.hlsl\""}) EXPECT_TRUE(contains(trial.output, file)) << trial.errors;
}

TEST_F(BenchCommand, CommonSlipsAreToldTheRightForm) {
    const std::string result = to_utf8(source_path("bench/judge/samples/result_v1.json"));
    EXPECT_TRUE(contains(bench(loop, {"--against", result}).errors, "give it to --baseline"));
    EXPECT_TRUE(contains(bench(loop, {"--sweep=LOOPS=1,2"}).errors, "define=LOOPS="));
    EXPECT_TRUE(contains(run_frameproof({"bench-compare", result, result, "--budget=draw=1"}).errors, "'draws'"));
}

TEST_F(BenchCommand, BenchCompareExitsOneOnARegression) {
    const auto stored = [&](const std::string& name, const std::string& time) {
        const std::string run = R"({"name": "sort", "real_time": )" + time;
        return to_utf8(folder.write(name, R"({"benchmarks": [)" + run + "0}," + run + "1}," + run + "2}]}"));
    };
    const std::string quick = stored("quick.json", "100");
    const std::string slow = stored("slow.json", "120");
    const auto slower = run_frameproof({"bench-compare", quick, slow, "--json"});
    EXPECT_EQ(slower.exit_code, 1);
    EXPECT_EQ(printed(slower).at("verdict").text(), "regression");
    EXPECT_TRUE(contains(run_frameproof({"bench-compare", slow, quick}).output, "Verdict: improvement"));
    EXPECT_EQ(run_frameproof({"bench-compare", quick, slow, "--threshold", "25%"}).exit_code, 0);
}

} // namespace
} // namespace frameproof
