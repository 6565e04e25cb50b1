#include "bench/run/measurement.h"

#include "bench/judge/result_file.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/image/png.h"
#include "renderer/testing/testing.h"

namespace frameproof::bench {
namespace {

/// Stands in for the processes. An input's name says how it behaves, and the program "old" is twice as quick.
class MeasurementTest : public testing::Test {
protected:
    Outcome run() {
        return measure(
            measurement,
            {[this](const Path& program, const RunRequest& request) { return answer(program, request); },
             [this](const os::UserCommand& command, std::string_view extension) { return write(command, extension); }},
            [](const Benchmark&, const bench::Run&) {});
    }

    RunReport answer(const Path& program, const RunRequest& request) {
        const std::string name = to_utf8(request.input.stem());
        programs.insert(to_utf8(program));
        if (name == "broken") throw InputError("broken.glb: cut short");
        if (!request.trial) timed.push_back(request);
        if (name == "hangs" && timed.size() > 3) throw DeviceError("the frame timed out");
        if (name == "edited" && timed.size() == 3) folder.write("edited.bin", "longer");
        if (name == "moves" && timed.size() == 3) adapter = "WARP";
        const uint8_t red = name == "red" ? 255 : name == "nearly_black" ? 1 : 0;
        return {.adapter = {.name = adapter},
                .settings = {{"msaa", std::to_string(request.options.settings().msaa)}},
                .measures = {{"draws", 5}},
                .frames = {{.frame_ms = program == "old"  ? 1.0
                                        : name == "noisy" ? 2 + 0.1 * (timed.size() % 3)
                                                          : 2.0}},
                .diagnostics = {Policy().judge(name == "nan" ? DiagnosticKind::nan : DiagnosticKind::fallback, "",
                                               "the same in every run")},
                .picture_hash = std::to_string(red),
                .png = encode_png(Image({8, 8}, {red, 0, 0, 255})),
                .files = std::vector(request.trial ? 1 : 0, folder / (name + ".bin")),
                .can_busy_wait = can_busy_wait && program != "old"};
    }

    /// A command's first argument is what it writes, and its program is the colour of its picture.
    os::CommandOutput write(const os::UserCommand& command, std::string_view extension) {
        started += command.words[0][0];
        if (command.words[0] == "crashes" && started.size() > 4) throw InputError("crashes exited with code 9");
        if (command.words[0].ends_with("rebuilt") && started.size() == 3) folder.write("rebuilt", "longer");
        const auto gpu = command.variables.find("GPU");
        if (extension == ".csv")
            return {command.words.at(1),
                    gpu == command.variables.end() ? std::nullopt : std::optional(AdapterInfo{gpu->second, "1"})};
        return {encode_png(Image({8, 8}, {static_cast<uint8_t>(command.words[0] == "red" ? 255 : 0), 0, 0, 255}))};
    }

    Comparison compare() { return run().comparison.value_or(Comparison{}); }

    std::vector<std::string> failures() {
        std::vector<std::string> texts;
        for (const Diagnostic& finding : run().findings)
            if (finding.fails())
                texts.push_back(Diagnostic{finding.kind, finding.place, finding.cause, ExitCode::ok}.text());
        return texts;
    }

    Path suite(const std::string& name, const std::string& cases) const {
        return folder.write(name, R"({"version": 1, "cases": [)" + cases + "]}");
    }

    TempFolder folder;
    CapturedWarnings warnings;
    Measurement measurement{.program = "new", .input = "black.glb"};
    std::string adapter = "GPU";
    bool can_busy_wait = false;
    std::vector<RunRequest> timed;
    std::set<std::string> programs;
    std::string started; // the first letter of each command
};

TEST_F(MeasurementTest, ACommandGetsItsVariablesAndNamesItsAdapter) {
    const auto engine = [&](const std::string& file, const std::string& variables) {
        return suite(file, R"({"command": ["red", "frame_ms\n1\n"], "variables": {)" + variables + "}}");
    };
    measurement.schedule.runs = 3;
    measurement.input = engine("new.json", R"("GPU": "Fast")");
    measurement.against.input = engine("silent.json", "");
    EXPECT_EQ(run().candidate.context_value("adapter"), "Fast");
    measurement.against.input = engine("other.json", R"("GPU": "Slow")");
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"'Slow' in the baseline"}, [&] { run(); }));
}

TEST_F(MeasurementTest, AFileOrAProgramThatChangesMeanwhileIsRefused) {
    folder.write("edited.bin", "short");
    measurement.input = "edited.gltf";
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"edited.bin: it was changed during"}, [&] { run(); }));
    EXPECT_EQ(timed.size(), 3U);
    measurement.command = {to_utf8(folder.write("rebuilt", "short")), "frame_ms\n1\n"};
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"rebuilt: it was changed during"}, [&] { run(); }));
}

