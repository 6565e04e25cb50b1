#include "renderer/os/process.h"

#include "renderer/core/interrupt.h"
#include "renderer/core/log.h"
#include "renderer/core/text.h"
#include "renderer/core/timings.h"
#include "renderer/core/write_file.h"
#include "renderer/d3d/runtime.h"
#include "renderer/os/system.h"
#include "renderer/os/user_command.h"
#include "renderer/os/worker.h"
#include "renderer/testing/testing.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <list>
#include <thread>

namespace frameproof::os {
namespace {

using namespace std::chrono_literals;

/// Adds to a file for a minute, so that a test can tell whether this process still runs.
void keep_writing(const std::string& file) {
    std::signal(SIGTERM, SIG_IGN);
    for (int count = 0; count < 12'000; ++count) {
        std::ofstream(utf8_path(file), std::ios::app) << '.';
        std::this_thread::sleep_for(5ms);
    }
}

/// Returns once a child of this process is writing to the file.
void start_writer(const std::string& file) {
    std::thread([file] {
        try {
            run_process({program_path(), {"--child", "write", file}});
        } catch (const Interrupted&) {
            std::_Exit(130);
        }
    }).detach();
    while (!exists(utf8_path(file))) std::this_thread::sleep_for(5ms);
}

bool stops_growing(const Path& file) {
    for (int tries = 0; tries < 50; ++tries) {
        const auto size = file_size(file);
        std::this_thread::sleep_for(200ms);
        if (file_size(file) == size) return true;
    }
    return false;
}

struct TestJob {
    static constexpr std::string_view name = "misbehave";
    using Reply = std::pair<int, std::string>; // how many jobs its process has served, and the payload
    void serialize(auto& archive) { archive(action, payload); }

    [[nodiscard]] Reply run() const {
        static int jobs_served = 0;
        if (action == "crash") std::fputs("last words", stderr), std::fflush(stderr), std::_Exit(77);
        if (action == "hang") std::this_thread::sleep_for(60s);
        if (action == "dawdle") {
            const WorkerDeadline deadline(0.05, "to dawdle");
            std::this_thread::sleep_for(60s);
        }
        if (action == "throw") throw DeviceError("here", "it broke");
        if (action == "warn") warn(DiagnosticKind::nan, "here", "mind this");
        if (action == "advise") advise("", "by the way"), add_phase_time({"advising", 0, 1.5, 1});
        if (action == "print") write_stdout("noise");
        if (action == "grow") {
            std::list<std::string> blocks;
            for (; blocks.size() < 1024; std::this_thread::sleep_for(1ms)) blocks.emplace_back(1 << 20, 'x');
        }
        return {++jobs_served, payload};
    }

