#pragma once

#include "bench/judge/change.h"
#include "renderer/core/files.h"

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

/// The chance that a history with no change shows any. All its benchmarks and passes share it.
inline constexpr double false_change_risk = 0.02;

/// What a trend keeps of one stored result.
struct TrendResult {
    struct Entry {
        std::string benchmark;
        std::string environment; // the device and the settings
        Measures times;
    };

    /// Its label, or else its file.
    [[nodiscard]] const std::string& title() const { return label.empty() ? file : label; }

    std::string file;
    std::string label;
    std::string date;
    std::vector<Entry> entries;
    Path path;
};

/// One measure over time.
struct TrendLine {
    std::string measure;
    std::vector<size_t> results; // those that have it
    std::vector<double> times;   // one for each of those
    std::vector<Segment> segments;
};

/// One benchmark on one device with one set of settings. Its first line is the frame's time.
struct TrendSeries {
    std::string benchmark;
    std::string environment;
    std::vector<TrendLine> lines;
};

struct TrendChange {
    size_t series = 0;
    size_t result = 0;              // the first at the new level
    ValueChange time;               // of the frame, or else of the GPU or a pass
    std::vector<ValueChange> parts; // the other measures that changed with it
};

/// A benchmark that has been absent from the newest results for longer than it ever was before.
struct StoppedBenchmark {
    std::string benchmark;
    size_t result = 0; // the last that has it
};

struct Trend {
    std::vector<TrendResult> results;
    std::vector<TrendSeries> series;
    std::vector<TrendChange> changes; // oldest first
    std::vector<StoppedBenchmark> stopped;
};

TrendResult to_trend_result(const Result& result);

/// Reads stored results in the order given. Those of a folder go by their dates, and then by their names in natural
/// order. Throws InputError.
std::vector<TrendResult> read_history(std::span<const Path> paths);

/// `results` come oldest first. A change must be at least `threshold` of the frame's time.
Trend find_trend(std::vector<TrendResult> results, double threshold);

} // namespace frameproof::bench
