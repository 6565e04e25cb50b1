// The program in surroundings that a shell, a service manager or a CI runner can give it.
#include "renderer/core/format.h"
#include "renderer/os/system.h"
#include "renderer/testing/testing.h"

namespace frameproof {
namespace {

class Surroundings : public testing::Test {
protected:
    void SetUp() override {
        if (os::system_name() != "linux") GTEST_SKIP() << "these need a POSIX shell";
        folder_.write("red.hlsl", "float4 main() : SV_Target { return float4(1, 0, 0, 1); }");
    }

    /// In the script, $0 is the program and $render draws a small picture.
    [[nodiscard]] os::ProcessResult shell(const std::string& script) const {
        return os::run_process({.program = "bash",
                                .arguments = {"-c", script, to_utf8(frameproof_program())},
                                .environment = {{"render", "render red.hlsl --warp --size 8x8"}},
                                .folder = folder_.path(),
                                .timeout = 60});
    }

    TempFolder folder_;
};

TEST_F(Surroundings, ClosedStreamsDoNotStopARender) {
    EXPECT_EQ(shell(R"("$0" $render -o a.png <&- >&- 2>&-)").exit_code, 0);
    EXPECT_TRUE(read_file(folder_ / "a.png").starts_with("\x89PNG"));
    EXPECT_EQ(shell(R"("$0" $render -o - <&- >&-)").exit_code, 4);
}

TEST_F(Surroundings, RepeatedSignalsLeaveNoTemporaryFile) {
    for (const char* signal : {"TERM", "HUP", "INT"}) {
        const auto stopped = shell(format_text(R"sh("$0" $render --frames 20000 -o 'out/{{frame}}.png' & job=$!
                                                    until [[ $(ls -A out) ]]; do sleep 0.01; done
                                                    while kill -{} $job; do :; done; wait $job)sh",
                                               signal));
        EXPECT_EQ(stopped.exit_code, 130) << signal;
        EXPECT_EQ(folder_.files(), std::vector<std::string>{"red.hlsl"}) << signal;
    }
}

TEST_F(Surroundings, ANamedPipeGetsThePictureAndWaitingForItCanBeStopped) {
    EXPECT_EQ(shell(R"(mkfifo p.png; "$0" $render -o p.png & head -c 4 p.png; wait)").output, "\x89PNG");
    EXPECT_EQ(shell(R"(timeout --preserve-status -k 5 0.5 "$0" $render -o p.png)").exit_code, 130);
}

TEST_F(Surroundings, ANamedPipeInTheCacheIsReplaced) {
    const auto run = shell(R"sh(export FRAMEPROOF_CACHE=$PWD/cache; "$0" $render -o a.png || exit
                                for entry in $(find cache -type f); do rm $entry; mkfifo $entry; echo $entry; done
                                "$0" $render -o b.png && cmp a.png b.png && [[ ! $(find cache -type p) ]])sh");
    EXPECT_NE(run.output, "");
    EXPECT_EQ(run.exit_code, 0) << run.errors;
}

TEST_F(Surroundings, AReportOnRedirectedStdoutKeepsItsPlaceInTheLog) {
    folder_.write("suite.json", R"({"version": 1, "cases": [{"name": "red", "input": "red.hlsl", "size": "8x8"}]})");
    const auto run = shell(R"("$0" test suite.json --warp --update --results r
                              { echo before; "$0" report r -o r.html --summary /dev/stdout; echo after; } >log)");
    const std::string log = read_file(folder_ / "log");
    EXPECT_TRUE(log.starts_with("before\n### suite.json") && log.ends_with("\nafter\n")) << log << run.errors;
}

TEST_F(Surroundings, ASuiteOutlivesTheCrashOfAWorker) {
    folder_.write("suite.json", R"({"version": 1, "cases": [{"input": "red.hlsl", "size": "8x8", "frames": 3}]})");
    // Only the first worker that is started crashes.
    permissions(folder_.write("worker", "#!/bin/sh\nmkdir crashed && kill -SEGV $$\nexec \"$real\" \"$@\"\n"),
                std::filesystem::perms::owner_all);
    const std::string test =
        R"(rmdir crashed; real=$0 FRAMEPROOF_WORKER=./worker "$0" test suite.json --warp --update )";
    const auto alone = shell(test + "--jobs 1");
    EXPECT_EQ(alone.exit_code, 3);
    EXPECT_TRUE(contains(alone.errors, "red.hlsl: loading it crashed: its process was ended by signal 11"));
    EXPECT_TRUE(contains(alone.output, "1 error, 2 updated"));
    // Beside another worker the cause is in doubt, so the case gets a second chance.
    EXPECT_TRUE(contains(shell(test + "--jobs 2").output, "1 updated, 2 passed"));
}

TEST_F(Surroundings, ALoneInputOutlivesADecoderThatCrashes) {
    folder_.write("a.dae", "<COLLADA/>");
    folder_.write("suite.json", R"({"version": 1, "cases": [{"input": "a.dae"}]})");
    permissions(folder_.write("worker", "#!/bin/sh\nkill -SEGV $$\n"), std::filesystem::perms::owner_all);
    for (const char* command : {"render a.dae -o a.png", "info a.dae", "test suite.json", "compare a.dae a.dae"}) {
        const auto run = shell(format_text(R"(FRAMEPROOF_WORKER=./worker "$0" {})", command));
        EXPECT_EQ(run.exit_code, 2) << command;
        EXPECT_TRUE(contains(run.errors, "a.dae: loading it crashed: its process was ended by signal 11"));
    }
    folder_.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    EXPECT_EQ(shell(R"(FRAMEPROOF_WORKER=./worker "$0" render a.obj --warp --size 8x8 -o a.png)").exit_code, 0)
        << "a format that we parse needs no process";
}

TEST_F(Surroundings, ARunRemovesTheTemporaryFilesOfAKilledOneButNotOfALiveOne) {
    const auto run = shell(R"sh("$0" $render --frames 20000 -o 'out/{frame}.png' & job=$!
                                until [[ $(ls -A out) ]]; do sleep 0.01; done
                                first=$(ls -A out | head -n 1)
                                "$0" $render -o out/a.png && ls "out/$first" >&2 || exit
                                kill -KILL $job; wait $job
                                "$0" $render -o out/a.png && ls -A out)sh");
    EXPECT_EQ(run.output, "a.png\n") << run.errors;
}

TEST_F(Surroundings, TooManyOpenFilesIsNotTheInputsFault) {
    folder_.write("a.json", R"({"version": 1, "scene": [{"type": "box"}]})");
    const auto run = shell(R"(ulimit -n 6; "$0" info a.json)");
    EXPECT_EQ(run.exit_code, 3);
    EXPECT_TRUE(contains(run.errors, "Too many open files"));
}

TEST_F(Surroundings, OutOfMemoryExitsThreeAndWritesNothing) {
    const std::string capped = R"(ulimit -v 1000000; "$0" )";
    if (shell(capped + "--version").exit_code != 0) GTEST_SKIP() << "a sanitizer needs more address space";
    resize_file(folder_.write("large.glb", "glTF"), 1'500'000'000);
    for (const char* command :
         {"info large.glb", "render large.glb --warp -o a.png", "bench-compare large.glb large.glb"}) {
        const auto run = shell(capped + command);
        EXPECT_EQ(run.exit_code, 3) << command;
        EXPECT_TRUE(contains(run.errors, "frameproof: out of memory"));
    }
    EXPECT_EQ(folder_.files(), (std::vector<std::string>{"large.glb", "red.hlsl"}));
}

TEST_F(Surroundings, Vkd3dsChoiceOfDeviceIsTheOnlyAdapter) {
    EXPECT_EQ(shell(R"(VKD3D_VULKAN_DEVICE=0 "$0" adapters --json | grep -c '"name"')").output, "1\n");
    const auto run = shell(R"(VKD3D_VULKAN_DEVICE=99 "$0" $render -o a.png)");
    EXPECT_EQ(run.exit_code, 3);
    EXPECT_TRUE(contains(run.errors, "VKD3D_VULKAN_DEVICE is '99'"));
}

TEST(Terminal, ControlCharactersInNamesAreSpelledOut) {
    const auto run = run_frameproof({"render", "\x1b]0;title\a\r\xC2\x9B.glb", "-o", "a.png"});
    EXPECT_TRUE(contains(run.errors, R"(\u001b]0;title\u0007\u000d\u009b.glb)"));
    const TempFolder folder;
    const std::string result =
        to_utf8(folder.write("r.json", R"({"benchmarks": [{"name": "a\u001b[2J", "real_time": 1}]})"));
    EXPECT_TRUE(contains(run_frameproof({"bench-compare", result, result}).output, R"(a\u001b[2J)"));
}

TEST(SceneTime, ASequenceMayNotPassItsLimit) {
    const TempFolder folder;
    const Path shader = folder.write("a.hlsl", "float4 main() : SV_Target { return 1; }");
    const auto run = run_frameproof(
        {"render", to_utf8(shader), "--frames", "100", "--fps", "0.001", "-o", folder.argument("{frame}.png")});
    EXPECT_EQ(run.exit_code, 2);
    EXPECT_TRUE(contains(run.errors, "the last frame is at 99000 s"));
}

} // namespace
} // namespace frameproof
