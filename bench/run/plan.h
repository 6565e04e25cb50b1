#pragma once

#include "bench/judge/budget.h"
#include "bench/run/variation.h"
#include "golden/suite/suite.h"

namespace frameproof::bench {

/// What one benchmark renders.
struct Workload {
    std::string name;
    Path input;
    Options options;
    std::optional<int> frame;
    std::vector<Budget> budgets; // from its suite
};

/// An input, or each selected case of a suite, at each variation. `options` replace a case's own,
/// and a variation's replace both. Throws InputError.
std::vector<Workload> plan_workloads(const Path& input, const Options& options, std::span<const Variation> variations,
                                     const Selection& selection);

} // namespace frameproof::bench
