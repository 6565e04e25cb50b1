#include "golden/run/runner.h"

#include "bench/judge/budget.h"
#include "golden/run/case_job.h"
#include "golden/run/results_folder.h"
#include "renderer/core/format.h"
#include "renderer/core/hash.h"
#include "renderer/core/log.h"
#include "renderer/core/text.h"
#include "renderer/core/timings.h"

#include <algorithm>
#include <random>
#include <set>

namespace frameproof {
namespace {

/// "a, b, c and 4 more".
std::string brief_list(const std::vector<std::string>& names) {
    constexpr size_t most = 5;
    const std::string list = join(std::span(names).first(std::min(names.size(), most)), ", ");
    return names.size() > most ? format_text("{} and {} more", list, names.size() - most) : list;
}

/// Times, and growth over a baseline, are for `bench`.
Case with_counter_limits(Case item, const RunOptions& options) {
    if (item.budget && item.is_rendered && !options.ignore_budgets)
        for (const bench::Budget& budget : bench::read_budgets(*item.budget))
            if (bench::is_counter(budget.measure) && !budget.relative)
                item.counter_limits[budget.measure] = budget.limit;
    return item;
}

/// A golden that a glob's case may once have had is a picture that did not come.
std::vector<Diagnostic> findings_of_unused(const Suite& suite, const std::vector<std::string>& unused, Policy policy) {
    std::vector<Diagnostic> findings;
    std::set<std::string> reported;
    for (const CaseGlob& glob : suite.globs) {
        std::vector<std::string> names;
        for (const std::string& golden : unused) {
            const std::string common = golden.starts_with('@') ? golden.substr(golden.find('/') + 1) : golden;
            if (common.starts_with(glob.name_prefix) && reported.insert(golden).second) names.push_back(golden);
        }
        if (!names.empty())
            findings.push_back(policy.judge(DiagnosticKind::unchecked, "",
                                            format_text("'{}' may have lost files, since no case uses {}; if they are "
                                                        "gone for good, delete those goldens",
                                                        glob.pattern, brief_list(names))));
    }
    if (!unused.empty())
        findings.push_back(policy.judge(DiagnosticKind::unused, "", "no case uses " + brief_list(unused)));
    return findings;
}

JobPlan plan_cases(const std::vector<Case>& cases, int jobs) {
    JobPlan plan{.jobs = jobs};
    // A lone case has no others to protect from its frames.
    const bool has_several = std::ranges::count_if(cases, &Case::needs_device) > 1;
    for (const Case& item : cases) {
        JobPlan::Item& planned = plan.items.emplace_back(plan_input(item.input, item.options));
        if (!item.is_rendered) planned.input.clear();
        planned.isolated = item.checks_anything() && item.command.empty() && (planned.isolated || has_several);
    }
    return plan;
}

std::vector<CaseResult> run_cases(const Suite& suite, const std::vector<Case>& cases, const RunOptions& options,
                                  OutputBatch& staged) {
    const CheckOptions checks{suite.goldens, suite.document->files.roots(), options.tolerance, options.update,
                              options.per_adapter};
    OutputBatch pictures;
    std::vector<CaseResult> results(cases.size());
    std::vector<std::vector<Diagnostic>> diagnostics(cases.size());
    const auto attempt = [&](Executor& executor, size_t index) {
        CaseJob::Reply outcome{CaseResult::of(cases[index])};
        const DiagnosticLog log({}, DiagnosticLog::Mode::silent);
        const AtExit keep([&] {
            results[index] = std::move(outcome.result);
            diagnostics[index] = log.entries();
        });
        if (!cases[index].checks_anything()) {
            outcome.result.status = Status::skipped;
            outcome.result.reasons = {"it has only a budget, which 'frameproof bench' checks"};
            return;
        }
        CaseJob job{cases[index], checks};
        if (job.item.options.has("confine")) job.options.roots = FileReader::within(suite.goldens).roots();
        executor.run(job, [&](CaseJob::Reply reply) { outcome = std::move(reply); });
        // The debug layer may have spoken on a thread of the driver's, unheard by the job.
        if (outcome.result.status == Status::updated && log.has_failure()) {
            outcome.result.reasons.clear();
            return;
        }
        for (const CaseFile& file : outcome.files)
            file.is_golden ? stage_golden(staged, file.path, file.bytes)
                           : stage_picture(pictures, options.results, file.path, file.bytes);
    };
    const auto finish = [&](size_t index, const std::optional<Diagnostic>& error) {
        if (error && error->code == ExitCode::output_failure) throw_error(*error);
        CaseResult& result = results[index];
        if (error) {
            result = {.name = result.name,
                      .input = result.input,
                      .tags = result.tags,
                      .adapter = result.adapter,
                      .explanation = result.explanation};
            diagnostics[index].push_back(*error);
        }
        result.add_diagnostics(diagnostics[index]);
        for (const Diagnostic& one : std::exchange(diagnostics[index], {}))
            if (!one.fails()) relay(one.is_finding() ? one.within(result.name) : one);
        if (options.on_result) options.on_result(result, index + 1, cases.size());
    };
    run_jobs(plan_cases(cases, options.jobs), attempt, finish);
    pictures.commit();
    return results;
}

} // namespace

RunResults run_suite(const Suite& suite, const RunOptions& options) {
    const double start = seconds_since_start();
    const std::vector<const Case*> chosen = select_cases(suite, options.selection);
    if (std::ranges::none_of(chosen,
                             [&](const Case* item) { return with_counter_limits(*item, options).checks_anything(); }))
        throw InputError(to_utf8(suite.document->path),
                         "nothing to test: each case has only a budget, which 'frameproof bench' checks");
    std::vector<Case> cases;
    for (const Case* item : take_shard(chosen, options.shard)) cases.push_back(with_counter_limits(*item, options));
    uint64_t selection = 0;
    for (const Case* item : chosen) selection = hash_bytes(item->name, selection);
    Policy policy = suite.policy;
    if (options.fail_on_unused) policy.forbid(DiagnosticKind::unused);

    refuse_foreign_reports(options.results, options.junit);
    RunResults run{.folder = options.results,
                   .id = format_text("{:08x}", std::random_device{}()),
                   .suite = to_utf8(relative_path(suite.document->path)),
                   .suite_from_results = to_utf8(relative_path(suite.document->path, options.results)),
                   .suite_hash = hash_of_suite(*suite.document),
                   .shard = options.shard,
                   .selection = format_text("{:016x}", selection),
                   .unused_goldens = GoldenFolder(suite.goldens, suite.document->files).unused_by(suite.cases),
                   .fail_on_unused = options.fail_on_unused,
                   .strict = !policy.allows(DiagnosticKind::fallback)};
    run.findings = findings_of_unused(suite, run.unused_goldens, policy);
    clear_results(options.results, options.junit);
    OutputBatch staged;
    run.cases = run_cases(suite, cases, options, staged);
    std::ranges::for_each(run.findings, relay);
    run.findings.insert(run.findings.end(), suite.findings.begin(), suite.findings.end());
    run.seconds = seconds_since_start() - start;
    if (options.on_finish) options.on_finish(run, staged);
    staged.commit();
    return run;
}

} // namespace frameproof
