#pragma once

#include "golden/run/check.h"
#include "golden/run/command_cases.h"
#include "golden/run/runner.h"

namespace frameproof {

/// Runs cases, and again those that fail, as often as the options allow. It keeps the pictures of failures.
struct Tries {
    /// By name. A case has one, or if it has a command, one for each of its pictures.
    using Results = std::map<std::string, CaseResult>;
    /// `results` has an entry for each case. One that is not empty stays as it is.
    void run(const std::vector<Case>& chosen, std::vector<Results>& results);

    const Suite& suite;
    const RunOptions& options;
    CheckOptions checks;
    PictureGoldens picture_goldens;
    OutputBatch& new_goldens;
    std::function<void(Case&)> adjust;                      // may change each case, or each picture's, before it runs
    std::function<void(const Case&, CaseResult&)> conclude; // and each result, before it is reported
    std::vector<Diagnostic> findings;                       // about no one case, once it has run
};

} // namespace frameproof
