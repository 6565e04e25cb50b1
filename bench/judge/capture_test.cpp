#include "bench/judge/capture.h"

#include "bench/judge/outcome.h"
#include "bench/judge/samples.h"
#include "renderer/core/format.h"
#include "renderer/core/limits.h"
#include "renderer/core/text.h"
#include "renderer/testing/testing.h"

namespace frameproof::bench {
namespace {

Run only_run(std::string_view text, const CaptureOptions& options = {}) {
    const std::vector<NamedRun> runs = parse_capture(text, "c.csv", options);
    EXPECT_EQ(runs.size(), 1U);
    return runs.at(0).run;
}

testing::AssertionResult is_refused(std::string_view text, std::initializer_list<std::string_view> parts,
                                    const CaptureOptions& options = {}) {
    return fails_with(ExitCode::bad_input, parts, [&] { parse_capture(text, "c.csv", options); });
}

TEST(Capture, PlainCsvGivesMediansOfTheCellsThatAreFilled) {
    const bench::Run run = only_run("frame,frame_ms,gpu_ms,cpu_ms,pass_ms/Sky,\"pass_ms/a,\"\"b\"\"\"\n"
                                    "0,10,8,1,2,\n1,12,NA,3,,5\n2,20,9,2,4,\n,,,,,\n");
    EXPECT_EQ(run.frame_count, 3U);
    EXPECT_EQ(run.measures, (Measures{{"frame_ms", 12},
                                      {"cpu_ms", 2},
                                      {"gpu_ms", 8.5},
                                      {"pass_ms/Sky", 3},
                                      {"pass_ms/a,\"b\"", 5},
                                      {"mean_ms", 14},
                                      {"max_ms", 20}}));
}

TEST(Capture, ACounterIsTheMostOfAnyFrameAndMeetsBudgets) {
    const TempFolder folder;
    const std::string header = "frame_ms,counter/draws,Counter/ upload_bytes\n9,900,0\n";
    folder.write("before/1.csv", header + "10,40,1024\n11,40,0\n12,40,\n");
    folder.write("after/1.csv", header + "10,40,2048\n11,40,0\n13,40,0\n");
    folder.write("after/2.csv", header + "10,40,0\n11,45,0\n14,40,0\n");
    const auto judge = [&](std::string_view budget) {
        return judge_files(folder / "before", folder / "after", {.warm_up_frames = 1},
                           {.rules = {.metrics = {"none"}}, .budgets = {parse_budget(budget)}});
    };
    for (const char* met : {"counter/draws=45", "counter/draws=+13%", "counter/upload_bytes=2 KiB"})
        EXPECT_EQ(judge(met).exit_code(), ExitCode::ok) << met;
    for (const char* failed : {"counter/draws=44", "counter/draws=+12%", "counter/upload_bytes=2 kB", "counter/x=9"})
        EXPECT_EQ(static_cast<int>(judge(failed).exit_code()), 1) << failed;
    const std::vector<ValueChange> changes = judge("counter/draws=45").comparison->changes.at(0).counters;
    ASSERT_EQ(changes.size(), 2U);
    EXPECT_EQ(changes[0].name, "counter/draws");
    EXPECT_EQ(changes[0].added(), 5);
}

TEST(Capture, EachWayOfSavingItGivesTheSameFrames) {
    for (const char* text :
         {"frame_ms,gpu_ms\r\n16.5,1\r\n1017.25,2\r\n", "frame_ms,gpu_ms\r16.5,1\r1017.25,2",
          "sep=;\nFrame_MS;GPU_MS\n16,5;1\n1017,25;2\n",
          "Run \"5, of today\n,,\n\n Frame ms , gpu_ms ,\n\n16.5 , 1,\n,,\n1.01725e3,2,\n\n",
          "\"frame_ms\",\"note\"\n\"16,5\",\"two\nlines\"\n\"1017,25\",5\" disk\n",
          "gpu_ms\tframe_ms\n1\t16,5\n2\t1017,25\n", "frame_ms\n16,5\n1017,25\n",
          "n,Frame (ms)\n1,16.5\n2,1017.25\nTotal:,1033.75\n", "# frame_ms\n16.5\n# the end\n1017.25\n"})
        EXPECT_EQ(frame_times(only_run(text)), (std::vector{16.5, 1017.25})) << text;
}

TEST(Capture, WhatIsUnclearIsRefusedWithItsLine) {
    EXPECT_TRUE(is_refused("title\nframe_ms,gpu_ms\n16,5,1,5\n", {"c.csv:3", "decimal commas"}));
    EXPECT_TRUE(is_refused("frame_ms;x\n16,5\n\n1.234\n", {"c.csv:4", "'1.234'", "decimal mark"}));
    EXPECT_TRUE(is_refused("frame_ms\r\n1\r\n16 ms\r\n", {"c.csv:3", "frame_ms: '16 ms'"}));
    EXPECT_TRUE(is_refused("frame_ms\n-1\n", {"c.csv:2"}));
    EXPECT_TRUE(is_refused("frame_ms,x\n1,\"a\n2,b\n3,c\n", {"c.csv:2", "never closed"}));
    EXPECT_TRUE(is_refused("frame_ms,FRAME_MS\n1,2\n", {"two columns"}));
    EXPECT_TRUE(is_refused("fps\n60\n", {"no header", "frame_ms", "MsBetweenPresents"}));
    EXPECT_TRUE(is_refused("frame_ms\n", {"no frame"}));
    EXPECT_TRUE(is_refused("frame_ms\n1\n", {"--warm-up-frames"}, {.warm_up_frames = 1}));
    EXPECT_TRUE(is_refused("benchmark,side,run,frame_ms\na,baseline,0,1\na,candidate,0,2\n", {"holds several"}));
    EXPECT_TRUE(is_refused("frame_ms" + std::string(limits::capture_columns, ','), {"limit"}));
}

TEST(Capture, AFileMayHaveAByteOrderMarkOrBeUtf16) {
    const TempFolder folder;
    std::string wide = "\xFF\xFE";
    for (const char letter : std::string_view("frame_ms\n16.5\n")) wide += {letter, '\0'};
    for (const std::string& bytes : {wide, std::string("\357\273\277frame_ms\n16.5\n")})
        EXPECT_EQ(read_result_or_captures(folder.write("c.csv", bytes), {}).benchmarks.at(0).value("frame_ms"), 16.5);
}

TEST(Capture, AMarkThatMayGroupThousandsIsRefused) {
    for (const char* text :
         {"n,frame_ms\n1,16\n2,\"1,250\"\n3,17\n", "n;frame_ms\n1;16\n2;1,250\n", "n;frame_ms\n1;16\n2;1.250\n"})
        EXPECT_TRUE(is_refused(text, {"c.csv:3", "250' stands among whole numbers"})) << text;
    for (const char* text :
         {"n;frame_ms\n1;16\n2;1,250\n3;16,5\n", "n;frame_ms\n1;16,000\n2;1,250\n", "n,frame_ms\n1,16\n2,1.250\n"})
        EXPECT_EQ(frame_times(only_run(text)).at(1), 1.25) << text;
}

TEST(Capture, ARowOfStatisticsIsNoFrame) {
    for (const std::string label :
         {"Max", "min", "StdDev", "Std. Dev.", "Count", "P99", "95th percentile", "1% low", "99%"})
        for (const std::string& text :
             {"n,frame_ms\n1,10\n2,12\n" + label + ",500\n", "n,frame_ms\n" + label + ",500\n1,10\n2,12\n",
              "frame_ms,note\n10,\n12,\n500," + label + "\n", "n,frame_ms\na,10\nb,12\n" + label + ",500\n"})
            EXPECT_EQ(frame_times(only_run(text)), (std::vector{10.0, 12.0})) << text;
    EXPECT_EQ(only_run("frame_ms,quality\n10,Max\n12,Max\n").frame_count, 2U);
    EXPECT_TRUE(is_refused("n,frame_ms\n1,10\nMittelwert,10\n", {"c.csv:3", "'Mittelwert'"}));
}

TEST(Capture, AFrameWithNoTimeIsLeftOutOnlyOnRequestAndIsCounted) {
    const std::vector<std::string> texts{"n,frame_ms\n1,10\n2,\n3,12\n", "n,frame_ms\n1,10\n2,NaN\n3,12\n",
                                         "n,frame_ms\n1,10\n2,0\n3,12\n", "Application,FrameTime\na,10\na,NA\na,12\n"};
    for (const std::string& text : texts) EXPECT_TRUE(is_refused(text, {"c.csv:3", "has no time", "[guess]"})) << text;
    EXPECT_TRUE(is_refused("frame_ms,gpu_ms\n16.5,1\n1", {"c.csv:3", "cut short", "[guess]"}));
    EXPECT_EQ(only_run("n,frame_ms\n1,NA\n2,10\n").measures.find("untimed_frames"), 1)
        << "no frame comes before the first";

    const DiagnosticLog log(Policy().allow(DiagnosticKind::guess), DiagnosticLog::Mode::silent);
    for (const std::string& text : texts) {
        EXPECT_EQ(frame_times(only_run(text)), (std::vector{10.0, 12.0}));
        EXPECT_EQ(only_run(text).measures.find("untimed_frames"), 1);
    }
    EXPECT_EQ(frame_times(only_run("frame_ms,gpu_ms\n16.5,1\n1")), std::vector{16.5});
}

TEST(Capture, AFewFramesDoNotStandForTheGpuTimeOfAll) {
    EXPECT_FALSE(only_run("frame_ms,gpu_ms\n10,8\n10,0\n10,0\n").measures.find("gpu_ms"));
}

TEST(Capture, ThePassesOfEachFrameAreKeptOnlyOnRequest) {
    const bench::Run run = only_run("frame_ms,pass_ms/sky,pass_ms/sky\n10,2,1\n", {.kept = {}});
    EXPECT_EQ(run.measures.find("pass_ms/sky"), 3);
    EXPECT_EQ(run.times.size(), 1U);
}

TEST(Capture, EachVersionOfPresentMonGivesTheSameRun) {
    for (const char* text :
         {"Application,ProcessID,SwapChainAddress,Dropped,msBetweenPresents,msUntilDisplayed,msGPUActive\n"
          "game.exe,7,0xA,0,0.000,9,0\ndwm.exe,1,0xD,0,16.7,9,1\ngame.exe,7,0xA,0,10,9,4\ngame.exe,7,0xA,1,14,0,6\n",
          "Application,ProcessID,SwapChainAddress,FrameTime,GPUTime,GPUBusy,DisplayedTime\n"
          "dwm.exe,1,0xD,16.7,9,1,16.7\ngame.exe,7,0xA,10,9,4,16.7\ngame.exe,7,0xA,14,9,6,NA\n",
          "Application,ProcessID,SwapChainAddress,MsBetweenPresents,MsUntilDisplayed,MsGPUTime,MsGPUBusy\n"
          "game.exe,7,0xA,NA,9,NA,NA\ngame.exe,7,0xA,10,9,9,4\ndwm.exe,1,0xD,16.7,9,9,1\ngame.exe,7,0xA,14,NA,9,6\n"}) {
        const bench::Run run = only_run(text);
        EXPECT_EQ(frame_times(run), (std::vector{10.0, 14.0})) << text;
        EXPECT_EQ(run.measures.find("gpu_ms"), 5);
        EXPECT_EQ(run.measures.find("dropped_frames"), 1);
    }
}

TEST(Capture, UnrealsLastHeaderNamesTheColumnsThatCameLate) {
    const std::string frames = "EVENTS,FrameTime,GameThreadTime,RenderThreadTime,GPUTime\n,10,4,5,8\n"
                               "Max;LoadMap,12,7,5,9,2,9\n,14,4,6,10,4,10\n";
    const bench::Run run =
        only_run(frames + "EVENTS,FrameTime,GameThreadTime,RenderThreadTime,GPUTime,GPU/Basepass,GPU/Total\r\n"
                          "[HasHeaderRowAtEnd],1,[platform],Windows,[commandline],\" -a=\"b, c\"\r\n");
    EXPECT_EQ(
        run.measures,
        (Measures{
            {"frame_ms", 12}, {"cpu_ms", 6}, {"gpu_ms", 9}, {"pass_ms/Basepass", 3}, {"mean_ms", 12}, {"max_ms", 14}}));
    EXPECT_EQ(only_run(frames).measures.find("gpu_ms"), 9) << "a game that is killed writes no footer";
}

TEST(Capture, MangoHudsTimesAreMillisecondsInEveryVersion) {
    const std::string header = "os,cpu,gpu,ram,kernel,driver,cpuscheduler\nLinux,A,B,16,6.1,Mesa,performance\nfps,"
                               "frametime,cpu_load,elapsed\n";
    for (const std::string& text : {header + "100,10,20,0\n80,12.5,20,1\n", header + "90,10000,20,0\n90,12500,20,1\n"})
        EXPECT_EQ(frame_times(only_run(text)), (std::vector{10.0, 12.5}));
    EXPECT_EQ(parse_capture(header + "100,10,20,0\n", "logs/my_game_2025-01-31_23-59-59.csv", {}).at(0).name,
              "my_game");
}

TEST(Capture, OcatMayDescribeMoreGpusThanItsHeaderHas) {
    EXPECT_EQ(
        only_run("Application,MsBetweenPresents,Motherboard,GPU\ng.exe,10,\"A, B\",One,Two\ng.exe,12\n").frame_count,
        2U);
}

TEST(Capture, CapFrameXKeepsSeveralRunsInOneFile) {
    const char* text = R"({"Info": {"ProcessName": "game"}, "Runs": [
        {"CaptureData": {"MsBetweenPresents": [10, 12], "GpuActive": [7, 9], "CpuActive": [0, 0], "Dropped": [true, false]}},
        {"CaptureData": {"MsBetweenPresents": [20], "GpuActive": null}}]})";
    const std::vector<NamedRun> runs = parse_capture(text, "c.json", {.process = "Game.exe"});
    ASSERT_EQ(runs.size(), 2U);
    EXPECT_EQ(runs[0].name, "game");
    EXPECT_EQ(runs[0].run.measures.find("gpu_ms"), 8);
    EXPECT_FALSE(runs[0].run.measures.find("cpu_ms"));
    EXPECT_EQ(runs[0].run.measures.find("dropped_frames"), 1);
    EXPECT_EQ(frame_times(runs[1].run), std::vector{20.0});
    EXPECT_TRUE(is_refused(replace_all(text, "12", R"("NaN")"), {"MsBetweenPresents[1]", "[guess]"}));
}