TEST_F(MeasurementTest, RunsNeverMoveToAnotherAdapter) {
    measurement.input = "moves.glb";
    EXPECT_TRUE(fails_with(ExitCode::device_failure, {"began on GPU", "was on WARP"}, [&] { run(); }));
}

TEST_F(MeasurementTest, WhatAStoredCommandLacksIsNotTakenAsChecked) {
    measurement.command = {"red", "frame_ms\n1\n"};
    const std::string text = to_json_text(result_json(run().candidate));
    const Result stored = parse_result(text, "old.json");
    EXPECT_FALSE(judge_results(stored, stored, {.budgets = {parse_budget("cpu_ms=1")}}).budgets.at(0).passed());

    measurement.stored_baseline = folder.write("old.json", text);
    measurement.criteria.policy.forbid(DiagnosticKind::picture);
    EXPECT_EQ(failures(), std::vector<std::string>{
                              "red: the baseline holds no picture for --fail-on picture to compare [unchecked]"});
}

TEST_F(MeasurementTest, ABareProgramNameMeansTheFileInTheWorkingFolder) {
    measurement.against.program = folder.write("old-fp", "").filename();
    const Path previous = std::filesystem::current_path();
    current_path(folder.path());
    run();
    current_path(previous);
    EXPECT_EQ(programs, (std::set<std::string>{"./old-fp", "new"}));
}

TEST_F(MeasurementTest, BenchmarksTakeTurnsAndWarnOnce) {
    measurement.sweeps = {"msaa=1,4"};
    const Outcome outcome = run();
    ASSERT_EQ(timed.size(), 2 * default_runs);
    for (size_t index = 0; index < timed.size(); ++index)
        EXPECT_EQ(timed[index].options.settings().msaa, index % 2 == 0 ? 1 : 4);
    EXPECT_EQ(outcome.candidate.benchmarks[1].name, "black/msaa:4");
    EXPECT_EQ(warnings.text.find("the same"), warnings.text.rfind("the same"));
    EXPECT_TRUE(contains(warnings.text, "the same"));
}

TEST_F(MeasurementTest, AnotherProgramIsTheBaseline) {
    measurement.against.program = "old";
    EXPECT_EQ(compare().verdict(), Verdict::regression);
    EXPECT_EQ(timed.size(), 12U);
}

TEST_F(MeasurementTest, ReportsPicturesThatAGoldenTestWouldFail) {
    measurement.against.input = "nearly_black.glb";
    measurement.criteria.policy.forbid(DiagnosticKind::picture);
    EXPECT_EQ(run().exit_code(), ExitCode::ok);
    measurement.against.input = "red.glb";
    EXPECT_TRUE(contains(compare().changes.at(0).picture_difference, "64"));
    EXPECT_EQ(run().exit_code(), ExitCode::check_failed);
}

TEST_F(MeasurementTest, AnOptionForTheBaselineIsNotedAndNotRefused) {
    measurement.against.options = {{"msaa", "1"}};
    EXPECT_TRUE(contains(compare().differences.at(0), "msaa of black is '1' in the baseline"));
}

TEST_F(MeasurementTest, AStoredBaselineFromElsewhereIsRefusedBeforeAnyTimedRun) {
    measurement.stored_baseline = folder.write("old.json", to_json_text(result_json(run().candidate)));
    EXPECT_EQ(compare().verdict(), Verdict::unchanged);
    timed.clear();
    adapter = "another GPU";
    measurement.options.add("define", "FAST");
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"'another GPU'", "'FAST'"}, [&] { run(); }));
    EXPECT_TRUE(timed.empty());
}

TEST_F(MeasurementTest, ASuitesBudgetsHoldForTheirOwnCases) {
    measurement.input = suite("suite.json", R"({"name": "a", "input": "x.glb", "budget": {"draws": 5}},
                                               {"name": "b", "input": "x.glb", "budget": {"draws": 4}},
                                               {"name": "c", "image": "x.png"})");
    const Outcome outcome = run();
    EXPECT_EQ(outcome.candidate.benchmarks.size(), 2U);
    ASSERT_EQ(outcome.budgets.size(), 2U);
    EXPECT_TRUE(outcome.budgets[0].passed());
    EXPECT_FALSE(outcome.budgets[1].passed());
    measurement.selection.filters = {"a"};
    EXPECT_EQ(run().exit_code(), ExitCode::ok);
}

TEST_F(MeasurementTest, AFindingOfARunFailsTheCommand) {
    measurement.input = "nan.hlsl";
    EXPECT_EQ(failures(), std::vector<std::string>{"the same in every run [nan]"});
}

