#pragma once

#include "bench/judge/result.h"
#include "renderer/core/adapter_info.h"
#include "renderer/core/files.h"
#include "renderer/image/image.h"
#include "renderer/scene/options.h"

#include <functional>

namespace frameproof::bench {

/// How one process times its frames.
struct Sampling {
    bool operator==(const Sampling&) const = default;

    double warm_up_seconds = 0.05;
    double seconds = 0.1;
    int frames_in_flight = 1;
    bool readback = false; // the copy to a readback heap is part of the frame
    bool png = false;      // and so is encoding it
    bool stable_power = false;
    bool busy_wait = false; // for the fence, in place of sleeping
};

struct RunRequest {
    Path input;
    Options options;
    Sampling sampling;
    /// Only draws the first frame and returns it. This finds bad input early, and fills the caches, so that the first
    /// timed run is like the others.
    bool trial = false;
    std::optional<int> frame; // of a sequence, to be drawn over and over in place of the whole of it
};

struct RunReport {
    std::string version;
    AdapterInfo adapter;
    Properties settings; // those that a scene file can choose for itself
    Measures measures;   // set-up times and counters; of a trial, the counters of each pass
    std::vector<FrameSample> frames;
    std::vector<Diagnostic> diagnostics;
    std::string picture_hash; // of a trial
    std::string png;          // of a trial
    std::vector<Path> files;  // of a trial: all that the input was read from
    bool is_blank = false;    // of a trial
    bool can_busy_wait = false;
    std::optional<Diagnostic> error; // then only `files` holds
};

/// Of the pixels, as results store it.
std::string hash_picture(const Image& image);

/// Whether it is all black, or all of the background's colour.
bool shows_nothing(const Image& image, Rgba8 background = {});

/// Told the mean time of the latest frames, in milliseconds.
using FrameRateListener = std::function<void(double)>;

/// Makes one run in this process. The listener hears from it each second.
RunReport sample_frames(const RunRequest& request, const FrameRateListener& listener);

} // namespace frameproof::bench
