#pragma once

#include "cli/command.h"

namespace frameproof::cli {

// Rendering.
Command adapters_command();
Command render_command();
Command info_command();

// Golden images.
Command compare_command();
Command test_command();
Command approve_command();
Command report_command();

// Benchmarks.
Command bench_command();
Command bench_compare_command();
Command bench_run_command();
Command trend_command();

/// In the order of --help.
inline std::vector<Command> all_commands() {
    std::vector<Command> commands;
    // Rendering.
    commands.push_back(adapters_command());
    commands.push_back(render_command());
    commands.push_back(info_command());

    // Golden images.
    commands.push_back(compare_command());
    commands.push_back(test_command());
    commands.push_back(approve_command());
    commands.push_back(report_command());

    // Benchmarks.
    commands.push_back(bench_command());
    commands.push_back(bench_compare_command());
    commands.push_back(bench_run_command());
    commands.push_back(trend_command());

    return commands;
}

} // namespace frameproof::cli
