#pragma once

#include "bench/judge/result.h"

#include <span>

namespace frameproof::bench {

/// One side's part in a plot. Its name is also the class that colours it.
struct Series {
    std::string_view side;
    const Benchmark* benchmark = nullptr;
};

/// Each of these is an inline SVG, or nothing when no side has the data.

/// Every frame's time, run after run.
std::string frame_plot(std::span<const Series> sides);
/// A histogram of the frames' times.
std::string distribution_plot(std::span<const Series> sides);
/// A dot for each run: the evidence that a verdict rests on.
std::string run_plot(std::span<const Series> sides);
/// A bar for the GPU time of each pass.
std::string pass_plot(std::span<const Series> sides);

} // namespace frameproof::bench
