#pragma once

#include "bench/judge/change.h"

#include <functional>

namespace frameproof::bench {

enum class Side : uint8_t { baseline, candidate };

/// How long one benchmark is measured.
struct Schedule {
    size_t runs = 0;      // exactly this many on a side; 0 goes on until there is a verdict
    double seconds = 300; // when to settle for an inconclusive one
};

/// The world outside the statistics: real processes and a real clock, or a simulation.
struct Experiment {
    std::function<Run(Side)> run;
    std::function<double()> elapsed_seconds;
};

/// Adds runs to both sides in pairs, and judges them as one of so many `benchmarks`. However often it looks at the
/// runs before it stops, the risks of a wrong verdict hold.
BenchmarkChange interleave(Benchmark& baseline, Benchmark& candidate, const Rules& rules, size_t benchmarks,
                           const Schedule& schedule, const Experiment& experiment);

/// Whether the runs of a benchmark that is measured alone are too few for their noise. Two results that are not would
/// pass about 19 times in 20, if nothing changed between them.
bool needs_more_runs(const Benchmark& benchmark, double threshold);

} // namespace frameproof::bench
