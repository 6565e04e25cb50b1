#pragma once

#include "renderer/core/files.h"

#include <vector>

namespace frameproof::os {

/// A user's own program, which writes a picture or frame times for us to judge.
struct UserCommand {
    std::vector<std::string> words; // the program and its arguments
    Path folder;                    // its working folder; empty is ours
    double timeout = 0;             // seconds
    bool is_confined = false;       // by --confine, which no program can be held to, so it is refused
};

/// Splits a line into words by the quoting rules of a POSIX shell, and gives no other character a meaning. With
/// `windows_paths`, a backslash escapes only a double quote. Throws InputError with the cause alone.
std::vector<std::string> split_command(std::string_view line, bool windows_paths);

/// Runs the command with the name of a temporary file in place of {output} and in FRAMEPROOF_OUTPUT, and returns what
/// it wrote there. Throws InputError, with the end of its stderr, when it fails, hangs, floods or writes nothing.
std::string run_user_command(const UserCommand& command, std::string_view extension);

} // namespace frameproof::os
