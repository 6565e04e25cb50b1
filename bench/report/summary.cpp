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

std::string describe_verdict(const Comparison& comparison) {
    std::vector<std::string> counts;
    for (const Verdict verdict : {Verdict::regression, Verdict::inconclusive, Verdict::improvement, Verdict::unchanged})
        if (const auto count = std::ranges::count(comparison.changes, verdict, &BenchmarkChange::verdict); count > 0)
            counts.push_back(format_text("{} {}", verdict_name(verdict), count));
    return format_text("Verdict: {}, at a threshold of {:g}%{}.", verdict_name(comparison.verdict()),
                       100 * comparison.threshold,
                       comparison.changes.size() > 1 ? " (" + join(counts, ", ") + ")" : "");
}

std::string conclude(const Outcome& outcome) {
    std::vector<std::string> sentences;
    const auto& comparison = outcome.comparison;
    if (comparison) sentences.push_back(describe_verdict(*comparison));
    const std::vector<std::string> failures = outcome.failures();
    const size_t already_said = comparison && comparison->verdict() == Verdict::regression ? 1 : 0;
    if (failures.size() > already_said)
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
        if (result.times_frames && !outcome.comparison->interleaved &&
            outcome.comparison->verdict() == Verdict::regression)
            summary.findings.emplace_back("A machine that is slower than when the baseline was stored looks the same; "
                                          "--against tells them apart.");
    } else {
        summary.tables.insert(summary.tables.end(),
                              {breakdown_table(result), counter_table(result), setup_table(result)});
    }
    summary.tables.push_back(budget_table(outcome.budgets));
    std::erase_if(summary.tables, [](const TextTable& table) { return table.rows.empty(); });
    return summary;
}

} // namespace frameproof::bench
