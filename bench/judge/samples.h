#pragma once

#include "bench/judge/result.h"
#include "renderer/core/frame_stats.h"

#include <span>

namespace frameproof::bench {

/// A frame as it was observed. Times are seconds on the run's timer.
struct TimedFrame {
    FrameStats stats;
    double record_start = 0;
    double wait_start = 0;
    double png_seconds = 0;
    double frame_seconds = 0;
};

/// Puts the CPU's and the GPU's times on one axis. The two clocks share no origin, so the GPU's spans are placed as
/// early as they can be without one starting before its submission; their lengths and gaps are exact.
std::vector<FrameSample> to_samples(std::span<const TimedFrame> frames);

Measures counter_measures(const FrameCounters& counters);
/// Named "COUNTER/PASS", for each pass that draws or dispatches.
Measures pass_counter_measures(const FrameStats& stats);

/// A percentile of the frame times. A run has it only with enough frames that two lie beyond it.
struct Percentile {
    std::string_view name;
    double fraction = 0;
    size_t fewest_frames = 0;
};

inline constexpr std::array<Percentile, 2> percentiles{{{"p95", 0.95, 40}, {"p99", 0.99, 200}}};

/// A run with the medians of these times, of which the first are the frames'. Of those it also has "mean_ms", "max_ms",
/// and each percentile as "NAME_ms", whose relative standard error is "NAME_error". Of a counter it has the most.
Run summarise_times(std::vector<FrameTimes> all_times);

/// The same for frames that frameproof drew, followed by `more`. Frames with bad timestamps are counted as
/// "flagged_frames", and have no part in any GPU time.
Run summarise_run(std::vector<FrameSample> frames, const Measures& more = {});

/// Sets the overall measures, from the frames of all the runs.
void summarise_benchmark(Benchmark& benchmark);

/// A time of each frame that has it; for a benchmark, run after run.
std::vector<double> frame_times(const Run& run, std::string_view measure = "frame_ms");
std::vector<double> frame_times(const Benchmark& benchmark, std::string_view measure = "frame_ms");

} // namespace frameproof::bench
