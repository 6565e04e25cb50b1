#pragma once

#include "bench/judge/result.h"
#include "renderer/core/files.h"

/// Frame times that another program measured. docs/engines.md gives the formats.
namespace frameproof::bench {

struct CaptureOptions {
    bool operator==(const CaptureOptions&) const = default;

    int warm_up_frames = 0; // left out at the start of each capture
    std::string process;    // of a PresentMon capture; empty for all but the desktop compositor
};

/// What one process run measured of one benchmark.
struct NamedRun {
    std::string name; // of the application or the Google Benchmark; empty for plain CSV
    Run run;
};

/// Reads one run from PresentMon's CSV, plain CSV or Google Benchmark's JSON. `name` is for messages.
/// Throws InputError, also when there is no frame.
std::vector<NamedRun> parse_capture(std::string_view text, const std::string& name, const CaptureOptions& options);

/// One side of a comparison: a stored result, a capture, or a folder in which each CSV file is one run.
/// Throws InputError.
Result read_result_or_captures(const Path& path, const CaptureOptions& options);

} // namespace frameproof::bench
