#pragma once

#include "golden/run/case_runner.h"
#include "renderer/core/write_file.h"

namespace frameproof {

/// Runs the cases side by side, writes their pictures to the results folder, and adds their new goldens to `staged`.
/// They are drawn in worker processes, so that a frame that never ends, a lost device or a crash costs one case.
std::vector<CaseResult> run_cases(const Suite& suite, const std::vector<const Case*>& cases, const RunOptions& options,
                                  OutputBatch& staged);

/// Holds each adapter setting to the adapter that it chose first. After a GPU has gone, `auto` would find the next.
class AdapterPins {
public:
    /// Makes an outcome from another adapter an error. For one thread at a time.
    void check(CaseOutcome& outcome);

private:
    std::map<std::string, std::string> names_;
};

} // namespace frameproof
