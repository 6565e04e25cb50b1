#include "bench/report/report.h"

#include "bench/judge/result_file.h"
#include "renderer/core/format.h"

#include <algorithm>
#include <climits>

namespace frameproof::bench {
namespace {

std::optional<Field> unless_null(const Field& object, std::string_view key) {
    const auto member = object.find(key);
    return member && !member->is<std::monostate>() ? member : std::nullopt;
}

std::optional<double> optional_number(const Field& object, std::string_view key) {
    const auto member = unless_null(object, key);
    return member ? std::optional(member->number()) : std::nullopt;
}

std::string text_of(const Field& item) {
    return item.text();
}

template <class Item>
std::vector<Item> read_list(const Field& object, std::string_view key, Item (*read)(const Field&)) {
    std::vector<Item> items;
    std::ranges::transform(object.at(key).items(), std::back_inserter(items), read);
    return items;
}

Verdict verdict_of(const Field& object) {
    std::array<std::string_view, static_cast<size_t>(Verdict::regression) + 1> names;
    for (size_t i = 0; i < names.size(); ++i) names.at(i) = verdict_name(static_cast<Verdict>(i));
    return static_cast<Verdict>(object.at("verdict").choice(names));
}

ValueChange value_of(const Field& field) {
    return {field.at("name").text(), optional_number(field, "baseline"), optional_number(field, "candidate")};
}

MetricChange metric_of(const Field& field) {
    MetricChange metric{value_of(field), verdict_of(field)};
    if (const auto interval = unless_null(field, "interval")) {
        const std::vector<Field> ends = interval->items();
        if (ends.size() != 2) interval->fail("expected 2 numbers");
        metric.interval = Interval{ends[0].number(), field.at("ratio").number(), ends[1].number()};
        metric.confidence = field.at("confidence").number(0, 1 - 1e-15);
    }
    return metric;
}

BenchmarkChange comparison_of(const Field& field) {
    BenchmarkChange change{.name = field.at("name").text(),
                           .baseline_name = field.at("baseline_name").text(),
                           .verdict = verdict_of(field),
                           .baseline_runs = static_cast<size_t>(field.at("baseline_runs").integer(0, INT_MAX)),
                           .candidate_runs = static_cast<size_t>(field.at("candidate_runs").integer(0, INT_MAX)),
                           .metrics = read_list(field, "metrics", metric_of),
                           .passes = read_list(field, "passes", value_of),
                           .counters = read_list(field, "counters", value_of)};
    if (change.metrics.empty() ? change.verdict != Verdict::none
                               : std::ranges::count(change.metrics, change.verdict, &MetricChange::verdict) == 0)
        field.at("verdict").fail("none of the metrics has this verdict");
    if (const auto culprit = unless_null(field, "culprit")) {
        const auto pass = std::ranges::find(change.passes, culprit->text(), &ValueChange::name);
        change.culprit = pass != change.passes.end() ? *pass : ValueChange{culprit->text()};
    }
    if (const auto difference = unless_null(field, "picture_difference"))
        change.picture_difference = difference->text();
    return change;
}

BudgetCheck budget_of(const Field& field) {
    return {field.at("benchmark").text(), field.at("measure").text(), optional_number(field, "value"),
            optional_number(field, "limit")};
}

/// Version 1.1 had no findings. It said only which of these had failed for any benchmark.
std::vector<Diagnostic> findings_from(const std::vector<std::string>& failures, const Outcome& outcome) {
    using enum DiagnosticKind;
    std::vector<Diagnostic> findings;
    const auto add = [&](std::string_view failure, DiagnosticKind kind, const std::string& name, std::string cause) {
        const bool fails = std::ranges::count(failures, failure) > 0;
        findings.push_back({kind, name, std::move(cause), fails ? ExitCode::check_failed : ExitCode::ok});
    };
    for (const Benchmark& benchmark : outcome.candidate.benchmarks)
        if (benchmark.has_failed())
            add("a benchmark could not be run", mismatch, benchmark.name, "not measured: " + benchmark.error);
    for (const BudgetCheck& check : outcome.budgets)
        if (!check.passed())
            add("a budget is not met", mismatch, check.benchmark,
                format_text("its budget on {} is not met", check.measure));
    if (!outcome.comparison) return findings;
    for (const BenchmarkChange& change : outcome.comparison->changes) {
        if (change.verdict == Verdict::regression)
            add("a benchmark regressed", mismatch, change.name,
                "a regression: " + describe_growth(change.deciding_metric().time));
        if (change.verdict == Verdict::inconclusive)
            add("a benchmark is inconclusive", inconclusive, change.name, "a slowdown was not ruled out");
        if (!change.picture_difference.empty())
            add("the pictures differ", picture, change.name, "the pictures differ: " + change.picture_difference);
    }
    for (const auto* names : {&outcome.comparison->only_in_baseline, &outcome.comparison->only_in_candidate})
        for (const std::string& name : *names)
            add("a benchmark is missing from one side", missing, name, "only one side has it");
    return findings;
}

} // namespace

Outcome read_verdict(const Document& document) {
    const Field root = document.root();
    if (!root.find("failures"))
        root.fail(root.find("benchmarks") ? "this result has no verdict; give what 'bench --json' printed"
                                          : "this is neither a results.json nor what 'bench --json' printed");
    Outcome outcome{.candidate = root.find("benchmarks")
                                     ? read_result(document)
                                     : Result{.source = path_text(document.path), .times_frames = true},
                    .budgets = read_list(root, "budgets", budget_of)};
    if (root.find("comparisons")) {
        const auto source = root.find("baseline_source");
        outcome.baseline = Result{.source = source ? source->text() : "the baseline"};
        outcome.comparison = Comparison{.threshold = root.at("threshold_percent").number() / 100,
                                        .interleaved = root.at("interleaved").boolean(),
                                        .changes = read_list(root, "comparisons", comparison_of),
                                        .only_in_baseline = read_list(root, "only_in_baseline", text_of),
                                        .only_in_candidate = read_list(root, "only_in_candidate", text_of),
                                        .differences = read_list(root, "differences", text_of)};
        if (outcome.candidate.benchmarks.empty())
            for (const BenchmarkChange& change : outcome.comparison->changes)
                outcome.candidate.benchmarks.push_back({.name = change.name});
    }
    const std::vector<std::string> failures = read_list(root, "failures", text_of);
    const auto findings = root.find("findings");
    outcome.findings = findings ? read_findings(*findings) : findings_from(failures, outcome);
    if (!root.at("passed").boolean() && outcome.exit_code() == ExitCode::ok)
        outcome.findings.push_back(
            {DiagnosticKind::mismatch, "", failures.empty() ? "it failed" : failures.front(), ExitCode::check_failed});
    return outcome;
}

} // namespace frameproof::bench
