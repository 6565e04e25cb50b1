#include "bench/judge/outcome.h"

#include "bench/judge/numbers.h"
#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/core/parallel.h"
#include "renderer/core/text.h"

#include <algorithm>
#include <set>

namespace frameproof::bench {
namespace {

constexpr size_t most_named = 4;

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
        differences.push_back(
            format_text("{} of {} is {}", setting.first, first_few(names, most_named), setting.second));
    for (const Benchmark& benchmark : candidate.benchmarks)
        if (const Benchmark* other = counterpart(baseline, candidate, benchmark);
            other && std::min(other->origin, benchmark.origin) == Origin::renderer && other->origin != benchmark.origin)
            differences.push_back(
                format_text("frameproof drew {} only in the {}, and the other's times are another program's",
                            benchmark.name, other->origin == Origin::renderer ? "baseline" : "candidate"));
    if (baseline.holds(Origin::renderer) && candidate.holds(Origin::renderer) &&
        baseline.uses_busy_wait() != candidate.uses_busy_wait())
        differences.push_back(
            format_text("only the {} was measured with a busy wait, which makes frames shorter (see --no-busy-wait)",
                        baseline.uses_busy_wait() ? "baseline" : "candidate"));
    return differences;
}

/// Whether one measurement is given twice, as a file or a copy of it.
bool repeats_measurement(const Result& baseline, const Result& candidate) {
    const auto is_same_run = [](const Run& first, const Run& second) {
        return first.measures == second.measures &&
               (first.times.empty() || second.times.empty() || first.times[0].values == second.times[0].values);
    };
    const auto has_same_runs = [&](const Benchmark& first, const Benchmark& second) {
        return std::ranges::equal(first.runs, second.runs, is_same_run) &&
               first.aggregates.mean == second.aggregates.mean;
    };
    if (baseline.context_value("date") == candidate.context_value("date") &&
        std::ranges::equal(baseline.benchmarks, candidate.benchmarks, has_same_runs))
        return true;
    // Frames that vary never come out the same twice.
    for (const Benchmark& after : candidate.benchmarks) {
        const Benchmark* before = counterpart(baseline, candidate, after);
        if (!before) continue;
        std::vector<const Run*> seen;
        for (const Benchmark* side : {before, &after})
            for (const Run& run : side->runs) {
                if (side->origin != Origin::capture || !(run.measures.find("max_ms") > run.measures.find("frame_ms")))
                    continue;
                if (std::ranges::any_of(seen, [&](const Run* other) { return is_same_run(*other, run); })) return true;
                seen.push_back(&run);
            }
    }
    return false;
}

bool draws_nothing(const Benchmark& benchmark) {
    return benchmark.is_blank ||
           (benchmark.value("pixel_invocations") == 0.0 && benchmark.value("compute_invocations").value_or(0) == 0);
}

/// Turns what an outcome holds into its findings.
class Judge {
public:
    Judge(Outcome& outcome, const Criteria& criteria) : outcome_(outcome), criteria_(criteria), shared_{~0U} {
        // What all the cases of a suite allow holds for those that it has lost too.
        for (const Benchmark& benchmark : outcome.candidate.benchmarks) shared_.allowed &= benchmark.policy.allowed;
    }

    void judge_errors() {
        for (const Benchmark& benchmark : outcome_.candidate.benchmarks)
            if (benchmark.has_failed()) add(benchmark.error_kind, benchmark.name, "not measured: " + benchmark.error);
        if (!outcome_.baseline) return;
        for (const Benchmark& benchmark : outcome_.baseline->benchmarks)
            if (benchmark.has_failed() && benchmark.error_kind != mismatch)
                add(benchmark.error_kind, benchmark.name, "the baseline was not measured: " + benchmark.error);
    }

    void judge_budget(const Budget& budget, const Benchmark& benchmark) {
        BudgetCheck check{benchmark.name, budget.measure, benchmark.value(budget.measure), budget.limit};
        if (budget.relative) {
            const Benchmark* other = baseline_of(benchmark);
            const auto before = other ? other->value(budget.measure) : std::nullopt;
            check.limit = before ? std::optional(*before + *before * budget.limit) : std::nullopt;
        }
        if (!check.value)
            add(unchecked, benchmark.name,
                format_text("it has a budget on {}, which was not measured", budget.measure));
        else if (!check.limit)
            add(unchecked, benchmark.name,
                format_text("it has a budget on the growth of {}, and no baseline has that", budget.measure));
        else if (!check.passed())
            add(mismatch, benchmark.name,
                format_text("{} is {}, which is over its budget of {}", budget.measure,
                            measure_text(budget.measure, check.value), measure_text(budget.measure, check.limit)));
        outcome_.budgets.push_back(std::move(check));
    }

