#pragma once

#include "renderer/core/files.h"

#include <vector>

namespace frameproof::os {

struct ProcessRequest {
    Path program;                       // relative to `folder`; a bare name is on PATH, or on Windows first in `folder`
    std::vector<std::string> arguments; // passed as they are; no shell sees them
    std::vector<std::pair<std::string, std::string>> environment; // added to the one that we were started with
    bool capture_errors = true;                                   // otherwise it shares our stderr
    Path folder;                                                  // its working folder; empty is ours
    std::optional<double> timeout;                                // seconds
    size_t kept_output = size_t{1} << 30;                         // only this many bytes are kept, from the end
    size_t kept_errors = size_t{1} << 20;
};

struct ProcessResult {
    int exit_code = 0; // 128 plus the signal, when one ended it
    std::string output;
    std::string errors;
    bool timed_out = false;
    std::string ending; // for messages: "exited with code 3", "was ended by signal 11 (Segmentation fault)"
};

/// Runs a program, with an empty stdin, until it ends or times out. Nothing that it started outlives the call, or this
/// process. Throws InputError when it cannot be started, and Interrupted after Ctrl-C.
ProcessResult run_process(const ProcessRequest& request);

} // namespace frameproof::os
