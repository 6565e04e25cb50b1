#pragma once

#include "cli/command.h"

namespace frameproof::cli {

Command adapters_command();
Command render_command();
Command info_command();
Command compare_command();
Command test_command();
Command approve_command();
Command report_command();
Command bench_command();
Command bench_compare_command();
Command bench_run_command();
Command trend_command();

/// In the order of --help.
inline std::vector<Command> all_commands() {
    std::vector<Command> commands;
    for (const auto make :
         {adapters_command, render_command, info_command, compare_command, test_command, approve_command,
          report_command, bench_command, bench_compare_command, bench_run_command, trend_command})
        commands.push_back(make());
    return commands;
}

} // namespace frameproof::cli
