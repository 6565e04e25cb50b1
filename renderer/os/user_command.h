#pragma once

#include "renderer/core/adapter_info.h"
#include "renderer/os/scratch_folder.h"

#include <map>
#include <optional>
#include <vector>

namespace frameproof::os {

/// A user's own program, which writes a picture or frame times for us to judge.
struct UserCommand {
    std::vector<std::string> words;               // the program and its arguments
    Path folder;                                  // its working folder; empty is ours
    double timeout = 0;                           // seconds
    bool is_confined = false;                     // by --confine, which no program can be held to, so it is refused
    std::map<std::string, std::string> variables; // added to its environment
};

/// Splits a line into words by the quoting rules of a POSIX shell, and gives no other character a meaning. With
/// `windows_paths`, a backslash escapes only a double quote. Throws InputError with the cause alone.
std::vector<std::string> split_command(std::string_view line, bool windows_paths);

/// One run of a command. What it wrote lives as long as this, in a new folder where no earlier run has left anything.
class CommandRun {
public:
    /// The command is told of output() by {output} and FRAMEPROOF_OUTPUT, and of output_dir() by {output_dir} and
    /// FRAMEPROOF_OUTPUT_DIR. Throws InputError when it fails, hangs or floods, or leaves error.txt.
    CommandRun(const UserCommand& command, std::string_view extension);

    [[nodiscard]] const Path& output() const { return output_; }
    [[nodiscard]] bool has_output() const;
    [[nodiscard]] Path output_dir() const { return scratch_.path() / "pictures"; }
    /// What adapter.json in output_dir() says, if there is one. Throws InputError.
    [[nodiscard]] std::optional<AdapterInfo> adapter() const;
    /// Throws an InputError that names the program, and ends with the end of its stderr.
    [[noreturn]] void fail(std::string_view cause) const;

private:
    ScratchFolder scratch_;
    Path output_;
    std::string program_;
    std::string errors_;
};

struct CommandOutput {
    std::string bytes; // of {output}
    std::optional<AdapterInfo> adapter;
};

/// Throws InputError, also when the command writes nothing to {output}.
CommandOutput run_user_command(const UserCommand& command, std::string_view extension);

} // namespace frameproof::os
