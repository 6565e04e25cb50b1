#include "golden/run/results_folder.h"
#include "renderer/core/document.h"
#include "renderer/core/format.h"
#include "renderer/image/png.h"
#include "renderer/testing/rendering.h"

namespace frameproof {
namespace {

/// A suite of three pictures from another program, which needs no device.
class TestCommand : public testing::Test {
protected:
    TestCommand() {
        folder.write("suite.json", R"({"version": 1, "cases": [{"image": "out/*.png"}]})");
        for (const char* name : {"a", "b", "c"}) paint(name, 50);
    }
    void paint(std::string_view name, uint8_t level) const {
        write_png(folder / format_text("out/{}.png", name), Image({8, 8}, {level, level, level, 255}));
    }
    os::ProcessResult test(std::vector<std::string> more = {}, std::string_view results = "results") const {
        more.insert(more.begin(), {"test", folder.argument("suite.json"), "--results", folder.argument(results)});
        return run_frameproof(more);
    }

    TempFolder folder;
};

TEST_F(TestCommand, GoesFromNoGoldensThroughAFailureToItsApproval) {
    const auto first = test();
    EXPECT_EQ(first.exit_code, 1);
    EXPECT_TRUE(contains(first.output, "3 missing"));
    EXPECT_EQ(run_frameproof({"approve", folder.argument("results")}).exit_code, 0);
    EXPECT_EQ(test().exit_code, 0);

    paint("a", 60);
    paint("b", 60);
    const auto failing = test({"--junit", folder.argument("j.xml")});
    EXPECT_EQ(failing.exit_code, 1);
    EXPECT_TRUE(contains(failing.output, "2 failed, 1 passed"));
    EXPECT_TRUE(contains(failing.output, "frameproof approve"));
    EXPECT_TRUE(contains(read_file(folder / "j.xml"), R"(tests="3" failures="2" errors="0")"));
    EXPECT_EQ(run_frameproof({"approve", folder.argument("results"), "b"}).exit_code, 0);
    EXPECT_TRUE(contains(test().output, "1 failed, 2 passed"));
    EXPECT_TRUE(contains(test({"--update"}).output, "1 updated, 2 passed"));
    EXPECT_EQ(test({"--tolerance", "exact"}).exit_code, 0);
}

TEST_F(TestCommand, OnDeviceTheBaseIsDrawnWithItsOwnIncludesAndNamesTheChangedOne) {
    for (const std::string side : {"base", "change"}) {
        folder.write(side + "/tests/suite.json", R"({"version": 1, "cases": [{"input": "a.hlsl", "size": "4x4"}]})");
        folder.write(side + "/tests/a.hlsl",
                     "#include <a/c.hlsli>\n#include <b/c.hlsli>\nfloat4 main() : SV_Target { return C; }");
        // The two change places, so only their folders tell them apart.
        const bool is_base = side == "base";
        folder.write(side + (is_base ? "/inc/a/c.hlsli" : "/inc/b/c.hlsli"), "#undef C\n#define C 0.5");
        folder.write(side + (is_base ? "/inc/b/c.hlsli" : "/inc/a/c.hlsli"), "#undef C\n#define C 1");
    }
    const auto run =
        run_frameproof_in(folder / "change", {"test", "tests/suite.json", "--against", "../base/tests/suite.json", "-I",
                                              "inc", "--adapter", test_device_settings().adapter});
    EXPECT_EQ(run.exit_code, 1) << run.errors;
    EXPECT_TRUE(contains(run.output, "inc/a/c.hlsli, inc/b/c.hlsli"));
}

TEST_F(TestCommand, ACaseThatOnlyTheBaseHasFailsUnlessItIsFilteredOut) {
    const std::string base = to_utf8(folder.write("base.json", R"({"version": 1, "cases": [{"image": "out/*.png"},
        {"name": "old", "image": "out/a.png"}]})"));
    EXPECT_TRUE(contains(test({"--against", base}).errors, "only the base has old"));
    EXPECT_EQ(test({"--against", base, "--filter", "*"}).exit_code, 1);
    EXPECT_EQ(test({"--against", base, "--filter", "a"}).exit_code, 0);
}

TEST_F(TestCommand, AnInputIsNotTakenForASuite) {
    for (const char* input : {"golden/scenes/lighthouse.glb", "golden/scenes/land_and_waves.json"})
        EXPECT_TRUE(contains(run_frameproof_in(folder.path(), {"test", to_utf8(source_path(input))}).errors,
                             "not a suite; make it the 'input' of a case"));
}

TEST_F(TestCommand, ReplacesNoGoldenWhenOneIsReadOnlyOrStdoutFails) {
    test({"--update"});
    const std::string golden = read_file(folder / "goldens/a.png");
    for (const char* name : {"a", "c"}) paint(name, 60);
    const std::vector<std::vector<std::string>> commands{
        {"approve", folder.argument("results")},
        {"test", folder.argument("suite.json"), "--results", folder.argument("other"), "--update", "--json"}};
    ASSERT_EQ(test().exit_code, 1);
    if (std::filesystem::is_character_file("/dev/full") && std::filesystem::exists("/bin/sh"))
        for (std::vector<std::string> words : commands) {
            words.insert(words.begin(), {"-c", R"(exec "$0" "$@" >/dev/full)", to_utf8(frameproof_program())});
            EXPECT_EQ(os::run_process({.program = "/bin/sh", .arguments = words}).exit_code, 4);
        }
    permissions(folder / "goldens/c.png", std::filesystem::perms::owner_read);
    for (const std::vector<std::string>& words : commands) {
        const auto refused = run_frameproof(words);
        EXPECT_EQ(refused.exit_code, 4);
        EXPECT_TRUE(contains(refused.errors, "c.png: the golden is read-only"));
    }
    permissions(folder / "goldens/c.png", std::filesystem::perms::owner_all);
    EXPECT_EQ(read_file(folder / "goldens/a.png"), golden);
}

TEST_F(TestCommand, RefusesAResultsFolderThatAnotherRunIsUsing) {
    ASSERT_EQ(test().exit_code, 1);
    {
        const auto lock = lock_results(folder / "results");
        const auto second = test({"--update"});
        EXPECT_EQ(second.exit_code, 4);
        EXPECT_TRUE(contains(second.errors, "another run"));
        EXPECT_TRUE(exists(folder / "results/images/a.candidate.png"));
    }
    EXPECT_EQ(test({"--update"}).exit_code, 0);
}

TEST_F(TestCommand, PrintsOnlyJsonWhenAsked) {
    const Document json{"stdout", parse_json(test({"--json", "--filter", "b"}).output, "stdout")};
    EXPECT_FALSE(json.root().at("passed").boolean());
    ASSERT_EQ(json.root().at("cases").items().size(), 1U);
    EXPECT_EQ(json.root().at("cases").items()[0].at("status").text(), "missing");
    EXPECT_EQ(test({"--list", "--shard", "1/2"}).output, "a\nc\n");
}

TEST_F(TestCommand, AFilterThatMatchesNothingIsBadUsageAndKeepsOldResults) {
    test();
    const std::vector<std::string> before = folder.files();
    const auto run = test({"--filter", "z*"});
    EXPECT_EQ(run.exit_code, 2);
    EXPECT_TRUE(contains(run.errors, "'z*'"));
    EXPECT_EQ(folder.files(), before);
    EXPECT_EQ(test({}, "suite.json/results").exit_code, 4);
}

TEST_F(TestCommand, ARefusedRunLeavesNoEarlierPass) {
    const std::vector<std::string> update{"--update", "--junit", folder.argument("j.xml")};
    ASSERT_EQ(test(update).exit_code, 0);
    folder.write("suite.json", "{");
    EXPECT_EQ(test(update).exit_code, 2);
    for (const char* name : {"results/results.json", "results/report.html", "results/summary.md", "j.xml"})
        EXPECT_FALSE(exists(folder / name)) << name;
}

TEST_F(TestCommand, ARunThatIsCutOffLeavesNoEarlierVerdict) {
    const std::vector<std::string> update{"--update", "--junit", folder.argument("j.xml")};
    ASSERT_EQ(test(update).exit_code, 0);
    std::filesystem::remove_all(folder / "goldens");
    folder.write("goldens", "a file, where a folder is needed");
    EXPECT_EQ(test(update).exit_code, 4);
    EXPECT_FALSE(exists(folder / "results/results.json"));
    EXPECT_FALSE(exists(folder / "j.xml"));
}

TEST_F(TestCommand, ReportsReplaceOnlyFilesOfTheirKind) {
    // The second time round, each replaces what the first has written.
    const auto report = [&](const char* option, std::string_view name) {
        std::vector<std::string> words{"report", folder.argument("results"), option, folder.argument(name)};
        if (option != std::string_view("-o")) words.insert(words.end(), {"-o", folder.argument("page.html")});
        return run_frameproof(words).exit_code;
    };
    for (int round = 0; round < 2; ++round) {
        EXPECT_EQ(test({"--junit", folder.argument("any name")}).exit_code, 1);
        EXPECT_EQ(report("-o", "page"), 0);
        EXPECT_EQ(report("--summary", "summary"), 0);
    }
    folder.write("scene.xml", "<beans/>");
    test({"--update"});
    for (const char* name : {"suite.json", "out/a.png", "goldens/a.png", "scene.xml"}) {
        ASSERT_EQ(test().exit_code, 0);
        const std::string before = read_file(folder / name);
        for (const char* option : {"-o", "--junit", "--summary"}) EXPECT_EQ(report(option, name), 2) << name;
        EXPECT_EQ(test({"--junit", folder.argument(name)}).exit_code, 2) << name;
        EXPECT_EQ(read_file(folder / name), before);
    }
    ASSERT_EQ(test().exit_code, 0);
    EXPECT_EQ(report("-o", "results/results.json"), 2);
    const Path suite = folder.write("results.json", read_file(folder / "suite.json"));
    EXPECT_TRUE(contains(run_frameproof({"test", to_utf8(suite), "--results", to_utf8(folder.path())}).errors,
                         "would replace an input"));
}

TEST_F(TestCommand, FailsWhenAPictureIsNoLongerWritten) {
    test({"--update"});
    EXPECT_EQ(test({"--fail-on-unused"}).exit_code, 0);
    std::filesystem::remove(folder / "out/b.png");
    EXPECT_EQ(test({"--allow", "unchecked"}).exit_code, 0);
    EXPECT_EQ(test({"--filter", "a"}).exit_code, 0);
    EXPECT_EQ(test({"--filter", "?"}).exit_code, 1);
    const auto lost = test();
    EXPECT_EQ(lost.exit_code, 1);
    EXPECT_TRUE(contains(lost.errors, "'out/*.png' may have lost files, since no case uses b.png"));
    EXPECT_TRUE(contains(read_file(folder / "results/junit.xml"), "<failure"));
    const auto run = test({"--fail-on-unused", "--allow", "unchecked"});
    EXPECT_EQ(run.exit_code, 1);
    EXPECT_TRUE(contains(run.output, "2 passed, 1 unused golden"));
    EXPECT_TRUE(contains(read_file(folder / "results/results.json"), R"("passed": false)"));
    run_frameproof(
        {"report", folder.argument("results"), "-o", folder.argument("r.html"), "--junit", folder.argument("j.xml")});
    EXPECT_TRUE(
        contains(read_file(folder / "j.xml"), R"(<failure type="failed" message="no case uses b.png [unused])"));
}

TEST_F(TestCommand, OnDeviceEndsShadersThatNeverEndWithTheirProcess) {
    if (test_renderer().adapter().kind != AdapterInfo::Kind::software) GTEST_SKIP() << "this would hold up a real GPU";
    folder.write("endless.hlsl", R"(float4 main(float4 p : SV_Position) : SV_Target {
        float sum = p.x;
        [loop] while (sum > -2) sum = sin(sum + p.y);
        return sum;
    })");
    folder.write("red.hlsl", "float4 main() : SV_Target { return float4(1, 0, 0, 1); }");
    folder.write("suite.json", R"({"version": 1, "cases": [
        {"input": "endless.hlsl", "size": "2048x2048", "timeout": 0.2, "matrix": {"n": {"1": {}, "2": {}}}},
        {"input": "red.hlsl", "size": "8x8", "golden": false, "expect": {"at": [4, 4], "color": "#FF0000"}}]})");
    const auto run = test({"--adapter", test_device_settings().adapter, "--jobs", "1"});
    EXPECT_EQ(run.exit_code, 3);
    EXPECT_TRUE(contains(run.errors, "GPU timeout"));
    EXPECT_TRUE(contains(run.output, "2 error"));
    EXPECT_TRUE(contains(run.output, "1 passed"));
}

TEST_F(TestCommand, OnDeviceWorkersGiveTheResultsOfASingleProcess) {
    folder.write("ramp.hlsl", "float4 main(float4 p : SV_Position) : SV_Target { return float4(p.xy / SCALE, 0, 1); }");
    folder.write("broken.hlsl", "float4 main(");
    folder.write("suite.json", R"({"version": 1, "defaults": {"size": "8x8"}, "cases": [
        {"input": "ramp.hlsl", "frames": 3}, {"input": "broken.hlsl"}, {"image": "out/a.png"},
        {"name": "wrong", "input": "ramp.hlsl", "golden": false, "expect": {"at": [4, 4], "color": "#0000FF"}}]})");
    const std::string adapter = test_device_settings().adapter;
    ASSERT_EQ(test({"--adapter", adapter, "-D", "SCALE=8", "--update", "--filter", "ramp-0000", "--filter", "ramp-0001",
                    "--filter", "a"})
                  .exit_code,
              0);
    const auto results_with = [&](std::vector<std::pair<std::string, std::string>> environment) {
        std::filesystem::remove_all(folder / "results");
        EXPECT_EQ(
            run_frameproof({"test", folder.argument("suite.json"), "--results", folder.argument("results"), "--jobs",
                            "2", "--adapter", adapter, "-D", "SCALE=9", "--tolerance", "exact,pixels=1"},
                           std::move(environment))
                .exit_code,
            2);
        RunResults run = RunResults::load(folder / "results");
        run.seconds = 0;
        run.id.clear();
        for (CaseResult& result : run.cases) result.seconds = 0;
        return to_json_text(run.to_json()) + read_file(folder / "results/images/ramp-0001.diff.png");
    };
    const std::string in_workers = results_with({});
    EXPECT_EQ(in_workers, results_with({{"FRAMEPROOF_WORKER", ""}}));
    for (const char* count : {R"("error": 1)", R"("failed": 3)", R"("missing": 1)", R"("passed": 1)"})
        EXPECT_TRUE(contains(in_workers, count));
}

TEST_F(TestCommand, ReportMergesShardsAndNoticesAMissingOne) {
    test({"--shard", "1/2"}, "one");
    test({"--shard", "2/2"}, "two");
    const std::string page = folder.argument("page.html");
    const auto partial = run_frameproof({"report", folder.argument("one"), "-o", page});
    EXPECT_EQ(partial.exit_code, 2);
    EXPECT_TRUE(contains(partial.errors, "shard 2/2 is missing"));
    EXPECT_FALSE(exists(folder / "page.html"));
    EXPECT_EQ(run_frameproof({"report", folder.argument("one"), folder.argument("one"), "-o", page}).exit_code, 2);

    const auto whole = run_frameproof({"report", folder.argument("one"), folder.argument("two"), "-o", page});
    EXPECT_EQ(whole.exit_code, 0);
    EXPECT_EQ(whole.output, "3 missing\n");
    EXPECT_TRUE(contains(read_file(folder / "page.html"), "picture-2"));
}

} // namespace
} // namespace frameproof