    std::string action;
    std::string payload;
};

constexpr WorkerLimits roomy{60, 1 << 30};

/// This program, as the child of its own tests.
int act_as_child(const std::string& role, const std::vector<std::string>& words) {
    for (const std::string& word : words) {
        if (role == "echo") write_stdout(word + '|');
        if (role == "getenv") write_stdout(environment_variable(word.c_str()).value_or("(unset)") + '|');
    }
    if (role == "cache") write_stdout(to_utf8(cache_folder().value_or("(none)")));
    if (role == "vkd3d")
        write_stdout(environment_variable("VKD3D_CONFIG").value_or("") + '|' +
                     run_process({"printenv", {"VKD3D_CONFIG"}}).output);
    if (role == "folder") write_stdout(to_utf8(std::filesystem::current_path().filename()));
    if (role == "stdin") return std::getchar() == EOF ? 0 : 1;
    if (role == "write") keep_writing(words.at(0));
    if (role == "abandon" || role == "interrupt") start_writer(words.at(0));
    if (role == "abandon") std::_Exit(5);
    if (role == "interrupt") request_interrupt(), std::this_thread::sleep_for(60s);
    if (role == "save") write_file(utf8_path(environment_variable("FRAMEPROOF_OUTPUT").value_or("")), words.at(0));
    while (role == "babble") write_stdout(std::string(1 << 20, 'x'));
    if (role != "flood") return 0;
    const std::string block(1 << 20, 'x');
    std::fwrite(block.data(), 1, block.size(), stderr);
    write_stdout(block + std::string("\n\r\n\0\x1A", 5));
    return 42;
}

ProcessResult run_child(std::vector<std::string> arguments,
                        std::vector<std::pair<std::string, std::string>> environment = {}) {
    arguments.insert(arguments.begin(), "--child");
    return run_process({program_path(), std::move(arguments), std::move(environment)});
}

TEST(Process, ArgumentsStayText) {
    const std::vector<std::string> words{"two words", "",       "\"",      "a\\\"b", "ends in \\", "\\\\",
                                         "$HOME",     "%PATH%", "`id`",    "a;b&c",  "*",          "> file",
                                         "it's",      "茶壶 😀", "a\nb\tc", "^!",     "plain\\"};
    std::vector<std::string> arguments{"echo"};
    std::string expected;
    for (const std::string& word : words) {
        arguments.push_back(word);
        expected += word + '|';
    }
    EXPECT_EQ(run_child(arguments).output, expected);
}

TEST(Process, LargeBinaryOutputsAndTheExitCodeArriveUnchanged) {
    const ProcessResult result = run_child({"flood"});
    EXPECT_EQ(result.exit_code, 42);
    EXPECT_EQ(result.errors.size(), size_t{1} << 20);
    EXPECT_EQ(result.output.substr(1 << 20), std::string("\n\r\n\0\x1A", 5));
}

TEST(Process, OnlyTheEndOfTheOutputIsKept) {
    const ProcessResult result =
        run_process({.program = program_path(), .arguments = {"--child", "flood"}, .kept_output = 6, .kept_errors = 3});
    EXPECT_EQ(result.output, std::string("x\n\r\n\0\x1A", 6));
    EXPECT_EQ(result.errors, "xxx");
    EXPECT_EQ(result.ending, "exited with code 42");
}

TEST(Process, StdinIsEmpty) {
    EXPECT_EQ(run_child({"stdin"}).exit_code, 0);
}

TEST(Process, ARelativeProgramStartsAtTheWorkingFolder) {
    const TempFolder folder;
    create_directory(folder / "工作");
    std::filesystem::copy_file(program_path(), folder / "copy.exe");
    EXPECT_EQ(
        run_process({.program = "../copy.exe", .arguments = {"--child", "folder"}, .folder = folder / "工作"}).output,
        "工作");
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"working folder", "absent"},
                           [&] { run_process({.program = program_path(), .folder = folder / "absent"}); }));
}

TEST(Process, ATimeoutStopsAProgramThatIgnoresRequestsToEnd) {
    const TempFolder folder;
    const Path file = folder.write("alive", ".");
    const ProcessResult result =
        run_process({.program = program_path(), .arguments = {"--child", "write", to_utf8(file)}, .timeout = 0.25});
    EXPECT_TRUE(result.timed_out);
    EXPECT_EQ(result.ending, "was stopped after 0.25 s");
    EXPECT_TRUE(stops_growing(file));
}

TEST(Process, DescendantsEndWithTheirParentOrAtCtrlC) {
    const TempFolder folder;
    for (const auto& [role, code] : {std::pair{"abandon", 5}, {"interrupt", 130}}) {
        EXPECT_EQ(run_child({role, folder.argument(role)}).exit_code, code);
        EXPECT_TRUE(stops_growing(folder / role)) << role;
    }
}

