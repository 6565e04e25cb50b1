#include "bench/run/measurement.h"

#include "bench/judge/result_file.h"
#include "bench/judge/samples.h"
#include "bench/run/pictures.h"
#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/platform/system.h"

#include <set>

namespace frameproof::bench {
namespace {

/// Passes on the warnings of the runs, each only once.
Launcher with_warnings(const Launcher& launch) {
    return [launch, given = std::make_shared<std::set<std::string>>()](const Path& program, const RunRequest& request) {
        RunReport report = launch(program, request);
        for (const std::string& warning : report.warnings)
            if (given->insert(warning).second) warn(warning);
        return report;
    };
}

/// Measures the benchmarks that have no runs yet. They take turns, so that each one's runs are spread over the whole
/// time and show the machine's drift.
void run_in_turns(Contender& contender, const Schedule& schedule, const RunListener& listener) {
    std::vector<Benchmark>& benchmarks = contender.result().benchmarks;
    std::vector<size_t> waiting;
    for (size_t index = 0; index < benchmarks.size(); ++index)
        if (benchmarks[index].runs.empty()) waiting.push_back(index);
    for (size_t round = 0; round < (schedule.runs > 0 ? schedule.runs : default_runs); ++round)
        for (const size_t index : waiting) {
            if (!benchmarks[index].error.empty()) continue;
            try {
                Run run = contender.run(index);
                listener(benchmarks[index], run);
                benchmarks[index].runs.push_back(std::move(run));
            } catch (const Error& error) {
                contender.fail(index, error);
            }
        }
}

Result finish(Contender& contender) {
    contender.require_a_survivor();
    for (Benchmark& benchmark : contender.result().benchmarks) summarise_benchmark(benchmark);
    return std::move(contender.result());
}

Outcome measure_alone(const Measurement& measurement, Contender& candidate, const RunListener& listener) {
    Outcome outcome;
    if (measurement.stored_baseline) outcome.baseline = read_result(*measurement.stored_baseline);
    for (size_t index = 0; index < candidate.result().benchmarks.size(); ++index) candidate.try_out(index);
    candidate.require_a_survivor();
    if (outcome.baseline) {
        match_results(*outcome.baseline, candidate.result());
        if (!measurement.criteria.force) refuse_differences(*outcome.baseline, candidate.result());
    }
    run_in_turns(candidate, measurement.schedule, listener);
    outcome.fault = candidate.fault();
    outcome.candidate = finish(candidate);
    if (outcome.baseline)
        outcome.comparison = compare_results(*outcome.baseline, outcome.candidate, measurement.criteria.rules);
    return outcome;
}

/// A benchmark that both sides have, by its place in each.
struct Pairing {
    size_t baseline = 0;
    size_t candidate = 0;
    std::string picture_difference;
};

std::vector<Pairing> try_out_both(Contender& baseline, Contender& candidate) {
    const std::vector<Benchmark>& before = baseline.result().benchmarks;
    const std::vector<Benchmark>& after = candidate.result().benchmarks;
    std::vector<Pairing> pairings;
    for (size_t index = 0; index < after.size(); ++index) {
        const std::string picture = candidate.try_out(index);
        const Benchmark* other = counterpart(baseline.result(), candidate.result(), after[index]);
        if (!other) continue;
        Pairing& pairing = pairings.emplace_back(Pairing{static_cast<size_t>(other - before.data()), index});
        const std::string other_picture = baseline.try_out(pairing.baseline);
        if (!picture.empty() && !other_picture.empty() && other->picture != after[index].picture)
            pairing.picture_difference = describe_picture_difference(other_picture, picture);
    }
    candidate.require_a_survivor();
    baseline.require_a_survivor();
    return pairings;
}

BenchmarkChange run_pairing(const Measurement& measurement, Contender& baseline, Contender& candidate,
                            const Pairing& pairing, size_t benchmarks, const RunListener& listener) {
    Benchmark& before = baseline.result().benchmarks[pairing.baseline];
    Benchmark& after = candidate.result().benchmarks[pairing.candidate];
    const Rules& rules = measurement.criteria.rules;
    if (before.error.empty() && after.error.empty()) {
        const Timer timer(platform::performance_counter());
        Side running = Side::baseline;
        const auto run_side = [&](Side side) {
            running = side;
            Run run = side == Side::baseline ? baseline.run(pairing.baseline) : candidate.run(pairing.candidate);
            listener(side == Side::baseline ? before : after, run);
            return run;
        };
        try {
            return interleave(before, after, rules, benchmarks, measurement.schedule,
                              {run_side, [&] { return timer.total(); }});
        } catch (const Error& error) {
            if (running == Side::baseline)
                baseline.fail(pairing.baseline, error);
            else
                candidate.fail(pairing.candidate, error);
        }
    }
    return compare_benchmark(before, after, rules, {});
}

Outcome measure_against(const Measurement& measurement, Contender& baseline, Contender& candidate,
                        const RunListener& listener) {
    const std::vector<Pairing> pairings = try_out_both(baseline, candidate);
    Comparison comparison = match_results(baseline.result(), candidate.result());
    comparison.threshold = measurement.criteria.rules.threshold;
    comparison.interleaved = true;
    // Options for the baseline alone are differences that the user asked for.
    if (!measurement.criteria.force && measurement.against.options.entries().empty())
        refuse_differences(baseline.result(), candidate.result());

    for (const Pairing& pairing : pairings) {
        comparison.changes.push_back(run_pairing(measurement, baseline, candidate, pairing, pairings.size(), listener));
        comparison.changes.back().picture_difference = pairing.picture_difference;
    }
    run_in_turns(candidate, measurement.schedule, listener); // what has no baseline still has its budgets

    const ExitCode fault = candidate.fault() != ExitCode::ok ? candidate.fault() : baseline.fault();
    return {.candidate = finish(candidate), .baseline = finish(baseline), .comparison = comparison, .fault = fault};
}

} // namespace

Outcome measure(const Measurement& measurement, const Launcher& launch, const RunListener& listener) {
    const Against& against = measurement.against;
    if (against.is_wanted() && measurement.stored_baseline)
        throw InputError("--baseline cannot be used with --against, --against-program or --against-option");
    const auto& fail_on = measurement.criteria.fail_on;
    if ((fail_on.inconclusive || fail_on.missing || fail_on.picture) && !against.is_wanted() &&
        !measurement.stored_baseline)
        throw InputError("--fail-on needs --baseline or --against");
    const std::vector<Variation> variations = expand_sweeps(measurement.sweeps);
    const std::vector<Workload> workloads =
        plan_workloads(measurement.input, measurement.options, variations, measurement.selection);

    std::vector<Budget> budgets = measurement.criteria.budgets;
    for (const Budget& budget : budgets) {
        refuse_unknown_measure(budget);
        if (budget.relative && !against.is_wanted() && !measurement.stored_baseline)
            throw InputError(format_text("--budget: the growth of {} needs --baseline or --against", budget.measure));
    }
    for (const Workload& workload : workloads)
        budgets.insert(budgets.end(), workload.budgets.begin(), workload.budgets.end());

    const Launcher launcher = with_warnings(launch);
    Contender candidate(measurement.program, workloads, measurement.sampling, launcher);
    candidate.result().source = to_utf8(measurement.input);
    Outcome outcome;
    if (against.is_wanted()) {
        const Path input = against.input.value_or(measurement.input);
        std::vector<Workload> others = plan_workloads(input, measurement.options, variations, measurement.selection);
        for (Workload& other : others) other.options = overlay(other.options, against.options);
        Contender baseline(against.program.value_or(measurement.program), others, measurement.sampling, launcher);
        baseline.result().source = to_utf8(input);
        outcome = measure_against(measurement, baseline, candidate, listener);
    } else {
        outcome = measure_alone(measurement, candidate, listener);
    }
    outcome.budgets = check_budgets(budgets, outcome.candidate, outcome.baseline);
    outcome.fail_on = fail_on;
    return outcome;
}

} // namespace frameproof::bench
