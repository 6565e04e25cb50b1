#include "bench/run/measurement.h"

#include "bench/judge/samples.h"
#include "golden/compare/compare.h"
#include "golden/suite/base_options.h"
#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/core/text.h"
#include "renderer/image/png.h"
#include "renderer/os/system.h"

#include <algorithm>
#include <map>

namespace frameproof::bench {
namespace {

/// Measures the benchmarks that have no runs yet. They take turns, so that each one's runs are spread over the whole
/// time and show the machine's drift. One that is to be compared gets more runs while it is noisy, for as long as one
/// side of an interleaved comparison would.
void run_round_robin(Runner& runner, const Measurement& measurement, const RunListener& listener) {
    const Schedule& schedule = measurement.schedule;
    const Rules& rules = measurement.criteria.rules;
    const bool adapts =
        schedule.runs == 0 && (measurement.is_stored || (measurement.stored_baseline && rules.judges_times()));
    std::vector<Benchmark>& benchmarks = runner.result().benchmarks;
    std::map<size_t, double> seconds_of; // the benchmarks that are not done
    for (size_t index = 0; index < benchmarks.size(); ++index)
        if (benchmarks[index].runs.empty()) seconds_of[index] = 0;
    const auto is_done = [&](const auto& each) {
        const Benchmark& benchmark = benchmarks[each.first];
        if (!benchmark.error.empty()) return true;
        if (benchmark.runs.size() < (schedule.runs > 0 ? schedule.runs : default_runs)) return false;
        return !adapts || each.second > schedule.seconds / 2 || !needs_more_runs(benchmark, rules.threshold);
    };
    for (Timer timer(os::performance_counter()); std::erase_if(seconds_of, is_done), !seconds_of.empty();)
        for (auto& [index, seconds] : seconds_of) {
            try {
                Run run = runner.run(index);
                listener(benchmarks[index], run);
                benchmarks[index].runs.push_back(std::move(run));
            } catch (const Error& error) {
                runner.fail(index, error);
            }
            seconds += timer.tick();
        }
}

void summarise(Runner& runner) {
    runner.throw_if_all_failed();
    for (Benchmark& benchmark : runner.result().benchmarks) summarise_benchmark(benchmark);
}

size_t index_of(const Benchmark& benchmark, Runner& runner) {
    return &benchmark - runner.result().benchmarks.data();
}

/// All that must hold before the timed runs.
Comparison prepare_comparison(const Measurement& measurement, const Result& baseline, const Result& candidate) {
    measurement.check_inputs(baseline.files);
    // Options for the baseline alone are differences that the user asked for.
    return match_results(baseline, candidate,
                         measurement.criteria.force || !measurement.against.options.entries().empty());
}

Outcome measure_alone(const Measurement& measurement, const Criteria& criteria, Runner& candidate,
                      std::optional<Result> stored, const RunListener& listener) {
    Outcome outcome{.baseline = std::move(stored)};
    for (size_t index = 0; index < candidate.result().benchmarks.size(); ++index)
        candidate.dry_run(index, !criteria.policy.allows(DiagnosticKind::picture));
    candidate.throw_if_all_failed();
    // A baseline that slept while it waited is matched, or every frame would seem to have become shorter.
    if (measurement.allow_busy_wait && candidate.can_busy_wait() &&
        (!outcome.baseline || outcome.baseline->uses_busy_wait()))
        candidate.use_busy_wait();
    measurement.check_inputs(candidate.result().files);
    if (outcome.baseline) prepare_comparison(measurement, *outcome.baseline, candidate.result());
    run_round_robin(candidate, measurement, listener);
    summarise(candidate);
    if (outcome.baseline) {
        outcome.comparison = compare_results(*outcome.baseline, candidate.result(), criteria);
        for (const BenchmarkChange& change : outcome.comparison->changes)
            if (change.verdict == Verdict::improvement)
                candidate.look_for_blank(index_of(*candidate.result().find(change.name), candidate));
    }
    outcome.candidate = std::move(candidate.result());
    return outcome;
}

/// A benchmark that both sides have, by its place in each.
struct Pairing {
    size_t baseline = 0;
    size_t candidate = 0;
    std::string picture_difference;
};

std::vector<Pairing> dry_run_both(Runner& baseline, Runner& candidate, bool needs_pictures) {
    const std::vector<Benchmark>& after = candidate.result().benchmarks;
    baseline.presume_adapter_of(candidate);
    candidate.presume_adapter_of(baseline);
    std::vector<Pairing> pairings;
    for (size_t index = 0; index < after.size(); ++index) {
        const std::string picture = candidate.dry_run(index, needs_pictures);
        const Benchmark* other = counterpart(baseline.result(), candidate.result(), after[index]);
        if (!other) continue;
        Pairing& pairing = pairings.emplace_back(Pairing{index_of(*other, baseline), index});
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
    const std::vector<Pairing> pairings =
        dry_run_both(baseline, candidate, !measurement.criteria.policy.allows(DiagnosticKind::picture));
    if (measurement.allow_busy_wait && baseline.can_busy_wait() && candidate.can_busy_wait()) {
        baseline.use_busy_wait();
        candidate.use_busy_wait();
    }
    measurement.check_inputs(candidate.result().files);
    Comparison comparison = prepare_comparison(measurement, baseline.result(), candidate.result());
    comparison.threshold = measurement.criteria.rules.threshold;
    comparison.interleaved = true;

    for (const Pairing& pairing : pairings) {
        comparison.changes.push_back(run_pairing(measurement, baseline, candidate, pairing, pairings.size(), listener));
        comparison.changes.back().picture_difference = pairing.picture_difference;
        if (comparison.changes.back().verdict != Verdict::improvement) continue;
        // The quickest way to draw is to draw nothing.
        candidate.look_for_blank(pairing.candidate);
        if (candidate.result().benchmarks[pairing.candidate].is_blank) baseline.look_for_blank(pairing.baseline);
    }
    run_round_robin(candidate, measurement, listener); // what has no baseline still has its budgets
    summarise(candidate);
    summarise(baseline);
    return {std::move(candidate.result()), std::move(baseline.result()), comparison};
}

void refuse_bad_usage(const Measurement& measurement) {
    const Against& against = measurement.against;
    if (against.is_wanted() && measurement.stored_baseline)
        throw InputError(
            "--baseline cannot be used with --against, --against-command, --against-program or --against-option");
    if (against.input && !against.command.empty()) throw InputError("give either --against or --against-command");
    const bool has_baseline = against.is_wanted() || measurement.stored_baseline;
    if (measurement.criteria.policy.forbidden != 0 && !has_baseline)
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
        if (!against.input) warn(DiagnosticKind::unchecked, "", cause + ", so each command is compared with itself");
    }
    if (measurement.capture.selects_frames() && std::ranges::none_of(ours, is_command) &&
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
    for (const auto& [name, value] : against.options.entries())
        text += format_text(" --{}={}", name, name == "env" || name == "include" ? path_text(utf8_path(value)) : value);
    return against.program ? format_text("{} in {}", text, path_text(*against.program)) : text;
}

/// The cases that a filter or a tag leaves out are not missing.
void drop_unselected(Result& baseline, std::span<const Workload> all, std::span<const Workload> selected) {
    std::erase_if(baseline.benchmarks, [&](const Benchmark& benchmark) {
        const auto makes = [&](const Workload& workload) {
            return benchmark.name == workload.name ||
                   (!workload.command.empty() && benchmark.name.starts_with(workload.name + '/'));
        };
        return std::ranges::any_of(all, makes) && std::ranges::none_of(selected, makes);
    });
}

} // namespace

Outcome measure(const Measurement& measurement, const Launchers& launchers, const RunListener& listener) {
    refuse_bad_usage(measurement);
    Criteria criteria = measurement.criteria;
    const DiagnosticLog log(criteria.policy |= measurement.options.settings().policy());
    const Against& against = measurement.against;
    const Subject subject{measurement.input, measurement.command};
    const Subject other =
        against.input || !against.command.empty() ? Subject{against.input.value_or(""), against.command} : subject;
    const std::vector<Variation> variations = expand_sweeps(measurement.sweeps);
    const std::vector<Workload> workloads =
        plan_workloads(subject, measurement.options, variations, measurement.selection);
    std::vector<Workload> others;
    if (against.is_wanted())
        others = plan_workloads(other,
                                against.input && subject.command.empty()
                                    ? options_for_base(measurement.options, subject.input, other.input)
                                    : measurement.options,
                                variations, against.command.empty() ? measurement.selection : Selection{});
    for (Workload& workload : others) workload.options = overlay(workload.options, against.options);
    check_options_apply(measurement, workloads, others);
    std::optional<Result> stored;
    if (measurement.stored_baseline)
        stored = read_result_or_captures(*measurement.stored_baseline, measurement.capture);

    if (stored && subject.command.empty())
        drop_unselected(*stored, plan_workloads(subject, measurement.options, variations, {}), workloads);

    const auto make_runner = [&](const Path& program, const std::vector<Workload>& all, std::string source) {
        Runner runner(program, measurement.sampling, measurement.capture, launchers);
        runner.result().source = std::move(source);
        for (const Workload& workload : all) runner.add(workload);
        runner.throw_if_all_failed();
        if (criteria.force) runner.result().benchmarks.front().is_named = false;
        return runner;
    };
    Runner candidate = make_runner(measurement.program, workloads, subject.text());
    if (!measurement.label.empty()) candidate.result().context["label"] = measurement.label;
    criteria.budgets.insert(criteria.budgets.end(), candidate.budgets().begin(), candidate.budgets().end());
    refuse_empty_criteria(criteria);
    if (criteria.force && stored && !stored->benchmarks.empty()) stored->benchmarks.front().is_named = false;
    Outcome outcome;
    if (against.is_wanted()) {
        Runner baseline = make_runner(baseline_program(measurement), others, describe_baseline(other, against));
        outcome = measure_against(measurement, baseline, candidate, listener);
    } else {
        outcome = measure_alone(measurement, criteria, candidate, std::move(stored), listener);
    }
    outcome.findings = log.entries();
    apply_criteria(outcome, criteria);
    return outcome;
}

} // namespace frameproof::bench
