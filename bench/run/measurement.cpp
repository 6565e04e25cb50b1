#include "bench/run/measurement.h"

#include "bench/judge/samples.h"
#include "golden/compare/compare.h"
#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/core/text.h"
#include "renderer/image/png.h"
#include "renderer/os/system.h"

#include <algorithm>
#include <set>

namespace frameproof::bench {
namespace {

/// Passes on the warnings of the runs, each only once.
Launchers with_warnings(Launchers launchers) {
    launchers.frameproof = [launch = launchers.frameproof, given = std::make_shared<std::set<std::string>>()](
                               const Path& program, const RunRequest& request) {
        RunReport report = launch(program, request);
        for (const std::string& warning : report.warnings)
            if (given->insert(warning).second) advise("", warning);
        return report;
    };
    return launchers;
}

/// Measures the benchmarks that have no runs yet. They take turns, so that each one's runs are spread over the whole
/// time and show the machine's drift.
void run_round_robin(Runner& runner, const Schedule& schedule, const RunListener& listener) {
    std::vector<Benchmark>& benchmarks = runner.result().benchmarks;
    std::vector<size_t> waiting;
    for (size_t index = 0; index < benchmarks.size(); ++index)
        if (benchmarks[index].runs.empty()) waiting.push_back(index);
    for (size_t round = 0; round < (schedule.runs > 0 ? schedule.runs : default_runs); ++round)
        for (const size_t index : waiting) {
            if (!benchmarks[index].error.empty()) continue;
            try {
                Run run = runner.run(index);
                listener(benchmarks[index], run);
                benchmarks[index].runs.push_back(std::move(run));
            } catch (const Error& error) {
                runner.fail(index, error);
            }
        }
}

Result finish(Runner& runner) {
    runner.throw_if_all_failed();
    for (Benchmark& benchmark : runner.result().benchmarks) summarise_benchmark(benchmark);
    return std::move(runner.result());
}

Outcome measure_alone(const Measurement& measurement, Runner& candidate, std::optional<Result> stored,
                      const RunListener& listener) {
    Outcome outcome{.baseline = std::move(stored)};
    for (size_t index = 0; index < candidate.result().benchmarks.size(); ++index)
        candidate.dry_run(index, measurement.criteria.fail_on.picture);
    candidate.throw_if_all_failed();
    // A baseline that slept while it waited is matched, or every frame would seem to have become shorter.
    if (measurement.allow_busy_wait && candidate.can_busy_wait() &&
        (!outcome.baseline || outcome.baseline->uses_busy_wait()))
        candidate.use_busy_wait();
    if (outcome.baseline) {
        match_results(*outcome.baseline, candidate.result());
        if (!measurement.criteria.force) refuse_differences(*outcome.baseline, candidate.result());
    }
    run_round_robin(candidate, measurement.schedule, listener);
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

std::vector<Pairing> dry_run_both(Runner& baseline, Runner& candidate, bool needs_pictures) {
    const std::vector<Benchmark>& before = baseline.result().benchmarks;
    const std::vector<Benchmark>& after = candidate.result().benchmarks;
    std::vector<Pairing> pairings;
    for (size_t index = 0; index < after.size(); ++index) {
        const std::string picture = candidate.dry_run(index, needs_pictures);
        const Benchmark* other = counterpart(baseline.result(), candidate.result(), after[index]);
        if (!other) continue;
        Pairing& pairing = pairings.emplace_back(Pairing{static_cast<size_t>(other - before.data()), index});
        const std::string other_picture = baseline.dry_run(pairing.baseline, needs_pictures);
        if (!picture.empty() && !other_picture.empty() && other->picture != after[index].picture)
            pairing.picture_difference = join(compare_images(decode_png(other_picture, "the baseline's picture"),
                                                             decode_png(picture, "the candidate's picture"))
                                                  .reasons,
                                              "; ");
    }
    candidate.throw_if_all_failed();
    baseline.throw_if_all_failed();
    return pairings;
}

BenchmarkChange run_pairing(const Measurement& measurement, Runner& baseline, Runner& candidate, const Pairing& pairing,
                            size_t benchmarks, const RunListener& listener) {
    Benchmark& before = baseline.result().benchmarks[pairing.baseline];
    Benchmark& after = candidate.result().benchmarks[pairing.candidate];
    const Rules& rules = measurement.criteria.rules;
    if (before.error.empty() && after.error.empty()) {
        const Timer timer(os::performance_counter());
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

Outcome measure_against(const Measurement& measurement, Runner& baseline, Runner& candidate,
                        const RunListener& listener) {
    const std::vector<Pairing> pairings = dry_run_both(baseline, candidate, measurement.criteria.fail_on.picture);
    if (measurement.allow_busy_wait && baseline.can_busy_wait() && candidate.can_busy_wait()) {
        baseline.use_busy_wait();
        candidate.use_busy_wait();
    }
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
    run_round_robin(candidate, measurement.schedule, listener); // what has no baseline still has its budgets

    const ExitCode fault = candidate.fault() != ExitCode::ok ? candidate.fault() : baseline.fault();
    return {.candidate = finish(candidate), .baseline = finish(baseline), .comparison = comparison, .fault = fault};
}

void refuse_bad_usage(const Measurement& measurement) {
    const Against& against = measurement.against;
    if (against.is_wanted() && measurement.stored_baseline)
        throw InputError(
            "--baseline cannot be used with --against, --against-command, --against-program or --against-option");
    if (against.input && !against.command.empty()) throw InputError("give either --against or --against-command");
    const bool has_baseline = against.is_wanted() || measurement.stored_baseline;
    const auto& fail_on = measurement.criteria.fail_on;
    if ((fail_on.inconclusive || fail_on.missing || fail_on.picture) && !has_baseline)
        throw InputError("--fail-on needs --baseline or --against");
    for (const Budget& budget : measurement.criteria.budgets) {
        refuse_unknown_measure(budget);
        if (budget.relative && !has_baseline)
            throw InputError(format_text("--budget: the growth of {} needs --baseline or --against", budget.measure));
    }
}

/// No option may seem to apply to workloads that it leaves as they are.
void check_options_apply(const Measurement& measurement, const std::vector<Workload>& ours,
                         const std::vector<Workload>& others) {
    const auto is_command = [](const Workload& workload) { return !workload.command.empty(); };
    const Against& against = measurement.against;
    if ((against.program || !against.options.entries().empty()) && std::ranges::any_of(others, is_command)) {
        const std::string cause = "--against-program and --against-option cannot change a command";
        if (std::ranges::all_of(others, is_command))
            throw InputError(cause + "; use --against-command, or --against with the old suite");
        if (!against.input) advise("", cause + ", so each command is compared with itself");
    }
    if (measurement.capture != CaptureOptions{} && std::ranges::none_of(ours, is_command) &&
        std::ranges::none_of(others, is_command))
        throw InputError("--warm-up-frames and --process are for commands; --warm-up is for what frameproof renders");
    if (measurement.sampling != Sampling{} && std::ranges::all_of(ours, is_command) &&
        std::ranges::all_of(others, is_command))
        advise("",
               "a command chooses its own frames, so --run-time, --warm-up, --frames-in-flight, --readback, --png and "
               "--stable-power change nothing; --warm-up-frames leaves out its first frames");
}

/// A bare name is a file in the working folder if there is one, and is otherwise looked for on the PATH.
Path baseline_program(const Measurement& measurement) {
    const Path program = measurement.against.program.value_or(measurement.program);
    std::error_code absent;
    return !program.has_parent_path() && is_regular_file(program, absent) ? "." / program : program;
}

std::string describe_baseline(const Subject& subject, const Against& against) {
    std::string text = subject.text();
    for (const auto& [name, value] : against.options.entries()) text += format_text(" --{}={}", name, value);
    return against.program ? format_text("{} in {}", text, to_utf8(*against.program)) : text;
}

} // namespace

Outcome measure(const Measurement& measurement, const Launchers& launchers, const RunListener& listener) {
    refuse_bad_usage(measurement);
    const Against& against = measurement.against;
    const Subject subject{measurement.input, measurement.command};
    const Subject other =
        against.input || !against.command.empty() ? Subject{against.input.value_or(""), against.command} : subject;
    const std::vector<Variation> variations = expand_sweeps(measurement.sweeps);
    const std::vector<Workload> workloads =
        plan_workloads(subject, measurement.options, variations, measurement.selection);
    std::vector<Workload> others;
    if (against.is_wanted())
        others = plan_workloads(other, measurement.options, variations,
                                against.command.empty() ? measurement.selection : Selection{});
    for (Workload& workload : others) workload.options = overlay(workload.options, against.options);
    check_options_apply(measurement, workloads, others);
    std::optional<Result> stored;
    if (measurement.stored_baseline)
        stored = read_result_or_captures(*measurement.stored_baseline, measurement.capture);

    const Launchers warning_launchers = with_warnings(launchers);
    const auto make_runner = [&](const Path& program, const std::vector<Workload>& all, std::string source) {
        Runner runner(program, measurement.sampling, measurement.capture, warning_launchers);
        runner.result().source = std::move(source);
        for (const Workload& workload : all) runner.add(workload);
        runner.throw_if_all_failed();
        return runner;
    };
    Runner candidate = make_runner(measurement.program, workloads, subject.text());
    if (!measurement.label.empty()) candidate.result().context["label"] = measurement.label;
    Outcome outcome;
    if (against.is_wanted()) {
        Runner baseline = make_runner(baseline_program(measurement), others, describe_baseline(other, against));
        outcome = measure_against(measurement, baseline, candidate, listener);
    } else {
        outcome = measure_alone(measurement, candidate, std::move(stored), listener);
    }
    Criteria criteria = measurement.criteria;
    criteria.budgets.insert(criteria.budgets.end(), candidate.budgets().begin(), candidate.budgets().end());
    apply_criteria(outcome, criteria);
    return outcome;
}

} // namespace frameproof::bench
