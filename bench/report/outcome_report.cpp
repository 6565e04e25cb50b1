#include "bench/report/report.h"

#include "bench/report/layout.h"
#include "bench/report/plots.h"
#include "bench/report/tables.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"

namespace frameproof::bench {
namespace {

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
    const std::string metric =
        change && change->deciding_metric().time.candidate ? change->deciding_metric().time.name : "frame";
    const std::string of_a_frame = metric == "gpu" || metric == "cpu" ? metric : "frame";
    const std::string plots = run_plot(sides, metric) + pass_plot(pass_times(benchmark, change)) +
                              frame_plot(sides, of_a_frame) + distribution_plot(sides, of_a_frame);
    if (plots.empty()) return "";

    std::vector<std::string> facts;
    if (!benchmark.input.empty()) facts.push_back(benchmark.input);
    for (const auto& [name, value] : benchmark.settings) facts.push_back(format_text("{} {}", name, value));
    const char* legend = R"( <span class="key baseline">baseline</span> <span class="key candidate">candidate</span>)";
    return html_section(escape_markup(benchmark.name) + (sides.size() > 1 ? legend : ""), join(facts, "; "), plots);
}

std::string_view outcome_tone(const Outcome& outcome) {
    if (!outcome.failures().empty()) return "bad";
    return outcome.comparison && outcome.comparison->verdict() == Verdict::inconclusive ? "unsure" : "good";
}

} // namespace

std::string terminal_report(const Outcome& outcome) {
    return terminal_text(summarise(outcome));
}

std::string markdown_report(const Outcome& outcome) {
    return markdown_text(summarise(outcome));
}

std::string html_report(const Outcome& outcome) {
    Summary summary = summarise(outcome);
    const Result& result = outcome.candidate;
    // A page has room for what the summary of a comparison leaves out.
    if (outcome.comparison && result.times_frames)
        summary.tables.insert(summary.tables.end(), {counter_table(result), setup_table(result)});
    std::string sections;
    for (const Benchmark& benchmark : result.benchmarks) sections += benchmark_section(outcome, benchmark);
    return html_page(summary, outcome_tone(outcome), sections);
}

} // namespace frameproof::bench
