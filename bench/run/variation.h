#pragma once

#include "renderer/scene/options.h"

namespace frameproof::bench {

/// One point of a sweep.
struct Variation {
    std::string suffix; // of the benchmark's name, as "/size:640x360"
    Options options;
};

/// Every combination of the sweeps' values; with no sweep, one variation that changes nothing. A sweep is
/// "size=640x360,1280x720", "ball.radius=1,2" or "define=LOOPS=8,16"; semicolons separate values that hold commas.
/// Throws InputError.
std::vector<Variation> expand_sweeps(std::span<const std::string> sweeps);

/// Options from "msaa=1", "ball.radius=2", "define=LOOPS=8" or "no-batching". Throws InputError.
Options parse_assignments(std::span<const std::string> assignments);

/// As Options::under, and a property or macro that `upper` assigns is no longer assigned below it.
Options overlay(const Options& lower, const Options& upper);

} // namespace frameproof::bench
