#pragma once

#include <span>
#include <vector>

namespace frameproof::bench {

/// A shorter history says too little about its own noise, and is one segment.
inline constexpr size_t fewest_trend_results = 4;

/// A stretch of a history over which the time is constant but for noise. It lasts until the next one.
struct Segment {
    size_t first = 0;
    double time = 0; // the geometric mean
};

/// Cuts a history of positive times at its change points, by PELT on their logarithms (Killick, Fearnhead and Eckley,
/// "Optimal detection of changepoints with a linear computational cost", 2012). `risk` is the chance of any cut in a
/// history that has no change. A segment must differ from the one before it by `threshold`, so smaller steps show once
/// they add up to that. One or two stray results are no change, and neither is the newest result alone.
std::vector<Segment> find_segments(std::span<const double> times, double risk, double threshold);

} // namespace frameproof::bench
