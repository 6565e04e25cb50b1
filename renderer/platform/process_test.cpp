#include "renderer/platform/process.h"

#include "renderer/core/output.h"
#include "renderer/platform/system.h"
#include "renderer/testing/testing.h"

#include <cstdio>

namespace frameproof::platform {
namespace {

/// This program, as the child of its own tests.
int act_as_child(const std::string& role, const std::vector<std::string>& words) {
    for (const std::string& word : words) {
        if (role == "echo") write_stdout(word + '|');
        if (role == "getenv") write_stdout(environment_variable(word.c_str()).value_or("(unset)") + '|');
    }
    if (role == "cache") write_stdout(to_utf8(cache_folder().value_or("(none)")));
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
                                         "it's",      "茶壶 😀", "a\nb\tc", "^!"};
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
} // namespace frameproof::platform

int main(int argc, char** argv) {
    const std::vector<std::string> words = frameproof::platform::start_program(argc, argv);
    if (words.size() >= 2 && words[0] == "--child")
        return frameproof::platform::act_as_child(words[1], {words.begin() + 2, words.end()});
    testing::InitGoogleTest(&argc, argv);
    return RUN_ALL_TESTS();
}
