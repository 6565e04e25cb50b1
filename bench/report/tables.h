#pragma once

#include "bench/judge/outcome.h"
#include "bench/report/summary.h"

namespace frameproof::bench {

/// A table with nothing to show has no rows.

TextTable frame_table(const Result& result);
/// Of both sides. It has no median, since a comparison gives the typical time in its own way.
TextTable tail_table(const Result& baseline, const Result& candidate);
TextTable breakdown_table(const Result& result);
TextTable counter_table(const Result& result);
/// Those that a program reports itself, as "counter/NAME".
TextTable own_counter_table(const Result& result);
TextTable setup_table(const Result& result);
TextTable budget_table(std::span<const BudgetCheck> checks);
TextTable comparison_table(const Comparison& comparison, bool times_frames);
/// The passes of the benchmarks that got slower or faster, and every counter that changed.
TextTable cause_table(const Comparison& comparison);

/// "+15.2%", or what stands in for it when a side lacks the value.
std::string value_change_text(const ValueChange& change);

} // namespace frameproof::bench
