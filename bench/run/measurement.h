#pragma once

#include "bench/judge/interleave.h"
#include "bench/judge/outcome.h"
#include "bench/run/runner.h"

namespace frameproof::bench {

/// How a baseline that is measured now differs from the candidate.
struct Against {
    [[nodiscard]] bool is_wanted() const { return input || !command.empty() || program || !options.entries().empty(); }

    std::optional<Path> input;
    std::vector<std::string> command;
    std::optional<Path> program;
    Options options;
};

/// All that `frameproof bench` is asked to do.
struct Measurement {
    Path program;
    Path input;                       // or a suite
    std::vector<std::string> command; // in place of an input
    Options options;
    std::vector<std::string> sweeps;
    Selection selection;
    Sampling sampling;
    bool allow_busy_wait = true;
    CaptureOptions capture;
    Schedule schedule;
    std::string label;
    bool is_stored = false; // the result will be compared later, so it needs as many runs as a comparison now
    /// Told of every file that is read, before the timed runs. It may throw.
    std::function<void(const std::vector<Path>&)> check_inputs = [](const std::vector<Path>&) {};

    std::optional<Path> stored_baseline;
    Against against;
    Criteria criteria;
};

/// The fewest runs of a benchmark that is not interleaved, unless the schedule says otherwise.
inline constexpr size_t default_runs = 10;

/// Told of each run as it ends. The benchmark does not hold it yet.
using RunListener = std::function<void(const Benchmark&, const Run&)>;

/// Measures and judges. Throws Error for what stops every benchmark, and does so before the timed runs if it can.
Outcome measure(const Measurement& measurement, const Launchers& launchers, const RunListener& listener);

} // namespace frameproof::bench