TEST_F(MeasurementTest, ASuitesPercentageWithNoBaselineIsUncheckedUnlessTheCaseAllowsThat) {
    measurement.input = suite("suite.json", R"({"name": "a", "input": "x.glb", "budget": {"draws": "+5%"}},
                               {"name": "b", "input": "x.glb", "budget": {"draws": "+5%"}, "allow": "unchecked"})");
    EXPECT_EQ(failures(), std::vector<std::string>{
                              "a: it has a budget on the growth of draws, and no baseline has that [unchecked]"});
}

TEST_F(MeasurementTest, ADroppedOrRenamedCaseIsMissingAndAFilteredOneIsNot) {
    const std::string kept = R"({"name": "kept", "input": "x.glb"})";
    measurement.input = suite("suite.json", kept + R"(, {"name": "a", "input": "x.glb"})");
    measurement.stored_baseline = folder.write("old.json", to_json_text(result_json(run().candidate)));
    measurement.selection.filters = {"kept"};
    EXPECT_TRUE(failures().empty());
    measurement.selection = {};
    for (const std::string& cases : {kept, kept + R"(, {"name": "b", "input": "x.glb"})"}) {
        measurement.input = suite("suite.json", cases);
        EXPECT_EQ(failures(), std::vector<std::string>{"a: only in the baseline [missing]"});
    }
    measurement = {.input = suite("new.json", R"({"name": "b", "input": "x.glb"})"),
                   .against = {suite("one.json", kept)}};
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"no benchmark is on both sides"}, [&] { run(); }));
}

TEST_F(MeasurementTest, AResultThatIsToBeComparedGetsMoreRunsWhileItIsNoisy) {
    measurement.input = "noisy.glb";
    EXPECT_EQ(run().candidate.benchmarks[0].runs.size(), default_runs);
    measurement.is_stored = true;
    EXPECT_GT(run().candidate.benchmarks[0].runs.size(), 2 * default_runs);
    measurement.input = "x.glb";
    EXPECT_EQ(run().candidate.benchmarks[0].runs.size(), default_runs);
}

TEST_F(MeasurementTest, AnEngineThatIsFasterForDrawingNothingIsBlank) {
    measurement.command = {"black", "frame_ms\n1\n"};
    measurement.against.command = {"red", "frame_ms\n9\n"};
    EXPECT_EQ(failures(),
              std::vector<std::string>{"black: the candidate draws nothing, and the baseline does [blank]"});
    measurement.command[0] = "red";
    EXPECT_TRUE(failures().empty());
}

TEST_F(MeasurementTest, ACommandThatIsComparedWithItselfIsUnchecked) {
    measurement.input =
        suite("suite.json", R"({"name": "a", "input": "x.glb"}, {"name": "b", "command": ["red", "frame_ms\n1\n"]})");
    measurement.against.program = "new";
    EXPECT_TRUE(failures().at(0).ends_with("compared with itself [unchecked]"));
}

TEST_F(MeasurementTest, AResultHoldsRelativePathsAndNoArguments) {
    measurement.input = suite("suite.json", format_text(R"({{"name": "a", "input": "x.glb"}},
        {{"name": "b", "command": [{}, "frame_ms\n1\n", "--token=secret"]}})",
                                                        to_json_text(folder.argument("engine"), false)));
    const Result result = run().candidate;
    const bool is_on_this_drive = folder.path().root_name() == std::filesystem::current_path().root_name();
    for (const std::string& path : {result.source, result.benchmarks.at(0).input, result.benchmarks.at(1).input})
        EXPECT_EQ(utf8_path(path).is_relative(), is_on_this_drive) << path;
    EXPECT_TRUE(result.benchmarks[1].input.ends_with("engine"));
    EXPECT_FALSE(contains(to_json_text(result_json(result)), "secret"));
}

TEST_F(MeasurementTest, SuitesAreMatchedByName) {
    measurement.input = suite("new.json", R"({"name": "added", "input": "x.glb"}, {"name": "kept", "input": "x.glb"})");
    measurement.against.input = suite("old.json", R"({"name": "kept", "input": "x.glb"})");
    const Outcome outcome = run();
    EXPECT_EQ(outcome.comparison.value_or(Comparison{}).only_in_candidate, std::vector<std::string>{"added"});
    EXPECT_EQ(outcome.candidate.benchmarks[0].runs.size(), default_runs);
}

TEST_F(MeasurementTest, ASuiteGoesOnPastACaseThatFails) {
    measurement.input = suite("suite.json", R"({"name": "a", "input": "hangs.glb"}, {"name": "b", "input": "x.glb"})");
    for (const bool interleaved : {false, true}) {
        timed.clear();
        if (interleaved) measurement.against.program = "new";
        const Outcome outcome = run();
        EXPECT_EQ(outcome.exit_code(), ExitCode::device_failure);
        EXPECT_GE(outcome.candidate.benchmarks[1].runs.size(), 4U);
    }
}

