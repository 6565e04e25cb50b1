#pragma once

#include "renderer/core/files.h"

#include <vector>

namespace frameproof::platform {

struct ProcessRequest {
    Path program;
    std::vector<std::string> arguments;                           // passed as they are; no shell sees them
    std::vector<std::pair<std::string, std::string>> environment; // added to ours
    bool capture_errors = true;                                   // otherwise it shares our stderr
};

struct ProcessResult {
    int exit_code = 0; // 128 plus the signal, when one ended it
    std::string output;
    std::string errors;
};

/// Runs a program to its end. Throws InputError when it cannot be started.
ProcessResult run_process(const ProcessRequest& request);

} // namespace frameproof::platform
