#include "golden/run/approve.h"
#include "golden/run/runner.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/image/exr.h"
#include "renderer/image/png.h"
#include "renderer/os/system.h"
#include "renderer/testing/testing.h"

#include <algorithm>

namespace frameproof {
namespace {

/// This program, as a user's engine. Each step is FILE=LEVELS, `crash`=LEVELS, `draws`=LEVELS or `adapter`=NAME. LEVELS
/// holds one for each launch, and the last stands for later ones; an empty one does nothing.
int act_as_engine() {
    const Path folder = utf8_path(os::environment_variable("FRAMEPROOF_OUTPUT_DIR").value());
    const std::string launches = (exists(Path("launches")) ? read_file("launches") : "") + '.';
    write_file("launches", launches);
    const std::string steps = os::environment_variable("STEPS").value();
    for (const std::string_view step : split(steps, ';')) {
        const std::string_view target = split(step, '=').at(0);
        const std::vector<std::string_view> levels = split(split(step, '=').at(1), ',');
        const std::string_view level = levels[std::min(launches.size(), levels.size()) - 1];
        if (level.empty()) continue;
        if (target == "crash") return 9;
        const Path file = target.starts_with("./") ? utf8_path(target) : folder / utf8_path(target);
        const auto grey = static_cast<uint8_t>(parse_number(level).value_or(0));
        const Path output = utf8_path(os::environment_variable("FRAMEPROOF_OUTPUT").value());
        if ((target == "draws") != (output.extension() == ".csv") && target != "error.txt") continue;
        if (target == "draws")
            write_file(output, format_text("frame_ms,counter/draws\n1,1\n1,{}\n", level));
        else if (target == "adapter")
            write_file(folder / "adapter.json",
                       format_text(R"({{"name": "{}", "driver": "1", "kind": "hardware", "vendor_id": 0}})", level));
        else if (file.extension() == ".exr")
            write_file(file, encode_exr(float_pixels({1, 1}, std::vector<float>(3, grey))));
        else if (file.extension() == ".txt")
            write_file(file, level);
        else
            write_png(file, Image({8, 8}, {grey, grey, grey, 255}));
    }
    return 0;
}

class EngineRun : public testing::Test {
protected:
    Suite suite(std::string_view steps, std::string_view keys = "", std::string_view file = "suite.json") const {
        const Json words = Json::Array{to_utf8(os::program_path()), "--engine"};
        return load_suite(
            folder.write(file, format_text(R"({{"version": 1, "cases": [{{"name": "game", "command": {},
            "variables": {{"STEPS": {}}}{}{}}}]}})",
                                           to_json_text(words), to_json_text(steps), keys.empty() ? "" : ", ", keys)));
    }
    /// "NAME STATUS", for each case.
    std::string run(std::string_view steps, std::string_view keys = "", RunOptions options = {}) {
        remove(folder / "launches");
        options.results = folder / "results";
        last = run_suite(suite(steps, keys), options);
        folder.write("results/results.json", to_json_text(last.to_json()));
        std::vector<std::string> lines;
        lines.reserve(last.cases.size());
        for (const CaseResult& result : last.cases)
            lines.push_back(format_text("{} {}", result.name, result.status_name()));
        return join(lines, ", ");
    }
    std::string why(size_t index) const { return join(last.cases.at(index).reasons, "\n"); }
    size_t launches() const { return read_file(folder / "launches").size(); }

    TempFolder folder;
    CapturedWarnings warnings;
    RunResults last;
};

TEST_F(EngineRun, EachPictureOfOneLaunchIsACaseWithItsOwnGoldenAndApproval) {
    EXPECT_EQ(run("a.png=10;ui/b.png=20;sun.exr=200;log.txt=1", "", {.update = true}),
              "game/a updated, game/sun updated, game/ui/b updated");
    EXPECT_EQ(launches(), 1);
    EXPECT_EQ(read_golden(folder / "goldens/game/sun.exr").values.numbers().at(0, 0), 200);
    EXPECT_EQ(run("a.png=90;ui/b.png=90;sun.exr=200"), "game/a failed, game/sun passed, game/ui/b failed");
    EXPECT_TRUE(last.unused_goldens.empty());
    write_png(folder / "results/images/game/a.candidate.png", Image({8, 8}, {1, 1, 1, 255}));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"not the picture that the run made"},
                           [&] { approve_candidates(RunResults::load(folder / "results"), {}); }));
    approve_candidates(RunResults::load(folder / "results"), {.cases = {"game/ui/b"}});
    EXPECT_EQ(run("a.png=90;ui/b.png=90;sun.exr=200"), "game/a failed, game/sun passed, game/ui/b passed");
}

