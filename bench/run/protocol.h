#pragma once

#include "bench/run/sampler.h"
#include "renderer/os/process.h"

/// What `frameproof bench` and the processes that it starts say to each other. They may be different builds, so
/// this is kept as a stored format is: a build answers every version up to its own.
namespace frameproof::bench {

inline constexpr int protocol_version = 1;

/// What asks a program for one run. A build refuses an argument that it does not know, so the options that say what
/// fails and what may be read, which version 1.1 lacks, go in the environment.
os::ProcessRequest run_command(const Path& program, const RunRequest& request);

/// The answer, on stdout: one line of JSON, then the bytes of the PNG if there is one.
std::string encode_report(const RunReport& report);
/// Throws InputError, naming the program that wrote it.
RunReport decode_report(std::string_view bytes, const Path& program);

/// Makes one run in a fresh process. A failure that its report does not hold is thrown.
/// With `live`, it has our stderr for its status line.
RunReport run_in_child_process(const Path& program, const RunRequest& request, bool live = false);

/// The other end: makes the run, and prints its report.
void serve_run(RunRequest request, const FrameRateListener& listener);

} // namespace frameproof::bench