    void judge_comparison(const Comparison& comparison, const Result& baseline) {
        const Result& candidate = outcome_.candidate;
        for (const BenchmarkChange& change : comparison.changes)
            judge_change(change, *baseline.find(change.baseline_name), *candidate.find(change.name));
        for (const std::string& name : comparison.only_in_baseline) {
            const Benchmark* skipped = candidate.find(name);
            if (skipped)
                add(missing, name, "the baseline has it, and the candidate " + skipped->error);
            else if (std::ranges::count(candidate.partial, name) == 0)
                add(missing, name, "only in the baseline");
        }
        for (const std::string& name : comparison.only_in_candidate)
            if (std::ranges::count(baseline.partial, name) == 0)
                add(criteria_.needs_every_baseline ? missing : advice, name, "only in the candidate");
        for (const Result* side : {&baseline, &candidate})
            for (const std::string& name : side->partial)
                add(side == &baseline || baseline.find(name) ? missing : advice, name,
                    format_text("some captures of {} lack it, so it is left out; --process chooses one program",
                                side->source));

        if (comparison.changes.empty()) add(inconclusive, "", "no benchmark was measured on both sides");
    }

private:
    using enum DiagnosticKind;

    void add(DiagnosticKind kind, const std::string& name, std::string_view cause) {
        const Benchmark* benchmark = outcome_.candidate.find(name);
        Policy policy = benchmark ? benchmark->policy : shared_;
        outcome_.findings.push_back((policy |= criteria_.policy).judge(kind, name, cause));
    }

    [[nodiscard]] const Benchmark* baseline_of(const Benchmark& benchmark) const {
        return outcome_.baseline ? counterpart(*outcome_.baseline, outcome_.candidate, benchmark) : nullptr;
    }

    void judge_change(const BenchmarkChange& change, const Benchmark& before, const Benchmark& after) {
        if (after.has_failed()) return;
        judge_times(change);
        if (before.has_failed()) return;
        const std::vector<std::string> chosen = criteria_.rules.metrics;
        for (const std::string& metric : chosen.empty() ? std::vector<std::string>{"frame", "gpu"} : chosen)
            if (before.value(metric + "_ms") > 0.0 && !(after.value(metric + "_ms") > 0.0))
                add(missing, after.name,
                    format_text("the baseline has a {}, and the candidate has none", metric_text(metric)));
        if (draws_nothing(after) && !draws_nothing(before) &&
            (after.picture.empty() || after.picture != before.picture))
            add(blank, after.name, "the candidate draws nothing, and the baseline does");
        if (!change.picture_difference.empty())
            add(picture, after.name, "the pictures differ: " + change.picture_difference);
        if (!criteria_.policy.allows(picture) && (before.picture.empty() || after.picture.empty()))
            add(unchecked, after.name,
                format_text("the {} holds no picture for --fail-on picture to compare",
                            before.picture.empty() ? "baseline" : "candidate"));
    }

    void judge_times(const BenchmarkChange& change) {
        if (change.verdict == Verdict::regression)
            add(mismatch, change.name, "a regression: " + describe_growth(change.deciding_metric().time));
        if (change.verdict == Verdict::inconclusive) {
            const bool gpu_is_settled = std::ranges::any_of(change.metrics, [](const MetricChange& metric) {
                return metric.time.name == "gpu" && metric.verdict < Verdict::inconclusive;
            });

            add(inconclusive, change.name,
                format_text("a slowdown was not ruled out: {}{}", change.deciding_metric().advice,
                            gpu_is_settled ? "; the GPU time is no slower, and --metric gpu judges only that" : ""));
        }
        if (!change.stutter) return;
        const std::string growth = describe_growth(change.stutter->time);
        if (criteria_.rules.metrics.empty() && change.stutter->verdict == Verdict::regression)
            add(stutter, change.name, growth);
        else if (criteria_.rules.metrics.empty() && change.stutter->time.name == "mean")
            add(inconclusive, change.name,
                growth + ", and these runs cannot tell that from chance; measure both sides again");
        else if (std::ranges::count(criteria_.rules.metrics, change.stutter->time.name) == 0)
            add(advice, change.name, format_text("{}; --metric {} judges that", growth, change.stutter->time.name));
    }

    Outcome& outcome_;
    const Criteria& criteria_;
    Policy shared_;
};

} // namespace

Verdict Comparison::verdict() const {
    return changes.empty() ? Verdict::inconclusive
                           : std::ranges::max_element(changes, {}, &BenchmarkChange::verdict)->verdict;
}

const Benchmark* counterpart(const Result& baseline, const Result& candidate, const Benchmark& benchmark) {
    const Benchmark* other = baseline.find(benchmark.name);
    if (!other && baseline.benchmarks.size() == 1 && candidate.benchmarks.size() == 1) {
        const Benchmark& only = baseline.benchmarks.front();
        // A file of frame times may be of any program.
        const auto fits_any = [](const Benchmark& side) { return !side.is_named && side.origin != Origin::renderer; };
        if (baseline.times_frames && candidate.times_frames &&
            ((!only.is_named && !benchmark.is_named) || fits_any(only) || fits_any(benchmark) ||
             is_same_program(only.name, benchmark.name)))
            other = &only;
    }
    return other && !other->skipped && !benchmark.skipped ? other : nullptr;
}