TEST(Capture, InEachToolsFolderTheSlowdownOfThirtyPercentIsFound) {
    for (const std::string tool : {"unreal", "unreal_capped", "capframex_csv", "capframex_json", "mangohud_summary"}) {
        const Path folder = source_path("bench/judge/captures/" + tool);
        const Outcome outcome = judge_files(folder / "before", folder / "after", {}, {});
        const BenchmarkChange& change = outcome.comparison->changes.at(0);
        EXPECT_EQ(change.verdict, Verdict::regression) << tool;
        EXPECT_EQ(change.candidate_runs, 3U) << tool;
        EXPECT_EQ(change.deciding_metric().time.name, tool == "unreal_capped" ? "gpu" : "frame");
        EXPECT_NEAR(change.deciding_metric().interval.value_or(Interval{}).ratio, 1.3, 0.01) << tool;
    }
}

TEST(Capture, AFoldersSummariesAreLeftOutByTheirNameAndContent) {
    const TempFolder folder;
    folder.write("OCAT-game.exe.csv", "Application,MsBetweenPresents\ngame.exe,10\n");
    folder.write("level_summary.csv", "Application,MsBetweenPresents\ngame.exe,11\n");
    folder.write("OCAT-game.exe_SteamVR.csv", "Application,ProcessID,MsBetweenAppPresents\ngame.exe,1,10\n");
    folder.write("perf_summary.csv", "File,Application Name,Average FPS (Application)\na.csv,game.exe,100\n");
    folder.write("settings.json", "{}");
    EXPECT_EQ(read_result_or_captures(folder.path(), {}).benchmarks.at(0).runs.size(), 2U);
    folder.write("damaged.csv", "game.exe,10\n");
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"damaged.csv", "no header"},
                           [&] { read_result_or_captures(folder.path(), {}); }));
}

