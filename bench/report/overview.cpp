#include "bench/report/overview.h"

#include "bench/judge/numbers.h"
#include "bench/report/report.h"
#include "bench/report/tables.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"

#include <algorithm>

namespace frameproof::bench {
namespace {

using RowStatus = Overview::Status;

RowStatus status_of(Verdict verdict) {
    using enum Overview::Status;
    constexpr std::array by_verdict{measured, unchanged, not_slower, faster, inconclusive, slower};
    return by_verdict.at(static_cast<size_t>(verdict));
}

void add_comparison(std::map<std::string, Overview::Row>& rows, const Comparison& comparison) {
    for (const std::string& name : comparison.only_in_baseline) rows[name].status = RowStatus::missing;
    for (const BenchmarkChange& change : comparison.changes) {
        Overview::Row& row = rows[change.name];
        row.status = status_of(change.verdict);
        if (change.verdict == Verdict::improvement) {
            const ValueChange& time = change.deciding_metric().time;
            row.reasons.push_back(format_text("the {} fell from {} to {} ({})", metric_text(time.name),
                                              time_text(time.baseline), time_text(time.candidate),
                                              value_change_text(time)));
        }
        if (const auto& culprit = change.culprit) {
            row.culprit = culprit->name == cpu_part ? culprit->name : "pass '" + culprit->name + "'";
            row.reasons.push_back(describe_culprit(*culprit));
        }
    }
}

/// By name. Failures of the whole outcome go by its file.
std::map<std::string, Overview::Row> rows_of(const Outcome& outcome) {
    std::map<std::string, Overview::Row> rows;
    for (const Benchmark& benchmark : outcome.candidate.benchmarks)
        if (!benchmark.skipped) rows.try_emplace(benchmark.name);
    if (outcome.comparison) add_comparison(rows, *outcome.comparison);
    for (Diagnostic finding : outcome.findings) {
        const bool is_own = rows.contains(finding.place);
        if (!is_own && !finding.fails() && !finding.is_finding()) continue;
        Overview::Row& row = rows[is_own ? std::exchange(finding.place, "") : outcome.candidate.source];
        const bool comes_first = finding.fails() && !row.fails; // then the culprit, and then any others
        row.reasons.insert(comes_first ? row.reasons.begin() : row.reasons.end(), finding.text());
        row.fails |= finding.fails();
        if (row.fails && row.status > RowStatus::missing) row.status = RowStatus::failed;
    }
    return rows;
}

/// Whether the two say nothing of another device or other settings.
bool are_measured_alike(const Result& first, const Result& second, const std::string& name) {
    const Benchmark* one = first.find(name);
    const Benchmark* other = second.find(name);
    return one && other && one->settings == other->settings && std::ranges::all_of(device_keys, [&](const char* key) {
               return first.context_value(key) == second.context_value(key);
           });
}

} // namespace

std::string_view Overview::Row::status_name() const {
    constexpr std::array names{"slower", "failed",     "inconclusive", "missing",
                               "faster", "not slower", "unchanged",    "measured"};
    return names.at(static_cast<size_t>(status));
}

Overview::Overview(std::vector<Outcome> outcomes) : outcomes_(std::move(outcomes)) {
    std::map<std::string, std::vector<std::pair<const Result*, Row>>> by_name;
    for (const Outcome& outcome : outcomes_)
        for (auto& [name, row] : rows_of(outcome)) by_name[name].emplace_back(&outcome.candidate, std::move(row));
    for (auto& [name, group] : by_name)
        for (size_t i = 0; i < group.size(); ++i) {
            const Result& result = *group[i].first;
            rows_.push_back(std::move(group[i].second));
            rows_.back().name = group.size() > 1 ? format_text("{}: {}", result.source, name) : name;
            for (size_t earlier = 0; earlier < i; ++earlier)
                if (are_measured_alike(*group[earlier].first, result, name)) {
                    repeats_.push_back(format_text("the benchmark '{}' is in both {} and {}", name,
                                                   group[earlier].first->source, result.source));
                    break;
                }
        }
    std::ranges::stable_sort(rows_, {}, [](const Row& row) { return std::pair(!row.fails, row.status); });
}

bool Overview::passed() const {
    return std::ranges::none_of(rows_, &Row::fails);
}

std::string Overview::tally() const {
    std::map<Status, size_t> counts;
    for (const Row& row : rows_) ++counts[row.status];
    std::vector<std::string> parts;
    parts.reserve(counts.size());
    for (const auto& [status, count] : counts)
        parts.push_back(format_text("{} {}", count, Row{.status = status}.status_name()));
    return join(parts, ", ");
}

std::vector<std::string> Overview::markdown_tables() const {
    std::vector<std::string> texts;
    texts.reserve(outcomes_.size());
    for (const Outcome& outcome : outcomes_) {
        const Summary summary = summarise(outcome);
        std::string text =
            format_text("\n<details><summary>The figures of {}</summary>\n\n", escape_markup(summary.subject));
        for (const TextTable& table : summary.tables) text += markdown_table(table) + '\n';
        texts.push_back(text + escape_markdown(summary.context) + "\n\n</details>\n");
    }
    return texts;
}

std::string Overview::html() const {
    std::string html = html_style();
    if (outcomes_.size() > 1) {
        TextTable table{"All benchmarks: " + tally(), {"benchmark", "verdict", "why"}, 3};
        for (const Row& row : rows_)
            table.rows.push_back({row.name, std::string(row.status_name()), join(row.reasons, "; ")});
        html += format_text("<article>\n{}</article>\n", html_table(table));
    }
    for (const Outcome& outcome : outcomes_) html += html_article(outcome);
    return html;
}

} // namespace frameproof::bench