Comparison match_results(const Result& baseline, const Result& candidate, bool forced) {
    Comparison comparison{.differences = differences_between(baseline, candidate)};
    std::set<const Benchmark*> matched;
    for (const Benchmark& benchmark : candidate.benchmarks) {
        if (const Benchmark* other = counterpart(baseline, candidate, benchmark))
            matched.insert(other);
        else if (!benchmark.skipped)
            comparison.only_in_candidate.push_back(benchmark.name);
    }
    for (const Benchmark& benchmark : baseline.benchmarks)
        if (!matched.contains(&benchmark) && !benchmark.skipped) comparison.only_in_baseline.push_back(benchmark.name);
    if (matched.empty() && std::ranges::none_of(candidate.benchmarks, [&](const Benchmark& each) {
            return baseline.find(each.name) != nullptr;
        }))
        throw InputError(format_text("no benchmark is on both sides: {} has {}; {} has {}", baseline.source,
                                     first_few(comparison.only_in_baseline, most_named), candidate.source,
                                     first_few(comparison.only_in_candidate, most_named)));
    if (!forced && !comparison.differences.empty())
        throw InputError(format_text("{} was measured on another device or with other settings than {}: {}. Measure "
                                     "both alike, or pass --force to compare them anyway",
                                     baseline.source, candidate.source,
                                     first_few(comparison.differences, most_named, "; ")));
    // These are named but never refused: measuring an update of either is a good reason to compare.
    std::ranges::move(context_differences(baseline, candidate, std::array{"runtime", "compiler"}),
                      std::back_inserter(comparison.differences));
    return comparison;
}

Comparison compare_results(const Result& baseline, const Result& candidate, const Criteria& criteria) {
    Comparison comparison = match_results(baseline, candidate, criteria.force);
    comparison.threshold = criteria.rules.threshold;
    const TestDesign design{.benchmarks = candidate.benchmarks.size() - comparison.only_in_candidate.size()};
    for (const Benchmark& benchmark : candidate.benchmarks)
        if (const Benchmark* other = counterpart(baseline, candidate, benchmark))
            comparison.changes.push_back(compare_benchmark(*other, benchmark, criteria.rules, design));
    return comparison;
}

void refuse_empty_criteria(const Criteria& criteria) {
    if (criteria.rules.judges_times()) return;
    if (criteria.rules.metrics.size() > 1) throw InputError("--metric", "'none' cannot stand beside other metrics");
    if (criteria.budgets.empty() && criteria.policy.allows(DiagnosticKind::picture))
        throw InputError("--metric none judges budgets alone, and there is no budget");
}

void apply_criteria(Outcome& outcome, const Criteria& criteria) {
    Judge judge(outcome, criteria);
    judge.judge_errors();
    if (outcome.comparison) judge.judge_comparison(*outcome.comparison, *outcome.baseline);
    for (const Budget& budget : criteria.budgets)
        for (const Benchmark& benchmark : outcome.candidate.benchmarks)
            if (budget.benchmark.empty() ? !benchmark.has_failed() : budget.benchmark == benchmark.name)
                judge.judge_budget(budget, benchmark);
}

Outcome judge_results(Result baseline, Result candidate, const Criteria& criteria) {
    refuse_empty_criteria(criteria);
    // Another program's counters can have any name.
    if (candidate.times_frames) std::ranges::for_each(criteria.budgets, refuse_unknown_measure);
    if (criteria.force) baseline.benchmarks.front().is_named = candidate.benchmarks.front().is_named = false;
    Outcome outcome{.comparison = compare_results(baseline, candidate, criteria)};
    outcome.candidate = std::move(candidate);
    outcome.baseline = std::move(baseline);
    apply_criteria(outcome, criteria);
    return outcome;
}

Outcome judge_files(const Path& baseline, const Path& candidate, const CaptureOptions& capture,
                    const Criteria& criteria) {
    const DiagnosticLog log(criteria.policy);
    std::array<Result, 2> sides;
    parallel_for(
        2, [&](size_t side) { sides.at(side) = read_result_or_captures(side == 0 ? baseline : candidate, capture); });
    auto& [before, after] = sides;
    if (capture.selects_frames() && !before.holds(Origin::capture) && !after.holds(Origin::capture))
        throw InputError("--warm-up-frames and --process apply to captures, and both sides are stored results");
    Outcome outcome = judge_results(std::move(before), std::move(after), criteria);
    if (criteria.rules.judges_times() && repeats_measurement(*outcome.baseline, outcome.candidate))
        outcome.findings.push_back(
            criteria.policy.judge(DiagnosticKind::inconclusive, "",
                                  "the same measurement is given twice, so the runs say nothing about a change"));
    std::ranges::move(log.entries(), std::inserter(outcome.findings, outcome.findings.begin()));
    return outcome;
}

} // namespace frameproof::bench
