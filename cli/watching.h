#pragma once

#include "cli/command.h"
#include "cli/terminal.h"
#include "renderer/core/glob.h"
#include "renderer/jobs/watch.h"

namespace frameproof::cli {

inline Argument watch_flag(bool& value) {
    return flag("--watch", value, "Until Ctrl-C, run again whatever a saved file affects");
}

/// Calls `run` now, and whenever one of the command line's `inputs`, or a file that it adds, is saved.
[[noreturn]] inline void watch_files(const std::vector<std::string>& inputs, const std::function<void(Watch&)>& run) {
    print_message("watching for changes; Ctrl-C stops");
    Watch watch;
    watch.repeat([&] {
        forget_printed_diagnostics();
        for (const std::string& input : inputs) {
            std::error_code absent;
            watch.add({utf8_path(input)});
            if (is_directory(utf8_path(input), absent))
                watch.add_glob(utf8_path(input), "**/*");
            else
                watch.add_glob({}, input);
        }
        run(watch);
    });
}

} // namespace frameproof::cli