TEST_F(MeasurementTest, MistakesAreErrors) {
    measurement.input = "broken.glb";
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"cut short"}, [&] { run(); }));
    measurement.criteria.budgets = {parse_budget("draws=+5%")};
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"needs --baseline or --against"}, [&] { run(); }));
    measurement.criteria.budgets.clear();
    measurement.selection.tags = {"fast"};
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"no suite"}, [&] { run(); }));
    measurement.criteria.policy.forbid(DiagnosticKind::picture);
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"--fail-on needs"}, [&] { run(); }));
}

TEST_F(MeasurementTest, BothSidesWaitInTheSameWay) {
    measurement.stored_baseline = folder.write("slept.json", to_json_text(result_json(run().candidate)));
    can_busy_wait = true;
    const auto spins = [&] {
        timed.clear();
        const bool recorded = run().candidate.uses_busy_wait();
        for (const RunRequest& request : timed) EXPECT_EQ(request.sampling.busy_wait, recorded);
        return recorded;
    };
    EXPECT_FALSE(spins());
    measurement.stored_baseline.reset();
    EXPECT_TRUE(spins());
    measurement.against.program = "old";
    EXPECT_FALSE(spins());
    measurement.against.program = "new";
    EXPECT_TRUE(spins());
    measurement.allow_busy_wait = false;
    EXPECT_FALSE(spins());
}

TEST_F(MeasurementTest, CommandsAreInterleavedAndTheSlowerPassIsNamed) {
    measurement.command = {"new", "frame_ms,pass_ms/sky,pass_ms/fog\n900,1,800\n12,1,10\n"};
    measurement.against.command = {"old", "frame_ms,pass_ms/sky,pass_ms/fog\n900,1,800\n10,1,8\n"};
    measurement.criteria.budgets = {parse_budget("pass_ms/fog=9")};
    measurement.capture.warm_up_frames = 1;
    const Outcome outcome = run();
    EXPECT_EQ(started, "no"
                       "onnonoonnoon");
    const BenchmarkChange change = outcome.comparison.value_or(Comparison{}).changes.at(0);
    EXPECT_NEAR(change.metrics.at(0).interval.value_or(Interval{}).ratio, 1.2, 1e-9);
    EXPECT_EQ(change.culprit.value_or(ValueChange{}).name, "fog");
    EXPECT_EQ(outcome.budgets.at(0).value, 10);
    EXPECT_EQ(outcome.findings.size(), 2U);
}

TEST_F(MeasurementTest, OneProcessServesEveryBenchmarkThatItReports) {
    measurement.command = {"new", R"({"benchmarks": [{"name": "a", "real_time": 1}, {"name": "b", "real_time": 2}]})"};
    measurement.against.command = {"old", replace_all(measurement.command[1], "2", "1")};
    measurement.schedule.runs = 3;
    const Comparison comparison = compare();
    EXPECT_EQ(started.size(), 2U + 2 * 3);
    EXPECT_EQ(comparison.changes.at(0).verdict, Verdict::unchanged);
    EXPECT_EQ(comparison.changes.at(1).verdict, Verdict::regression);
}

TEST_F(MeasurementTest, CommandsAreAskedForPicturesOnlyWhenThoseCanFail) {
    measurement.command = {"red", "frame_ms\n1\n"};
    measurement.against.command = {"black", "frame_ms\n1\n"};
    EXPECT_EQ(compare().changes.at(0).picture_difference, "");
    measurement.criteria.policy.forbid(DiagnosticKind::picture);
    EXPECT_TRUE(failures().at(0).ends_with("[picture]"));
    EXPECT_EQ(warnings.text, "");
}

TEST_F(MeasurementTest, TooFewFramesForAPercentileEndAtTheFirstLook) {
    measurement.against.program = "old";
    measurement.criteria.rules.metrics = {"p99"};
    EXPECT_TRUE(contains(compare().changes.at(0).metrics.at(0).advice, "raise --run-time"));
    EXPECT_EQ(timed.size(), 8U);
}

TEST_F(MeasurementTest, WhatCannotApplyToACommandIsRefused) {
    const auto is_refused = [&](std::string_view cause, const std::function<void()>& change) {
        measurement = {.command = {"crashes", "frame_ms\n1\n"}};
        change();
        return fails_with(ExitCode::bad_input, {cause}, [&] { run(); });
    };
    EXPECT_TRUE(is_refused("--size is for", [&] { measurement.options.add("size", "8x8"); }));
    EXPECT_TRUE(is_refused("--sweep cannot", [&] { measurement.sweeps = {"msaa=1,4"}; }));
    EXPECT_TRUE(is_refused("--against-command", [&] { measurement.against.program = "old"; }));
    EXPECT_EQ(started, "");
    EXPECT_TRUE(is_refused("exited with code 9", [] {}));
}

} // namespace
} // namespace frameproof::bench