#ifdef _WIN32
TEST(Process, ABareNameIsTheProgramOfItsOwnFolderAndNeverOfOurs) {
    const TempFolder change;
    const TempFolder base;
    std::filesystem::copy_file(program_path(), change / "engine-1.2.exe");
    const Path ours = std::filesystem::current_path();
    std::filesystem::current_path(change.path());
    for (const char* name : {"engine-1.2", "engine-1.2.exe"}) {
        ProcessRequest request{.program = name, .arguments = {"--child", "echo", "here"}};
        EXPECT_EQ(run_process(request).output, "here|");
        request.folder = base.path();
        EXPECT_TRUE(fails_with(ExitCode::bad_input, {name, "cannot run"}, [&] { run_process(request); }));
    }
    std::filesystem::current_path(ours);
}

TEST(Process, APathMayStartWithTwoBackslashes) {
    EXPECT_EQ(run_process({LR"(\\.\)" + program_path().native(), {"--child", "echo", "here"}}).output, "here|");
}

TEST(Process, ALibraryInTheWorkingFolderIsNotLoaded) {
    const TempFolder folder;
    std::filesystem::copy_file(utf8_path(environment_variable("SystemRoot").value_or("")) / "System32/version.dll",
                               folder / "planted.dll");
    const Path ours = std::filesystem::current_path();
    std::filesystem::current_path(folder.path());
    EXPECT_THROW(load_function("planted.dll", "VerQueryValueW"), InputError);
    std::filesystem::current_path(ours);
    EXPECT_NE(load_function("version.dll", "VerQueryValueW"), nullptr);
}

TEST(Process, ABatchFileRunsOnlyThroughCmd) {
    const TempFolder folder;
    folder.write("draw.bat", "@echo %~1\r\n@exit %2\r\n");
    for (const char* name : {"draw.bat", "./DRAW.BAT. "})
        EXPECT_TRUE(fails_with(ExitCode::bad_input, {"batch file", "cmd /c"},
                               [&] { run_process({.program = name, .folder = folder.path()}); }));
    const ProcessResult result =
        run_process({.program = "cmd", .arguments = {"/c", "draw.bat", "two words", "7"}, .folder = folder.path()});
    EXPECT_EQ(trim(result.output), "two words");
    EXPECT_EQ(result.exit_code, 7);
}
#else
TEST(Process, ABareNameIsNotLookedForInTheWorkingFolder) {
    const TempFolder folder;
    folder.write("my-engine", "");
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"write ./my-engine"},
                           [&] { run_process({.program = "my-engine", .folder = folder.path()}); }));
}

TEST(Process, AScriptSavedWithCrlfIsNotCalledMissing) {
    const TempFolder folder;
    const Path script = folder.write("engine.sh", "#!/bin/sh\r\nexit 0\r\n");
    permissions(script, std::filesystem::perms::owner_all);
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"engine.sh", "interpreter", "CRLF"}, [&] { run_process({script}); }));
}

TEST(Process, ADaemonIsStoppedToo) {
    const TempFolder folder;
    run_process({"sh",
                 {"-c", R"(setsid -f "$0" --child write "$1"; until [ -e "$1" ]; do sleep 0.01; done)", program_path(),
                  folder / "alive"}});
    EXPECT_TRUE(stops_growing(folder / "alive"));
}

TEST(Process, TheExitCodeArrivesThoughSigchldIsIgnored) {
    const auto previous = std::signal(SIGCHLD, SIG_IGN);
    EXPECT_EQ(run_process({"sh", {"-c", "exit 7"}}).exit_code, 7);
    std::signal(SIGCHLD, previous);
}

TEST(Process, OurIgnoredSignalsAreNotInherited) {
    const ProcessResult result = run_process({"sh", {"-c", "kill -PIPE $$"}});
    EXPECT_EQ(result.exit_code, 128 + SIGPIPE);
    EXPECT_TRUE(contains(result.ending, "signal 13"));
}

