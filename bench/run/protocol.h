#pragma once

#include "bench/run/sampler.h"

/// What `frameproof bench` and the processes that it starts say to each other. They may be different builds, so
/// this is kept as a stored format is: a build answers every version up to its own.
namespace frameproof::bench {

inline constexpr int protocol_version = 1;

/// The arguments that ask a program for one run.
std::vector<std::string> run_arguments(const RunRequest& request);

/// The answer, on stdout: one line of JSON, then the bytes of the PNG if there is one.
std::string encode_report(const RunReport& report);
/// Throws InputError, naming the program that wrote it.
RunReport decode_report(std::string_view bytes, const Path& program);

/// Makes one run in a fresh process. Its failure is thrown here, with the same message and exit code.
/// With `live`, it has our stderr for its status line.
RunReport run_in_child_process(const Path& program, const RunRequest& request, bool live = false);

} // namespace frameproof::bench
