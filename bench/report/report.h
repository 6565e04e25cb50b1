#pragma once

#include "bench/judge/outcome.h"
#include "bench/judge/trend.h"
#include "bench/report/summary.h"
#include "renderer/core/document.h"

/// An outcome, and a trend, in each of their formats. docs/benchmarks.md describes them.
namespace frameproof::bench {

std::string terminal_report(const Outcome& outcome);
std::string markdown_report(const Outcome& outcome);
/// One file, with no script.
std::string html_report(const Outcome& outcome);

/// For reports that hold several outcomes: its words and tables, and its part of a page.
Summary summarise(const Outcome& outcome);
std::string html_article(const Outcome& outcome);
/// "the regression is in pass 'blur': 4.00 ms to 5.00 ms (+25.0%)".
std::string describe_culprit(const ValueChange& culprit);

/// The candidate as Google Benchmark JSON.
std::string result_report(const Outcome& outcome);
/// The verdict, as JSON.
std::string verdict_report(const Outcome& outcome);
/// Both in one document.
std::string result_and_verdict_report(const Outcome& outcome);
/// Reads either of the last two. Of the baseline they keep only what it was compared by. Throws InputError.
Outcome read_verdict(const Document& document);

/// These two hold the frames of the sides that were measured just now; stored results keep none.
std::string csv_report(const Outcome& outcome);
/// In the Trace Event format, which Perfetto opens.
std::string trace_report(const Outcome& outcome);

std::string terminal_report(const Trend& trend);
std::string markdown_report(const Trend& trend);
std::string html_report(const Trend& trend);
std::string json_report(const Trend& trend);

} // namespace frameproof::bench
