#pragma once

#include "bench/judge/budget.h"
#include "bench/judge/change.h"
#include "renderer/core/error.h"

namespace frameproof::bench {

/// The keys of a result's context that must agree for its times to be compared with another's. Not the host's name or
/// its clock speed, which change between runs on like machines.
inline constexpr std::array device_keys{"adapter", "driver", "system", "num_cpus", "library_build_type"};

struct Comparison {
    [[nodiscard]] Verdict verdict() const;

    double threshold = 0;
    bool interleaved = false;
    std::vector<BenchmarkChange> changes;
    std::vector<std::string> only_in_baseline;
    std::vector<std::string> only_in_candidate;
    std::vector<std::string> differences; // in device or settings
};

/// The baseline of a candidate's benchmark, or null. Names decide, except that two results of frameproof with one
/// benchmark each are matched whatever their inputs were called.
const Benchmark* counterpart(const Result& baseline, const Result& candidate, const Benchmark& benchmark);

/// A comparison with no changes yet: what each side lacks, and how their devices and settings differ.
/// Throws InputError when they have no benchmark in common.
Comparison match_results(const Result& baseline, const Result& candidate);

/// Throws InputError when the results come from different devices or settings.
void refuse_differences(const Result& baseline, const Result& candidate);

/// Judges results that were measured apart.
Comparison compare_results(const Result& baseline, const Result& candidate, const Rules& rules);

struct BudgetCheck {
    [[nodiscard]] bool passed() const { return value && limit && *value <= *limit; }

    std::string benchmark;
    std::string measure;
    std::optional<double> value;
    std::optional<double> limit;
};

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
