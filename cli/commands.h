#pragma once

#include "cli/command.h"

namespace frameproof::cli {

// Rendering.
Command adapters_command();

// Golden images.

// Benchmarks.

/// In the order of --help.
inline std::vector<Command> all_commands() {
    std::vector<Command> commands;
    // Rendering.
    commands.push_back(adapters_command());

    // Golden images.

    // Benchmarks.

    return commands;
}

} // namespace frameproof::cli
