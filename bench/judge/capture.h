#pragma once

#include "bench/judge/result.h"

/// Frame times that another program measured. docs/engines.md gives the formats.
namespace frameproof::bench {

struct CaptureOptions {
    [[nodiscard]] bool selects_frames() const { return warm_up_frames > 0 || !process.empty(); }

    int warm_up_frames = 0; // left out at the start of each capture
    std::string process;    // empty for all but the desktop compositor
    /// What is kept of each frame beside its time, for reports: the measures that start so. Of the rest, only medians.
    std::vector<std::string_view> kept{""};
};

/// What one process run measured of one benchmark.
struct NamedRun {
    std::string name; // of the application or the Google Benchmark; empty where the format names none
    Run run;
};

/// Reads a capture, or Google Benchmark's JSON, from UTF-8. `name` is that of its file.
/// Throws InputError, also when there is no frame.
std::vector<NamedRun> parse_capture(std::string_view text, const std::string& name, const CaptureOptions& options);

/// One side of a comparison: a stored result, a capture, or a folder of captures. Throws InputError.
Result read_result_or_captures(const Path& path, const CaptureOptions& options);

} // namespace frameproof::bench