TEST_F(EngineRun, AGoldenWhosePictureDidNotComeFailsEvenUnderUpdate) {
    run("a.png=10;100%.png=20", "", {.update = true});
    EXPECT_EQ(run("a.png=10", "", {.update = true}), "game/100% failed, game/a passed");
    EXPECT_TRUE(contains(why(0), "left no such picture"));
    EXPECT_EQ(last.exit_code(), ExitCode::check_failed);
    EXPECT_EQ(run("a.png="), "game error");
    EXPECT_EQ(run("a.png=10;error.txt=two captures are named a"), "game error");
    EXPECT_TRUE(contains(why(0), "two captures are named a"));
}

TEST_F(EngineRun, OverridesChooseByNameOrGlobAndMustMatch) {
    run("a.png=10;ui-1.png=20;ui-2.png=20", "", {.update = true});
    const auto keys = R"("overrides": {"ui-*": {"tolerance": "levels=30,drift=none"}, "ui-2": {"tolerance": "exact"}})";
    EXPECT_EQ(run("a.png=30;ui-1.png=40;ui-2.png=21", keys), "game/a failed, game/ui-1 passed, game/ui-2 failed");
    run("a.png=10;ui-1.png=20;ui-2.png=20", R"("overrides": {"ui-3": {"tolerance": "exact"}})");
    EXPECT_EQ(last.exit_code(), ExitCode::check_failed);
    EXPECT_TRUE(contains(last.findings.at(0).cause, "no such picture"));
}

TEST_F(EngineRun, AFilterChoosesPicturesAndMustMatchOne) {
    run("a.png=10;b.png=20", "", {.update = true});
    EXPECT_EQ(run("a.png=10;b.png=99", "", {.selection = {.filters = {"game/a"}}}), "game/a passed");
    EXPECT_EQ(run("a.png=10;b.png=99", "", {.selection = {.filters = {"game"}}}), "game/a passed, game/b failed");
    run("a.png=10;b.png=20", "", {.selection = {.filters = {"game/a", "game/c"}}});
    EXPECT_EQ(last.exit_code(), ExitCode::bad_input);
    EXPECT_EQ(run("a.png=10;b.png=99", "", {.selection = {.filters = {"*b"}}}), "game/b failed");
    run("a.png=10;b.png=20", "", {.selection = {.filters = {"game/c"}}, .shard = {1, 2}});
    EXPECT_EQ(last.exit_code(), ExitCode::bad_input);
}

