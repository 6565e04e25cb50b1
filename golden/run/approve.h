#pragma once

#include "golden/run/results.h"

#include <functional>

namespace frameproof {

struct ApproveOptions {
    std::vector<std::string> cases; // names or globs; none stands for every candidate
    std::optional<Path> suite;      // where it is, if not where the results say
    bool per_adapter = false;       // for the adapter that rendered the candidate alone
    std::string run;                // unless empty, the id that the results must have
    bool force = false;             // replace a golden that is not the one that the run compared with
    std::vector<Path> roots;
    /// Called with the number of goldens before any is replaced, so none is if it throws.
    std::function<void(size_t)> on_staged;
};

/// Makes candidates the goldens, all of them or none, and returns their paths. It writes only below the goldens folder
/// of the suite, whatever the results hold. Throws InputError, also when cases failed and none can be approved, and
/// OutputError.
std::vector<Path> approve_candidates(const RunResults& run, const ApproveOptions& options);

} // namespace frameproof