TEST(Process, OurOwnSettingsJoinTheUsersAndAreNotPassedOn) {
    const d3d::Event links_the_runtime;
    const auto seen = [](std::vector<std::string> setting) {
        setting.insert(setting.end(), {program_path(), "--child", "vkd3d"});
        return run_process({"env", std::move(setting)}).output;
    };
    EXPECT_EQ(seen({"-u", "VKD3D_CONFIG"}), "virtual_heaps|");
    EXPECT_EQ(seen({"VKD3D_CONFIG=vk_debug"}), "vk_debug,virtual_heaps|vk_debug\n");
}
#endif

TEST(Worker, OneProcessServesManyJobsOfAnySize) {
    Worker worker;
    const std::string large = std::string(1 << 20, '\0') + "\r\n\x1A";
    EXPECT_EQ(worker.run(TestJob{"print", large}, roomy), std::pair(1, large));
    const DiagnosticLog log({}, DiagnosticLog::Mode::silent);
    EXPECT_EQ(worker.run(TestJob{"warn", ""}, roomy), TestJob::Reply(2, ""));
    EXPECT_EQ(log.entries(), std::vector{Policy().judge(DiagnosticKind::nan, "here", "mind this")});
    EXPECT_TRUE(fails_with(ExitCode::device_failure, {"it broke"}, [&] { worker.run(TestJob{"throw"}, roomy); }));
    EXPECT_EQ(worker.run(TestJob{"count"}, roomy).first, 3);
}

TEST(Worker, AFailureIsNamedAndTheProcessIsReplaced) {
    Worker worker;
    const auto fails = [&](const char* action, WorkerLimits limits, std::initializer_list<std::string_view> parts) {
        return fails_with(ExitCode::bad_input, parts, [&] { worker.run(TestJob{action}, limits); });
    };
    EXPECT_TRUE(fails("crash", roomy, {"crashed", "code 77", "last words"}));
    EXPECT_TRUE(fails("hang", {0.1, 1 << 30}, {"more than 0.1 s"}));
    EXPECT_TRUE(fails("dawdle", roomy, {"more than 0.05 s to dawdle"}));
    EXPECT_TRUE(fails("grow", {60, 100 << 20}, {"more than 100 MiB"}));
    EXPECT_EQ(worker.run(TestJob{"count"}, roomy).first, 1);
}

TEST(Worker, AdviceStaysAdviceAndTimingsAddUp) {
    const CapturedWarnings printed;
    const DiagnosticLog log;
    Worker worker;
    for (int job = 0; job < 2; ++job) worker.run(TestJob{"advise"});
    EXPECT_EQ(trim(printed.text), "by the way");
    EXPECT_FALSE(log.has_failure());
    const std::vector<PhaseTime> phases = phase_times();
    const auto phase = std::ranges::find(phases, "advising", &PhaseTime::name);
    ASSERT_NE(phase, phases.end());
    EXPECT_EQ(phase->total, 3);
}

TEST(Process, TheEnvironmentIsOursWithChanges) {
    EXPECT_EQ(run_child({"getenv", "FRAMEPROOF_A", "FRAMEPROOF_B", "FRAMEPROOF_C", "PATH"},
                        {{"FRAMEPROOF_A", "old"}, {"FRAMEPROOF_A", "值=1"}, {"FRAMEPROOF_B", ""}})
                  .output,
              "值=1||(unset)|" + environment_variable("PATH").value_or("(unset)") + '|');
}

TEST(Process, AProgramRunsFromAFolderOfAnyName) {
    const TempFolder folder;
    const Path copy = folder / "a b 程序.exe";
    std::filesystem::copy_file(program_path(), copy);
    EXPECT_EQ(run_process({copy, {"--child", "echo", "here"}, {}, /*capture_errors=*/false}).output, "here|");
}

TEST(Process, AMissingProgramIsNamed) {
    EXPECT_TRUE(
        fails_with(ExitCode::bad_input, {"no-such-program", "cannot run"}, [] { run_process({"no-such-program"}); }));
}

