#include "bench/judge/capture.h"

#include "bench/judge/outcome.h"
#include "bench/judge/samples.h"
#include "renderer/core/format.h"
#include "renderer/core/limits.h"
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
                                    "0,10,8,1,2,\n1,12,NA,3,,5\n2,20,9,2,4,\n3,,,,,\n");
    EXPECT_EQ(run.frame_count, 3U);
    EXPECT_EQ(run.measures, (Measures{{"frame_ms", 12},
                                      {"cpu_ms", 2},
                                      {"gpu_ms", 8.5},
                                      {"pass_ms/Sky", 3},
                                      {"pass_ms/a,\"b\"", 5},
                                      {"max_ms", 20}}));
}

TEST(Capture, EachWayOfSavingItGivesTheSameFrames) {
    for (const char* text :
         {"\357\273\277frame_ms,gpu_ms\r\n16.5,1\r\n1017.25,2\r\n", "frame_ms,gpu_ms\r16.5,1\r1017.25,2",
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
    EXPECT_TRUE(is_refused({"\xFF\xFE"
                            "f\0r\0",
                            6},
                           {"UTF-16"}));
    EXPECT_TRUE(is_refused("benchmark,side,run,frame_ms\na,baseline,0,1\na,candidate,0,2\n", {"holds several"}));
    EXPECT_TRUE(is_refused("frame_ms" + std::string(limits::capture_columns, ','), {"limit"}));
}

TEST(Capture, ALastRowThatIsCutShortIsLeftOut) {
    const CapturedWarnings warnings;
    EXPECT_EQ(frame_times(only_run("frame_ms,gpu_ms\n16.5,1\n1")), std::vector{16.5});
    EXPECT_TRUE(contains(warnings.text, "c.csv:3: the last row is cut short"));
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
}

TEST(Capture, EachFileOfAFolderIsOneRun) {
    const TempFolder folder;
    const CapturedWarnings warnings;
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
    EXPECT_TRUE(contains(warnings.text, "left out chat.exe"));

    const MetricChange single = judge("old/1.CSV", "new/1.CSV");
    EXPECT_EQ(single.verdict, Verdict::inconclusive);
    EXPECT_NEAR(single.time.added(), 2, 1e-9);
    EXPECT_TRUE(contains(single.advice, "at least 3 runs, and the candidate has 1; each capture is one run"));
    EXPECT_TRUE(
        fails_with(ExitCode::bad_input, {"holds no capture"}, [&] { read_result_or_captures(folder.path(), {}); }));
}

} // namespace
} // namespace frameproof::bench
