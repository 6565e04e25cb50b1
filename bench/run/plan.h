#pragma once

#include "bench/judge/result.h"
#include "bench/run/variation.h"
#include "golden/suite/suite.h"
#include "renderer/os/user_command.h"

namespace frameproof::bench {

/// An input to render, or a user's command to run.
struct Workload {
    std::string name; // empty for a command outside a suite
    Path input;
    Options options;
    std::optional<int> frame;
    std::vector<Budget> budgets; // from its suite
    std::vector<std::string> command;
    Path folder;          // where the command runs
    bool is_case = false; // of a suite
    std::map<std::string, std::string> variables;
};

/// What the user named: a file, or else a command.
struct Subject {
    /// A command's arguments may hold secrets, so results name only its program.
    [[nodiscard]] std::string text() const { return path_text(command.empty() ? input : utf8_path(command.front())); }

    Path input; // or a suite
    std::vector<std::string> command;
};

/// A command, an input, or each selected case of a suite, at each variation. `options` replace a case's own,
/// and a variation's replace both. Throws InputError.
std::vector<Workload> plan_workloads(const Subject& subject, const Options& options,
                                     std::span<const Variation> variations, const Selection& selection);

} // namespace frameproof::bench
