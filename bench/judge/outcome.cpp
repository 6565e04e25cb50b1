#include "bench/judge/outcome.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/core/text.h"

#include <algorithm>
#include <set>

namespace frameproof::bench {
namespace {

std::string first_few(std::vector<std::string> items, std::string_view separator) {
    constexpr size_t most = 4;
    if (const size_t count = items.size(); count > most) {
        items.resize(most);
        items.push_back(format_text("and {} more", count - most));
    }
    return join(items, separator);
}

/// Empty when the two sides agree.
std::string difference_in(const std::string& key, const Properties& baseline, const Properties& candidate) {
    const auto shown = [&](const Properties& side) { return side.contains(key) ? "'" + side.at(key) + "'" : "unset"; };
    if (shown(baseline) == shown(candidate)) return "";
    return format_text("{} in the baseline and {} in the candidate", shown(baseline), shown(candidate));
}

std::vector<std::string> context_differences(const Result& baseline, const Result& candidate,
                                             std::span<const char* const> keys) {
    std::vector<std::string> differences;
    for (const std::string key : keys) {
        if (!baseline.context.contains(key) || !candidate.context.contains(key)) continue;
        if (const std::string difference = difference_in(key, baseline.context, candidate.context); !difference.empty())
            differences.push_back(format_text("{} is {}", key, difference));
    }
    return differences;
}

std::vector<std::string> differences_between(const Result& baseline, const Result& candidate) {
    std::vector<std::string> differences = context_differences(baseline, candidate, device_keys);

    std::map<std::pair<std::string, std::string>, std::vector<std::string>> names_by_difference;
    for (const Benchmark& benchmark : candidate.benchmarks) {
        const Benchmark* other = counterpart(baseline, candidate, benchmark);
        if (!other || other->settings.empty() || benchmark.settings.empty()) continue;
        Properties either = benchmark.settings;
        either.insert(other->settings.begin(), other->settings.end());
        for (const auto& [key, value] : either)
            if (const std::string difference = difference_in(key, other->settings, benchmark.settings);
                !difference.empty())
                names_by_difference[{key, difference}].push_back(benchmark.name);
    }
    for (const auto& [setting, names] : names_by_difference)
        differences.push_back(format_text("{} of {} is {}", setting.first, first_few(names, ", "), setting.second));
    return differences;
}

/// A budget that finds nothing to check has failed. A relative one applies only where there is a baseline.
std::vector<BudgetCheck> check_budgets(std::span<const Budget> budgets, const Result& candidate,
                                       const std::optional<Result>& baseline) {
    std::vector<BudgetCheck> checks;
    for (const Budget& budget : budgets) {
        bool measured = false;
        for (const Benchmark& benchmark : candidate.benchmarks) {
            const auto value = benchmark.value(budget.measure);
            if (!value || (!budget.benchmark.empty() && budget.benchmark != benchmark.name)) continue;
            measured = true;
            if (!budget.relative) {
                checks.push_back({benchmark.name, budget.measure, value, budget.limit});
            } else if (const Benchmark* other = baseline ? counterpart(*baseline, candidate, benchmark) : nullptr) {
                const auto before = other->value(budget.measure);
                checks.push_back({benchmark.name, budget.measure, value,
                                  before ? std::optional(*before + *before * budget.limit) : std::nullopt});
            }
        }
        if (!measured) checks.push_back({budget.benchmark, budget.measure});
    }
    return checks;
}

} // namespace

Verdict Comparison::verdict() const {
    return std::ranges::max(changes, {}, &BenchmarkChange::verdict).verdict;
}

const Benchmark* counterpart(const Result& baseline, const Result& candidate, const Benchmark& benchmark) {
    const auto is_single = [](const Result& side) { return side.benchmarks.size() == 1 && side.times_frames; };
    return is_single(baseline) && is_single(candidate) ? &baseline.benchmarks.front() : baseline.find(benchmark.name);
}

Comparison match_results(const Result& baseline, const Result& candidate) {
    Comparison comparison{.differences = differences_between(baseline, candidate)};
    // These are named but never refused: measuring an update of either is a good reason to compare.
    for (std::string& difference : context_differences(baseline, candidate, std::array{"runtime", "compiler"}))
        comparison.differences.push_back(std::move(difference));
    if (baseline.uses_busy_wait() != candidate.uses_busy_wait())
        comparison.differences.push_back(format_text(
            "only the {} was measured with a busy wait, which makes frames a little shorter; see --no-busy-wait",
            baseline.uses_busy_wait() ? "baseline" : "candidate"));
    std::set<const Benchmark*> matched;
    for (const Benchmark& benchmark : candidate.benchmarks) {
        if (const Benchmark* other = counterpart(baseline, candidate, benchmark))
            matched.insert(other);
        else
            comparison.only_in_candidate.push_back(benchmark.name);
    }
    for (const Benchmark& benchmark : baseline.benchmarks)
        if (!matched.contains(&benchmark)) comparison.only_in_baseline.push_back(benchmark.name);
    if (matched.empty())
        throw InputError(format_text("no benchmark is on both sides: {} has {}; {} has {}", baseline.source,
                                     first_few(comparison.only_in_baseline, ", "), candidate.source,
                                     first_few(comparison.only_in_candidate, ", ")));
    return comparison;
}

void refuse_differences(const Result& baseline, const Result& candidate) {
    const std::vector<std::string> differences = differences_between(baseline, candidate);
    if (differences.empty()) return;
    throw InputError(format_text("{} was measured on another device or with other settings than {}: {}. Measure both "
                                 "alike, or pass --force to compare them anyway",
                                 baseline.source, candidate.source, first_few(differences, "; ")));
}

Comparison compare_results(const Result& baseline, const Result& candidate, const Rules& rules) {
    Comparison comparison = match_results(baseline, candidate);
    comparison.threshold = rules.threshold;
    const size_t count = candidate.benchmarks.size() - comparison.only_in_candidate.size();
    const TestDesign design{.paired = false, .benchmarks = count};
    for (const Benchmark& benchmark : candidate.benchmarks)
        if (const Benchmark* other = counterpart(baseline, candidate, benchmark))
            comparison.changes.push_back(compare_benchmark(*other, benchmark, rules, design));
    return comparison;
}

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
