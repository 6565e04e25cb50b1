#pragma once

#include "bench/judge/change.h"
#include "bench/judge/change_points.h"
#include "renderer/core/files.h"

namespace frameproof::bench {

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

struct Trend {
    std::vector<TrendResult> results;
    std::vector<TrendSeries> series;
    std::vector<TrendChange> changes; // oldest first
};

TrendResult to_trend_result(const Result& result);

/// Reads stored results, and those in folders by the order of their names. Throws InputError.
std::vector<TrendResult> read_history(std::span<const Path> paths);

/// `results` come oldest first. A change must be at least `threshold` of the frame's time.
Trend find_trend(std::vector<TrendResult> results, double threshold);

} // namespace frameproof::bench
