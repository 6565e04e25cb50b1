#include "bench/report/summary.h"

#include "bench/report/numbers.h"
#include "bench/report/tables.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"

#include <algorithm>

namespace frameproof::bench {
namespace {

using Findings = std::vector<std::string>;

std::string describe_context(const Result& result) {
    std::vector<std::string> parts;
    const auto add = [&](const char* key, const std::string& label) {
        if (const auto found = result.context.find(key); found != result.context.end())
            parts.push_back(label + found->second);
    };
    add("adapter", "");
    add("driver", "driver ");
    add("frameproof_version", "frameproof ");
    return join(parts, "; ");
}

void note_faults(Findings& findings, const Result& result, std::string_view side) {
    for (const Benchmark& benchmark : result.benchmarks) {
        if (!benchmark.error.empty())
            findings.push_back(format_text("{}{}: not measured: {}", benchmark.name, side, benchmark.error));
        if (const auto flagged = benchmark.value("flagged_frames"); flagged > 0.0)
            findings.push_back(format_text("{}{}: {} of {} frames had a zero or reversed timestamp, and are left out "
                                           "of the GPU times",
                                           benchmark.name, side, count_text(flagged),
                                           count_text(benchmark.value("frames"))));
    }
}

void note_change(Findings& findings, const BenchmarkChange& change) {
    if (const auto& culprit = change.culprit)
        findings.push_back(format_text("{}: the regression is in {}: {} to {} ({})", change.name,
                                       culprit->name == cpu_part ? "the CPU's work" : "pass '" + culprit->name + "'",
                                       time_text(culprit->baseline), time_text(culprit->candidate),
                                       value_change_text(*culprit)));
    const auto open = std::ranges::find(change.metrics, Verdict::inconclusive, &MetricChange::verdict);
    if (change.verdict == Verdict::inconclusive && open != change.metrics.end())
        findings.push_back(format_text("{}: inconclusive: {}", change.name, open->advice));
    if (!change.picture_difference.empty())
        findings.push_back(format_text("{}: the pictures differ: {}", change.name, change.picture_difference));
}

void note_comparison(Findings& findings, const Comparison& comparison) {
    for (const BenchmarkChange& change : comparison.changes) note_change(findings, change);
    for (const std::string& name : comparison.only_in_baseline) findings.push_back(name + ": only in the baseline");
    for (const std::string& name : comparison.only_in_candidate) findings.push_back(name + ": only in the candidate");
    findings.insert(findings.end(), comparison.differences.begin(), comparison.differences.end());
}

std::string conclude(const Outcome& outcome) {
    std::vector<std::string> sentences;
    if (const auto& comparison = outcome.comparison)
        sentences.push_back(format_text("Verdict: {}, at a threshold of {:g}%.", verdict_name(comparison->verdict()),
                                        100 * comparison->threshold));
    if (const std::vector<std::string> failures = outcome.failures(); !failures.empty())
        sentences.push_back(format_text("Failed: {}.", join(failures, "; ")));
    else if (!outcome.budgets.empty())
        sentences.emplace_back("Every budget is met.");
    return join(sentences, " ");
}

} // namespace

Summary summarise(const Outcome& outcome) {
    const Result& result = outcome.candidate;
    Summary summary{.context = describe_context(result), .conclusion = conclude(outcome)};
    if (result.times_frames) summary.tables.push_back(frame_table(result));
    note_faults(summary.findings, result, "");
    if (outcome.comparison && outcome.baseline) {
        summary.tables.push_back(comparison_table(*outcome.comparison, result.times_frames));
        summary.tables.push_back(cause_table(*outcome.comparison));
        note_faults(summary.findings, *outcome.baseline, " (baseline)");
        note_comparison(summary.findings, *outcome.comparison);
    } else {
        summary.tables.insert(summary.tables.end(),
                              {breakdown_table(result), counter_table(result), setup_table(result)});
    }
    summary.tables.push_back(budget_table(outcome.budgets));
    std::erase_if(summary.tables, [](const TextTable& table) { return table.rows.empty(); });
    return summary;
}

} // namespace frameproof::bench
