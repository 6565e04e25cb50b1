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

/// A run with the medians of its frames, followed by `more`. Frames with bad timestamps are counted as
/// "flagged_frames", and have no part in any GPU time.
Run summarise_run(std::vector<FrameSample> frames, const Measures& more = {});

/// Sets the overall measures, from the frames of all the runs.
void summarise_benchmark(Benchmark& benchmark);

/// The time of every frame, run after run.
std::vector<double> frame_times(const Benchmark& benchmark);

} // namespace frameproof::bench
