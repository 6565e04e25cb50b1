#include "bench/report/report.h"

#include "bench/judge/numbers.h"
#include "bench/report/plots.h"
#include "bench/report/summary.h"
#include "bench/report/tables.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"

#include <algorithm>
#include <set>

namespace frameproof::bench {
namespace {

/// What holds for several benchmarks is said once, after all their names.
class Findings {
public:
    void add(const std::string& benchmark, const std::string& text) {
        const auto [known, is_new] = line_of_.emplace(text, lines_.size());
        if (is_new) lines_.push_back({text});
        lines_[known->second].benchmarks.push_back(benchmark);
    }

    [[nodiscard]] std::vector<std::string> lines() const {
        std::vector<std::string> texts;
        texts.reserve(lines_.size());
        for (const Line& line : lines_)
            texts.push_back(Diagnostic{.place = join(line.benchmarks, ", "), .cause = line.text}.text());
        return texts;
    }

private:
    struct Line {
        std::string text;
        std::vector<std::string> benchmarks;
    };

    std::vector<Line> lines_;
    std::map<std::string, size_t> line_of_;
};

std::string describe_context(const Result& result) {
    std::vector<std::string> parts;
    const auto add = [&](const char* key, const std::string& label) {
        if (const auto found = result.context.find(key); found != result.context.end())
            parts.push_back(label + found->second);
    };
    add("adapter", "");
    add("driver", "driver ");
    add("runtime", "");
    add("frameproof_version", "frameproof ");
    return join(parts, "; ");
}

void note_capture(Findings& findings, const Benchmark& benchmark, const std::string& name) {
    if (const auto dropped = benchmark.value("dropped_frames"); dropped > 0.0)
        findings.add(name, format_text("{} of {} frames were never displayed; their times count like the others",
                                       count_text(dropped), count_text(benchmark.value("frames"))));
    if (const auto untimed = benchmark.value("untimed_frames"); untimed > 0.0)
        findings.add(name, format_text("{} frames have no time, and are left out", count_text(untimed)));
    if (const auto generated = benchmark.value("generated_frames"); generated > 0.0)
        findings.add(name, format_text("{} generated frames are left out", count_text(generated)));
    if (const std::vector<double> chains = benchmark.series("swap_chains");
        !chains.empty() && std::ranges::max(chains) > 1)
        findings.add(name, format_text("of its {} swap chains, only the one with the most frames is judged",
                                       count_text(std::ranges::max(chains))));
}

void note_faults(Findings& findings, const Result& result, const std::string& side) {
    for (const Benchmark& benchmark : result.benchmarks) {
        note_capture(findings, benchmark, benchmark.name + side);
        if (const auto flagged = benchmark.value("flagged_frames"); flagged > 0.0)
            findings.add(
                benchmark.name + side,
                format_text("{} of {} frames had a zero or reversed timestamp, and are left out of the GPU times",
                            count_text(flagged), count_text(benchmark.value("frames"))));
    }
}

std::vector<std::string> list_findings(const Outcome& outcome) {
    Findings findings;
    for (const Diagnostic& finding : outcome.findings)
        if (finding.kind != DiagnosticKind::advice || !finding.place.empty())
            findings.add(finding.place, Diagnostic{finding.kind, "", finding.cause, finding.code}.text());
    note_faults(findings, outcome.candidate, "");
    if (!outcome.comparison || !outcome.baseline) return findings.lines();

    const Comparison& comparison = *outcome.comparison;
    note_faults(findings, *outcome.baseline, " (baseline)");
    for (const BenchmarkChange& change : comparison.changes)
        if (change.culprit) findings.add(change.name, describe_culprit(*change.culprit));
    std::vector<std::string> lines = findings.lines();
    lines.insert(lines.end(), comparison.differences.begin(), comparison.differences.end());
    if ((outcome.candidate.holds(Origin::renderer) || outcome.candidate.holds(Origin::command)) &&
        !comparison.interleaved && comparison.verdict() == Verdict::regression)
        lines.emplace_back("The baseline was measured at another time; --against would rule out a slower machine.");
    return lines;
}

std::string describe_verdict(const Comparison& comparison) {
    std::vector<std::string> counts;
    const auto add_count = [&](Verdict verdict, std::string_view word) {
        if (const auto count = std::ranges::count(comparison.changes, verdict, &BenchmarkChange::verdict); count > 0)
            counts.push_back(format_text("{} {}", count, word));
    };
    add_count(Verdict::regression, "slower");
    add_count(Verdict::improvement, "faster");
    add_count(Verdict::not_slower, "not slower");
    add_count(Verdict::unchanged, "unchanged");
    add_count(Verdict::inconclusive, "inconclusive");
    return format_text("Verdict: {}, at a threshold of {:g}%{}.", verdict_name(comparison.verdict()),
                       100 * comparison.threshold,
                       comparison.changes.size() > 1 ? " (" + join(counts, ", ") + ")" : "");
}

std::string title_of(const Result& result) {
    const std::string label = result.context_value("label");
    return label.empty() ? result.source : format_text("{} ({})", result.source, label);
}

/// Names the baseline, and the benchmarks that have the command's verdict.
std::string explain_verdict(const Comparison& comparison, const Result& baseline) {
    constexpr size_t most_named = 3;
    const Verdict verdict = comparison.verdict();
    std::vector<std::string> clauses;
    for (const BenchmarkChange& change : comparison.changes) {
        if (change.verdict != verdict) continue;
        const ValueChange& time = change.deciding_metric().time;
        clauses.push_back(verdict == Verdict::unchanged    ? change.name + " is unchanged"
                          : verdict == Verdict::not_slower ? change.name + " is no slower, and may be faster"
                          : verdict == Verdict::inconclusive
                              ? change.name + " has no verdict"
                              : format_text("{} is {} ({} {})", change.name,
                                            verdict == Verdict::regression ? "slower" : "faster",
                                            metric_text(time.name), value_change_text(time)));
    }
    if (const size_t count = clauses.size(); count > most_named) {
        clauses.resize(most_named);
        clauses.push_back(format_text("and likewise {} more", count - most_named));
    }
    return format_text("Against {}: {}.", title_of(baseline), join(clauses, ", "));
}

std::string conclude(const Outcome& outcome) {
    std::vector<std::string> sentences;
    const auto& comparison = outcome.comparison;
    if (comparison && !comparison->changes.empty() && comparison->verdict() != Verdict::none)
        sentences = {describe_verdict(*comparison), explain_verdict(*comparison, *outcome.baseline)};
    if (!outcome.budgets.empty())
        sentences.emplace_back(std::ranges::all_of(outcome.budgets, &BudgetCheck::passed) ? "Every budget is met."
                                                                                          : "A budget is not met.");
    if (std::ranges::any_of(outcome.candidate.benchmarks, &Benchmark::has_failed))
        sentences.emplace_back("A benchmark could not be run.");
    std::set<std::string> kinds;
    for (const Diagnostic& finding : outcome.findings)
        if (finding.fails() && finding.is_finding()) kinds.emplace(name_of(finding.kind));
    if (!kinds.empty())
        sentences.insert(sentences.begin(),
                         format_text("Failed: {}.", join(std::vector(kinds.begin(), kinds.end()), ", ")));
    return join(sentences, " ");
}

/// Null when the benchmark was not compared.
const BenchmarkChange* change_of(const Outcome& outcome, const Benchmark& benchmark) {
    if (outcome.comparison)
        for (const BenchmarkChange& change : outcome.comparison->changes)
            if (change.name == benchmark.name) return &change;
    return nullptr;
}

/// Beside a baseline they are those of the table, so that the two agree.
std::vector<ValueChange> pass_times(const Benchmark& benchmark, const BenchmarkChange* change) {
    if (change) return change->passes;
    std::vector<ValueChange> passes;
    for (const std::string& pass : benchmark.pass_names())
        passes.push_back({pass, std::nullopt, benchmark.pass_ms(pass)});
    return passes;
}

std::string benchmark_section(const Outcome& outcome, const Benchmark& benchmark) {
    std::vector<SidedBenchmark> sides;
    if (outcome.baseline)
        if (const Benchmark* other = counterpart(*outcome.baseline, outcome.candidate, benchmark))
            sides.push_back({"baseline", other});
    sides.push_back({"candidate", &benchmark});
    const BenchmarkChange* change = change_of(outcome, benchmark);
    const std::string metric = change && !change->metrics.empty() && change->deciding_metric().time.candidate
                                   ? change->deciding_metric().time.name
                                   : "frame";
    const std::string of_a_frame = metric == "gpu" || metric == "cpu" ? metric : "frame";
    const std::string plots = run_plot(sides, metric) + pass_plot(pass_times(benchmark, change)) +
                              frame_plot(sides, of_a_frame) + distribution_plot(sides, of_a_frame);
    if (plots.empty()) return "";

    std::vector<std::string> facts;
    if (!benchmark.input.empty()) facts.push_back(benchmark.input);
    for (const auto& [name, value] : benchmark.settings) facts.push_back(format_text("{} {}", name, value));
    const char* legend = R"( <span class="key baseline">baseline</span> <span class="key candidate">candidate</span>)";
    return html_section(escape_markup(benchmark.name) + (change ? legend : ""), join(facts, "; "), plots);
}

std::string_view outcome_tone(const Outcome& outcome) {
    if (outcome.exit_code() != ExitCode::ok) return "bad";
    return outcome.comparison && outcome.comparison->verdict() == Verdict::inconclusive ? "unsure" : "good";
}

} // namespace

std::string describe_culprit(const ValueChange& culprit) {
    const std::string part = culprit.name == cpu_part ? "the CPU's work" : "pass '" + culprit.name + "'";
    if (!culprit.candidate) return "the regression is in " + part;
    return format_text("the regression is in {}: {} to {} ({})", part, time_text(culprit.baseline),
                       time_text(culprit.candidate), value_change_text(culprit));
}

Summary summarise(const Outcome& outcome) {
    const Result& result = outcome.candidate;
    Summary summary{.title = "Benchmarks",
                    .subject = title_of(result),
                    .context = describe_context(result),
                    .findings = list_findings(outcome),
                    .conclusion = conclude(outcome)};
    if (outcome.comparison && outcome.baseline) {
        summary.tables.push_back(comparison_table(*outcome.comparison, result.times_frames));
        summary.tables.push_back(cause_table(*outcome.comparison));
        summary.tables.push_back(tail_table(*outcome.baseline, result));
    } else {
        summary.tables.insert(summary.tables.end(), {frame_table(result), breakdown_table(result),
                                                     counter_table(result), setup_table(result)});
    }
    summary.tables.push_back(own_counter_table(result));
    summary.tables.push_back(budget_table(outcome.budgets));
    std::erase_if(summary.tables, [](const TextTable& table) { return table.rows.empty(); });
    return summary;
}

std::string terminal_report(const Outcome& outcome) {
    return terminal_text(summarise(outcome));
}

std::string markdown_report(const Outcome& outcome) {
    return markdown_text(summarise(outcome));
}

std::string html_article(const Outcome& outcome) {
    Summary summary = summarise(outcome);
    const Result& result = outcome.candidate;
    // A page has room for what the summary of a comparison leaves out.
    if (outcome.comparison && result.times_frames)
        summary.tables.insert(summary.tables.end(), {counter_table(result), setup_table(result)});
    std::string sections;
    for (const Benchmark& benchmark : result.benchmarks) sections += benchmark_section(outcome, benchmark);
    return html_article(summary, outcome_tone(outcome), sections);
}

std::string html_report(const Outcome& outcome) {
    return html_page(summarise(outcome), html_article(outcome));
}

} // namespace frameproof::bench