TEST(Process, TheCacheFolderCanBeMovedOrTurnedOff) {
    EXPECT_EQ(run_child({"cache"}, {{"FRAMEPROOF_CACHE", "缓存/here"}}).output, "缓存/here");
    EXPECT_EQ(run_child({"cache"}, {{"FRAMEPROOF_CACHE", ""}}).output, "(none)");
}

TEST(UserCommand, IsSplitAsAShellWouldSplitIt) {
    using Words = std::vector<std::string>;
    EXPECT_EQ(split_command(R"( a  'b "c' "d 'e \" \n" f\ g "" h"i j"k)", false),
              (Words{"a", "b \"c", R"(d 'e " \n)", "f g", "", "hi jk"}));
    EXPECT_EQ(split_command("a \\\n $HOME ; > * `b`", false), (Words{"a", "$HOME", ";", ">", "*", "`b`"}));
    EXPECT_EQ(split_command(R"(\\host\a.exe "C:\my games\b" \"c)", true),
              (Words{R"(\\host\a.exe)", R"(C:\my games\b)", "\"c"}));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"never closed"}, [] { split_command("a 'b", false); }));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"no program"}, [] { split_command(" ", false); }));
}

std::string output_of_child(std::vector<std::string> words, double timeout = 60) {
    words.insert(words.begin(), {to_utf8(program_path()), "--child"});
    return run_user_command({words, {}, timeout}, ".csv").bytes;
}

TEST(UserCommand, IsToldItsOutputInBothWaysAndLeavesNothingBehind) {
    const std::string written = output_of_child({"save", "--to={output}"});
    ASSERT_TRUE(written.starts_with("--to=") && written.ends_with(".csv")) << written;
    EXPECT_FALSE(exists(utf8_path(written.substr(5)).parent_path()));
}

TEST(UserCommand, EachWayOfFailingIsNamed) {
    const TempFolder folder;
    const auto is_error = [](std::vector<std::string> words, std::initializer_list<std::string_view> parts,
                             double timeout = 60) {
        return fails_with(ExitCode::bad_input, parts, [&] { output_of_child(words, timeout); });
    };
    EXPECT_TRUE(is_error({"echo"}, {"wrote nothing to the .csv file"}));
    EXPECT_TRUE(is_error({"flood"}, {"exited with code 42; its stderr ends:\n  xxx"}));
    EXPECT_TRUE(is_error({"babble"}, {"printed more than 64 MiB"}));
    EXPECT_TRUE(is_error({"write", folder.argument("hang")}, {"stopped after 0.2 s", "--timeout"}, 0.2));
}

TEST(ShellQuote, LeavesPlainWordsAndMakesOthersInert) {
    EXPECT_EQ(shell_quote("out/a-1.png"), "out/a-1.png");
    EXPECT_EQ(shell_quote("$(id)"), "'$(id)'");
    if (system_name() == "windows") {
        EXPECT_EQ(shell_quote("a b"), "\"a b\"");
        EXPECT_EQ(shell_quote("it's $5"), "'it''s $5'");
        EXPECT_EQ(shell_quote("it’s"), "'it’’s'");
        return;
    }
    for (const std::string word : {"", "a b", "it's $5", "`id`;\n*"})
        EXPECT_EQ(run_process({"sh", {"-c", "printf '%s|' " + shell_quote(word)}}).output, word + '|');
}

} // namespace
} // namespace frameproof::os

int main(int argc, char** argv) {
    const std::vector<std::string> words = frameproof::os::start_program(argc, argv);
    frameproof::os::serve_if_worker(argc, argv, std::array{frameproof::os::job_type<frameproof::os::TestJob>()});
    if (words.size() >= 2 && words[0] == "--child")
        return frameproof::os::act_as_child(words[1], {words.begin() + 2, words.end()});
    testing::InitGoogleTest(&argc, argv);
    return RUN_ALL_TESTS();
}
