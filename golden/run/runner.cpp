#include "golden/run/runner.h"

#include "bench/judge/budget.h"
#include "golden/run/base_drawing.h"
#include "golden/run/results_folder.h"
#include "golden/run/tries.h"
#include "golden/run/watched_cases.h"
#include "golden/suite/names.h"
#include "renderer/core/format.h"
#include "renderer/core/glob.h"
#include "renderer/core/hash.h"
#include "renderer/core/log.h"
#include "renderer/core/text.h"
#include "renderer/core/timings.h"
#include "renderer/jobs/watch.h"

#include <algorithm>
#include <random>
#include <set>
#include <utility>

namespace frameproof {
namespace {

constexpr size_t most_named = 5;

/// Times, and growth over a baseline, are for `bench`.
Case with_counter_limits(Case item, const RunOptions& options) {
    if (!item.budget || options.ignore_budgets || (!item.is_rendered && item.command.empty())) return item;
    for (const bench::Budget& budget : bench::read_budgets(*item.budget))
        if (!budget.relative &&
            (item.is_rendered ? bench::is_counter(budget.measure) : budget.measure.starts_with(bench::counter_prefix)))
            item.counter_limits[budget.measure] = budget.limit;
    return item;
}

std::vector<Case> cases_to_run(const std::vector<const Case*>& chosen, const RunOptions& options) {
    std::vector<Case> cases;
    for (const Case* item : take_shard(chosen, options.shard)) cases.push_back(with_counter_limits(*item, options));
    return cases;
}

/// A golden that a glob's case may once have had is a picture that did not come.
std::vector<Diagnostic> findings_of_unused(const Suite& suite, const std::vector<std::string>& unused,
                                           const Selection& selection, Policy policy) {
    std::vector<Diagnostic> findings;
    std::set<std::string> reported;
    for (const CaseGlob& glob : suite.globs) {
        if (!glob.has_goldens) continue;
        std::vector<std::string> names;
        for (const std::string& golden : unused) {
            const std::string name = name_of_golden(golden);
            if (name.starts_with(glob.name_prefix) && selection.matches(name) && reported.insert(golden).second)
                names.push_back(golden);
        }
        if (!names.empty())
            findings.push_back(policy.judge(DiagnosticKind::unchecked, "",
                                            format_text("'{}' may have lost files, since no case uses {}; if they are "
                                                        "gone for good, delete those goldens, and if another suite "
                                                        "uses them, give each suite its own 'goldens'",
                                                        join(glob.patterns, ", "), first_few(names, most_named))));
    }
    if (!unused.empty())
        findings.push_back(policy.judge(DiagnosticKind::unused, "", "no case uses " + first_few(unused, most_named)));
    return findings;
}

/// A mask among a command's goldens is not one of them.
std::vector<std::string> unused_goldens(const Suite& suite) {
    if (suite.goldens.empty()) return {};
    std::vector<Case> users = suite.cases;
    for (const Case& item : suite.cases)
        if (item.overrides)
            for (const auto& [glob, keys] : item.overrides->members())
                if (const auto mask = keys.find("mask")) users.emplace_back(item).mask = mask->path();
    return GoldenFolder(suite.goldens, suite.document->files).unused_by(users);
}

HasPictures pictures_test(const Suite& suite, const RunOptions& options) {
    return [&](const Case& item) {
        std::error_code absent;
        return options.against || item.overrides || !item.screenshots.empty() ||
               join(item.command, " ").find("{output_dir}") != std::string::npos ||
               is_directory(suite.goldens / utf8_path(file_stem_of(item.name)), absent);
    };
}

/// That a filter matches none of the commands' pictures shows only to a run that has all those commands.
bool matches_nothing(const std::string& filter, const std::vector<const Case*>& chosen, const std::vector<Case>& cases,
                     const RunResults& run, const HasPictures& has_pictures) {
    const auto is_candidate = [&](const Case& item) { return may_match(item, filter, has_pictures); };
    const auto candidates = std::ranges::count_if(chosen, [&](const Case* item) { return is_candidate(*item); });
    return candidates > 0 && candidates == std::ranges::count_if(cases, is_candidate) &&
           std::ranges::none_of(cases, [&](const Case& item) { return matches_glob(item.name, filter); }) &&
           std::ranges::none_of(run.cases, [&](const CaseResult& result) {
               return matches_glob(result.name, filter) || result.status == Status::error;
           });
}

} // namespace

std::vector<const Case*> choose_cases(const Suite& suite, const RunOptions& options) {
    return select_cases(suite, options.selection, pictures_test(suite, options));
}

RunResults run_suite(const Suite& suite, const RunOptions& options) {
    const double start = seconds_since_start();
    const std::vector<const Case*> chosen = choose_cases(suite, options);
    if (std::ranges::none_of(chosen,
                             [&](const Case* item) { return with_counter_limits(*item, options).checks_anything(); }))
        throw InputError(suite.name, "nothing to test: each case has only a budget, which 'frameproof bench' checks");
    const std::vector<Case> cases = cases_to_run(chosen, options);
    uint64_t selection = 0;
    for (const Case* item : chosen) selection = hash_bytes(item->name, selection);
    Policy policy = suite.policy;
    if (options.fail_on_unused) policy.forbid(DiagnosticKind::unused);

    refuse_foreign_reports(options.results, options.junit);
    RunResults run{.folder = options.results,
                   .id = format_text("{:08x}", std::random_device{}()),
                   .suite = suite.name,
                   .suite_from_results = to_utf8(relative_path(suite.document->path, options.results)),
                   .suite_hash = hash_of_suite(*suite.document),
                   .against = options.against ? options.against->name : "",
                   .shard = options.shard,
                   .selection = hash_text(selection),
                   .fail_on_unused = options.fail_on_unused,
                   .strict = !policy.allows(DiagnosticKind::fallback)};
    CheckOptions checks{suite.goldens, suite.document->files.roots(), options.tolerance, options.update,
                        options.per_adapter};
    if (!options.against) run.unused_goldens = unused_goldens(suite);
    std::vector<Tries::Results> results = kept_results(cases, options.watch);
    clear_results(options.results, options.junit, names_in(results));
    std::optional<BaseDrawing> base;
    if (options.against) {
        checks = base.emplace(*options.against, cases, options).checks();
        run.unused_goldens = base->unused_by(suite, options.selection);
    }
    OutputBatch staged;
    Tries tries{suite, options, checks, take_picture_goldens(suite.cases, run.unused_goldens), staged};
    if (base) tries.conclude = std::bind_front(&BaseDrawing::conclude, &*base);
    tries.run(cases, results);
    if (options.watch) keep_results(cases, results, checks.goldens, *options.watch);
    for (Tries::Results& of_case : results)
        for (auto& [name, result] : of_case) run.cases.push_back(std::move(result));

    if (!base) run.findings = findings_of_unused(suite, run.unused_goldens, options.selection, policy);
    if (base && !run.unused_goldens.empty())
        run.findings.push_back(
            policy.judge(DiagnosticKind::missing, "",
                         "only the base has " + first_few(std::exchange(run.unused_goldens, {}), most_named)));
    for (const std::string& filter : options.selection.filters)
        if (matches_nothing(filter, chosen, cases, run, pictures_test(suite, options)))
            run.findings.push_back(
                policy.judge(DiagnosticKind::input, "", format_text("no case matches the filter '{}'", filter)));
    if (options.shard.count == 1 &&
        std::ranges::all_of(run.cases, [](const CaseResult& one) { return one.status == Status::skipped; }))
        run.findings.push_back(policy.judge(DiagnosticKind::unchecked, "", "no case was checked"));
    // The summary lists unused goldens.
    for (const Diagnostic& finding : run.findings)
        if (finding.fails() || finding.kind != DiagnosticKind::unused) relay(finding);
    for (const auto* more : {&suite.findings, &std::as_const(tries.findings)})
        run.findings.insert(run.findings.end(), more->begin(), more->end());
    run.seconds = seconds_since_start() - start;
    if (options.on_finish) options.on_finish(run, staged);
    staged.commit();
    return run;
}

bool begin_watched_run(const Suite& suite, const RunOptions& options) {
    for (const CaseGlob& glob : suite.globs)
        for (const std::string& pattern : glob.patterns)
            options.watch->add_glob(suite.document->path.parent_path(), pattern);
    const std::vector<Case> cases = cases_to_run(choose_cases(suite, options), options);
    std::vector<std::string> keys(cases.size());
    std::ranges::transform(cases, keys.begin(), watch_key);
    return options.watch->begin(keys);
}

} // namespace frameproof
