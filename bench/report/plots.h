#pragma once

#include "bench/judge/change.h"

#include <span>

namespace frameproof::bench {

/// In a plot, the name of the side is also the class that colours it.
struct SidedBenchmark {
    std::string_view side;
    const Benchmark* benchmark = nullptr;
};

/// Each of these is an inline SVG, or nothing when no side has the data. A metric is "frame", "gpu" or "cpu".

/// The metric in every frame, run after run.
std::string frame_plot(std::span<const SidedBenchmark> sides, const std::string& metric);
/// A histogram of those times.
std::string distribution_plot(std::span<const SidedBenchmark> sides, const std::string& metric);
/// A dot for each run, which is what a verdict rests on. The metric may also be a percentile.
std::string run_plot(std::span<const SidedBenchmark> sides, const std::string& metric);
/// A bar for the GPU time of each pass.
std::string pass_plot(std::span<const ValueChange> passes);

} // namespace frameproof::bench
