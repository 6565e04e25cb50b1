#pragma once

#include "bench/judge/outcome.h"
#include "bench/judge/trend.h"

/// An outcome, and a trend, in each of their formats. docs/benchmarks.md and docs/history.md describe them.
namespace frameproof::bench {

std::string terminal_report(const Outcome& outcome);
std::string markdown_report(const Outcome& outcome);
/// One file, with no script.
std::string html_report(const Outcome& outcome);

/// The candidate as Google Benchmark JSON.
std::string result_report(const Outcome& outcome);
/// The verdict, as JSON.
std::string verdict_report(const Outcome& outcome);
/// Both in one document.
std::string result_and_verdict_report(const Outcome& outcome);

/// These two hold the frames of the sides that were measured just now; stored results keep none.
std::string csv_report(const Outcome& outcome);
/// In the Trace Event format, which Perfetto opens.
std::string trace_report(const Outcome& outcome);

std::string terminal_report(const Trend& trend);
std::string markdown_report(const Trend& trend);
std::string html_report(const Trend& trend);
std::string json_report(const Trend& trend);

} // namespace frameproof::bench
