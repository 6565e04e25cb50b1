#pragma once

#include "bench/judge/capture.h"
#include "bench/judge/change.h"

namespace frameproof::bench {

/// The keys of a result's context that must agree for its times to be compared with another's. Not the host's name or
/// its clock speed, which change between runs on like machines.
inline constexpr std::array<const char*, 5> device_keys{"adapter", "driver", "system", "num_cpus",
                                                        "library_build_type"};

struct Comparison {
    [[nodiscard]] Verdict verdict() const;

    double threshold = 0;
    bool interleaved = false;
    std::vector<BenchmarkChange> changes;
    std::vector<std::string> only_in_baseline;
    std::vector<std::string> only_in_candidate;
    std::vector<std::string> differences; // in device or settings
};

/// The baseline of a candidate's benchmark, or null. Names decide, unless each side has a single benchmark that is
/// only named after its file. One that was skipped has no counterpart.
const Benchmark* counterpart(const Result& baseline, const Result& candidate, const Benchmark& benchmark);

/// A comparison with no changes yet: what each side lacks, and how their devices and settings differ.
/// Throws InputError when they have no benchmark in common, or differ and are not `forced`.
Comparison match_results(const Result& baseline, const Result& candidate, bool forced);

/// What a candidate is held to.
struct Criteria {
    Rules rules;
    std::vector<Budget> budgets;
    Policy policy;
    bool needs_every_baseline = false; // a benchmark that only the candidate has is missing too
    bool force = false; // compare even other programs, or what was measured on another device or with other settings
};

/// Judges results that were measured apart. Throws as match_results.
Comparison compare_results(const Result& baseline, const Result& candidate, const Criteria& criteria);

struct BudgetCheck {
    [[nodiscard]] bool passed() const { return value && limit && *value <= *limit; }

    std::string benchmark;
    std::string measure;
    std::optional<double> value;
    std::optional<double> limit;
};

/// All that a command found.
struct Outcome {
    [[nodiscard]] ExitCode exit_code() const { return exit_code_of(findings); }

    Result candidate;
    std::optional<Result> baseline;
    std::optional<Comparison> comparison; // there is one when there is a baseline
    std::vector<BudgetCheck> budgets;
    std::vector<Diagnostic> findings; // of the reading and the runs, then of the judging
};

/// Throws InputError for criteria that would check nothing.
void refuse_empty_criteria(const Criteria& criteria);
/// Checks the budgets of an outcome that has its sides and its comparison, and adds the findings of all three.
void apply_criteria(Outcome& outcome, const Criteria& criteria);

/// Judges two stored results. Throws InputError.
Outcome judge_results(Result baseline, Result candidate, const Criteria& criteria);
/// Reads them, or captures, first.
Outcome judge_files(const Path& baseline, const Path& candidate, const CaptureOptions& capture,
                    const Criteria& criteria);

} // namespace frameproof::bench
