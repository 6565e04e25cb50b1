#pragma once

#include "bench/judge/budget.h"
#include "bench/judge/comparison.h"
#include "renderer/core/error.h"

namespace frameproof::bench {

/// Findings that fail a command only on request.
struct FailOn {
    bool inconclusive = false;
    bool missing = false;
    bool picture = false;
};

/// What a candidate is held to.
struct Criteria {
    Rules rules;
    std::vector<Budget> budgets;
    FailOn fail_on;
    bool force = false; // compare even what was measured on another device or with other settings
};

/// All that a command found.
struct Outcome {
    /// Why the command fails, each in a few words. None when it passes.
    [[nodiscard]] std::vector<std::string> failures() const;
    [[nodiscard]] ExitCode exit_code() const;

    Result candidate;
    std::optional<Result> baseline;
    std::optional<Comparison> comparison; // there is one when there is a baseline
    std::vector<BudgetCheck> budgets;
    FailOn fail_on;
    ExitCode fault = ExitCode::ok; // of a benchmark that could not be run
};

/// Gives an outcome that has both its sides the checks of the budgets, and `fail_on`. Warns of what that cannot check.
void apply_criteria(Outcome& outcome, const Criteria& criteria);

/// Judges two stored results. Throws InputError.
Outcome judge_results(Result baseline, Result candidate, const Criteria& criteria);

} // namespace frameproof::bench
