#include "bench/judge/outcome.h"

#include "renderer/core/format.h"
#include "renderer/core/log.h"

#include <algorithm>

namespace frameproof::bench {

std::vector<std::string> Outcome::failures() const {
    std::vector<std::string> reasons;
    if (std::ranges::any_of(candidate.benchmarks, &Benchmark::has_failed) || fault != ExitCode::ok)
        reasons.emplace_back("a benchmark could not be run");
    if (!std::ranges::all_of(budgets, &BudgetCheck::passed)) reasons.emplace_back("a budget is not met");
    if (!comparison) return reasons;

    const auto any_change = [&](const auto& holds) { return std::ranges::any_of(comparison->changes, holds); };
    if (comparison->verdict() == Verdict::regression) reasons.emplace_back("a benchmark regressed");
    if (fail_on.inconclusive && any_change([](const auto& change) { return change.verdict == Verdict::inconclusive; }))
        reasons.emplace_back("a benchmark is inconclusive");
    if (fail_on.picture && any_change([](const auto& change) { return !change.picture_difference.empty(); }))
        reasons.emplace_back("the pictures differ");
    if (fail_on.missing && !(comparison->only_in_baseline.empty() && comparison->only_in_candidate.empty()))
        reasons.emplace_back("a benchmark is missing from one side");
    return reasons;
}

ExitCode Outcome::exit_code() const {
    if (fault != ExitCode::ok) return fault;
    return failures().empty() ? ExitCode::ok : ExitCode::check_failed;
}

void apply_criteria(Outcome& outcome, const Criteria& criteria) {
    outcome.budgets = check_budgets(criteria.budgets, outcome.candidate, outcome.baseline);
    outcome.fail_on = criteria.fail_on;
    if (!criteria.fail_on.picture || !outcome.baseline) return;
    const auto lacks_picture = [](const Benchmark& side) { return side.picture.empty() && side.error.empty(); };
    for (const Benchmark& benchmark : outcome.candidate.benchmarks)
        if (const Benchmark* other = counterpart(*outcome.baseline, outcome.candidate, benchmark);
            other && (lacks_picture(*other) || lacks_picture(benchmark)))
            advise("", format_text("--fail-on picture: the {} holds no picture of {}, so none was compared",
                                   lacks_picture(*other) ? "baseline" : "candidate", benchmark.name));
}

Outcome judge_results(Result baseline, Result candidate, const Criteria& criteria) {
    // Another program's counters can have any name.
    if (candidate.times_frames) std::ranges::for_each(criteria.budgets, refuse_unknown_measure);
    if (!criteria.force) refuse_differences(baseline, candidate);
    Outcome outcome{.comparison = compare_results(baseline, candidate, criteria.rules)};
    outcome.candidate = std::move(candidate);
    outcome.baseline = std::move(baseline);
    apply_criteria(outcome, criteria);
    return outcome;
}

} // namespace frameproof::bench
