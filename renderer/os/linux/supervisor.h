#pragma once

#include <array>

namespace frameproof::os {

struct SupervisedProgram {
    char* const* arguments; // the first names the program
    char* const* environment;
    const char* folder;             // null for ours
    std::array<int, 4> descriptors; // its stdin, stdout and stderr, and the supervisor's control socket
};

/// The body of a forked process that does for Linux what a job object does for Windows. It starts the program, and
/// sends two ints to the control socket: the errno of the start, and at the very end the wait status.
///
/// When the program ends, or the socket is shut because the caller wishes it or has died, it ends every descendant,
/// daemons included. Being their parent, it also gets their status when the caller ignores SIGCHLD.
[[noreturn]] void supervise(SupervisedProgram program);

} // namespace frameproof::os