TEST(Capture, GeneratedFramesAreNotTheApplications) {
    const bench::Run run = only_run("Application,FrameType,MsBetweenPresents,MsBetweenAppStart\n"
                                    "game.exe,Intel XeSS-FG,8,NA\ngame.exe,Application,8,16\n");
    EXPECT_EQ(frame_times(run), std::vector{16.0});
    EXPECT_EQ(run.measures.find("generated_frames"), 1);
}

TEST(Capture, EachApplicationIsItsBusiestSwapChain) {
    const char* text = "Application,ProcessID,SwapChainAddress,FrameTime\ngame.exe,7,0xA,500\ngame.exe,7,0xB,90\n"
                       "chat.exe,8,0xB,33\ngame.exe,7,0xB,10\ndwm.exe,1,0xD,16\n";
    const std::vector<NamedRun> runs = parse_capture(text, "c.csv", {});
    ASSERT_EQ(runs.size(), 2U);
    EXPECT_EQ(runs[0].name, "chat.exe");
    EXPECT_EQ(frame_times(runs[1].run), (std::vector{90.0, 10.0}));
    EXPECT_EQ(runs[1].run.measures.find("swap_chains"), 2);
    EXPECT_EQ(frame_times(only_run(text, {1, "GAME"})), std::vector{10.0});
    EXPECT_EQ(frame_times(only_run(text, {.process = "dwm.exe"})), std::vector{16.0});
    EXPECT_TRUE(is_refused(text, {"did you mean 'game.exe'"}, {.process = "gane.exe"}));
    EXPECT_TRUE(is_refused("Application,FrameTime\ndwm.exe,16\n", {"compositor alone"}));
    EXPECT_TRUE(is_refused("Application,ProcessID,FrameTime\ngame.exe,7,10\ngame.exe,8,90\n",
                           {"most of its frames", "[guess]"}));
}