TEST_F(EngineRun, AMatrixReachesTheCommandAndEachRunKeepsItsOwnScreenshots) {
    const auto keys = R"("screenshots": "saved/*.png", "matrix": {"level": [10, 200]})";
    EXPECT_EQ(run("./saved/shot.png={level}", keys, {.update = true}),
              "game-level=10/shot updated, game-level=200/shot updated");
    EXPECT_EQ(read_png(folder / "goldens/game-level=10/shot.png").at(0, 0).r, 10);
    EXPECT_EQ(read_png(folder / "goldens/game-level=200/shot.png").at(0, 0).r, 200);
    // It is the right picture, but this run did not make it.
    EXPECT_EQ(run("log.txt={level}", keys), "game-level=10/shot error, game-level=200/shot error");
    EXPECT_TRUE(contains(why(1), "older than the run"));
}

TEST_F(EngineRun, ScreenshotsThatAreTheirOwnGoldensAreRefusedBeforeTheLaunch) {
    run("a.png=10", "", {.update = true});
    EXPECT_EQ(run("./goldens/game/a.png=99", R"("screenshots": "goldens/game/*.png")"), "game error");
    EXPECT_TRUE(contains(why(0), "its own golden"));
    EXPECT_EQ(read_png(folder / "goldens/game/a.png").at(0, 0).r, 10);
}

TEST_F(EngineRun, AMisspeltAxisIsRefusedAndOtherBracesStay) {
    const auto keys = R"("matrix": {"quality": {"10": {}, "200": {}}})";
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"{qualty}", "did you mean 'quality'"},
                           [&] { suite("a.png={qualty}", keys); }));
    EXPECT_EQ(suite("{frame}.png={quality}", keys).cases.at(1).variables.at("STEPS"), "{frame}.png=200");
    EXPECT_EQ(suite("{frame}.png=1", R"("matrix": {"game": {"a": {}, "b": {}}})").cases.size(), 2);
}

TEST_F(EngineRun, ARecordedAdapterGetsItsOwnGoldensAndToleranceElsewhere) {
    const auto keys = R"("tolerance-elsewhere": "levels=30,drift=none")";
    run("adapter=First;a.png=10", keys, {.update = true});
    EXPECT_EQ(run("adapter=First;a.png=30", keys), "game/a failed");
    EXPECT_EQ(run("adapter=Second;a.png=30", keys), "game/a passed");
    run("adapter=Second;a.png=99;b.png=5", keys, {.update = true, .per_adapter = true});
    EXPECT_TRUE(exists(folder / "goldens/@second/game/a.png"));
    EXPECT_EQ(run("adapter=First;a.png=10", keys), "game/a passed");
    EXPECT_EQ(run("adapter=Second;a.png=99", keys), "game/a passed, game/b failed");
}

TEST_F(EngineRun, ABudgetOnItsOwnCounterIsACase) {
    const auto keys = R"("budget": {"counter/draws": 5, "gpu_ms": 0.001})";
    EXPECT_EQ(run("a.png=10;draws=5", keys, {.update = true}), "game/a updated, game/budget passed");
    EXPECT_EQ(run("a.png=10;draws=6", keys), "game/a passed, game/budget failed");
    EXPECT_EQ(why(1), "counter/draws is 6, over its budget of 5");
    EXPECT_EQ(run("a.png=10;draws=6", keys, {.ignore_budgets = true}), "game/a passed");
    EXPECT_EQ(run("a.png=10;draws=5;error.txt=,the counters were lost", keys), "game error");
    run("draws=1", R"("golden": false, "budget": {"counter/drews": 5})");
    EXPECT_EQ(launches(), 1);
    EXPECT_EQ(last.exit_code(), ExitCode::check_failed);
}

TEST_F(EngineRun, RetriesTellFlakyFromBrokenAndKeepTheFirstFailure) {
    run("a.png=10;b.png=10;c.png=10", "", {.update = true});
    EXPECT_EQ(run("a.png=10,99;b.png=50,60,10;c.png=70", "", {.retries = 2}),
              "game/a passed, game/b flaky, game/c failed");
    EXPECT_EQ(launches(), 3);
    EXPECT_EQ(last.cases[1].tries, 3);
    EXPECT_FALSE(last.cases[1].approvable);
    EXPECT_EQ(read_png(folder / "results/images/game/b.candidate.png").at(0, 0).r, 50);

    EXPECT_EQ(run("crash=1,;a.png=10;b.png=10;c.png=10", "", {.retries = 5}),
              "game flaky, game/a passed, game/b passed, game/c passed");
    EXPECT_EQ(launches(), 2);
    EXPECT_TRUE(contains(why(0), "code 9"));
    EXPECT_EQ(last.exit_code(), ExitCode::ok);
}

TEST_F(EngineRun, AKnownFailureMayFailButNotPassNorCrashNorBecomeTheGolden) {
    run("a.png=10", "", {.update = true});
    const auto keys = R"("known-failure": "the fog is too thick")";
    EXPECT_EQ(run("a.png=50", keys, {.update = true}), "game/a known-failure");
    EXPECT_EQ(last.exit_code(), ExitCode::ok);
    EXPECT_TRUE(approve_candidates(RunResults::load(folder / "results"), {}).empty());
    EXPECT_EQ(run("a.png=10", keys), "game/a failed");
    EXPECT_TRUE(contains(why(0), "the fog is too thick"));
    EXPECT_EQ(run("crash=1", keys), "game error");
    EXPECT_EQ(run("a.png=50;new.png=1", keys), "game/a known-failure, game/new missing");
}

TEST_F(EngineRun, AgainstComparesWithWhatTheBaseDrawsAndLeavesNoGolden) {
    const auto base = [&](std::string_view steps, std::string_view keys = "") {
        return RunOptions{.against = suite(steps, keys, "base/suite.json")};
    };
    // The base breaks its own expectation, and is the reference all the same.
    const auto broken = R"("expect": {"max": 0.001})";
    EXPECT_EQ(run("same.png=10;changed.png=50;new.png=5", "", base("same.png=10;changed.png=20;lost.png=1", broken)),
              "game/changed failed, game/lost failed, game/new missing, game/same passed");
    EXPECT_TRUE(contains(why(0), "expected #141414, found #323232"));
    EXPECT_TRUE(std::ranges::none_of(last.cases, &CaseResult::approvable));
    EXPECT_FALSE(exists(folder / "goldens") || exists(folder / "base/goldens"));
    const auto allowed = R"("allow": "missing")";
    EXPECT_EQ(run("same.png=10;new.png=5", allowed, base("same.png=10;lost.png=1")),
              "game/lost skipped, game/new skipped, game/same passed");
    EXPECT_EQ(last.exit_code(), ExitCode::ok);
    EXPECT_EQ(run("a.png=1", allowed, base("crash=1")), "game/a missing");
    EXPECT_TRUE(contains(why(0), "in the base: "));
}

} // namespace
} // namespace frameproof

int main(int argc, char** argv) {
    if (argc == 2 && argv[1] == std::string_view("--engine")) return frameproof::act_as_engine();
    testing::InitGoogleTest(&argc, argv);
    return RUN_ALL_TESTS();
}