TEST(Capture, EachFileOfAFolderIsOneRun) {
    const TempFolder folder;
    for (int run = 0; run < 3; ++run)
        for (const auto& [side, time] : {std::pair{"old", 10}, {"new", 12}})
            folder.write(format_text("{}/{}.CSV", side, run), format_text("Application,FrameTime\ngame.exe,{}.0{}\n{}",
                                                                          time, run, run ? "" : "chat.exe,9\n"));
    folder.write("old/0-stats.csv", "Duration,Total Frames\n1,60\n");
    const auto judge = [&](const char* baseline, const char* candidate) {
        const Outcome outcome = judge_results(read_result_or_captures(folder / baseline, {}),
                                              read_result_or_captures(folder / candidate, {.process = "game"}), {});
        return outcome.comparison.value_or(Comparison{}).changes.at(0).metrics.at(0);
    };
    EXPECT_EQ(judge("old", "new/").verdict, Verdict::regression);
    EXPECT_EQ(read_result_or_captures(folder / "old", {}).partial, std::vector<std::string>{"chat.exe"});

    const MetricChange single = judge("old/1.CSV", "new/1.CSV");
    EXPECT_EQ(single.verdict, Verdict::inconclusive);
    EXPECT_NEAR(single.time.added(), 2, 1e-9);
    EXPECT_TRUE(contains(single.advice, "at least 3 runs, and the candidate has 1; each capture is one run"));
    EXPECT_TRUE(
        fails_with(ExitCode::bad_input, {"holds no capture"}, [&] { read_result_or_captures(folder.path(), {}); }));
}

} // namespace
} // namespace frameproof::bench
