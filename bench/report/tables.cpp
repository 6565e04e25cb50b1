#include "bench/report/tables.h"

#include "bench/judge/numbers.h"
#include "renderer/core/format.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace frameproof::bench {
namespace {

struct Column {
    std::string_view heading;
    const char* measure; // null for the number of runs
};

std::vector<Column> frame_columns() {
    return {{"median", "frame_ms"}, {"p95", "p95_ms"}, {"p99", "p99_ms"},
            {"max", "max_ms"},      {"FPS", "fps"},    {"1% low", "low_1_percent_fps"},
            {"spread", "spread"},   {"runs", nullptr}, {"frames", "frames"}};
}

std::string cell_text(const Benchmark& benchmark, std::string_view measure) {
    const auto value = benchmark.value(measure);
    if (!value) return "-";
    if (measure == "spread") return format_text("{:.1f}%", 100 * *value);
    if (measure == "gpu_memory_bytes") return format_text("{:.1f} MiB", *value / (1 << 20));
    return measure_text(measure, value);
}

/// With enough digits that it never reads 100%.
std::string confidence_text(double confidence) {
    const int decimals = std::max(0, static_cast<int>(std::ceil(-std::log10(100 * (1 - confidence)) - 1e-6)));
    return format_text("{:.{}f}%", 100 * confidence, decimals);
}

/// Adds nothing for a benchmark that lacks the first column. `suffix` follows the name of each measure.
void add_row(TextTable& table, TextTable::Row row, const Benchmark& benchmark, std::span<const Column> columns,
             const std::string& suffix = "") {
    if (!benchmark.value(columns.front().measure + suffix)) return;
    for (const Column& column : columns)
        row.push_back(column.measure ? cell_text(benchmark, column.measure + suffix)
                                     : std::to_string(benchmark.run_count()));
    table.rows.push_back(std::move(row));
}

TextTable measure_table(std::string title, const Result& result, const std::vector<Column>& columns) {
    TextTable table{std::move(title), {"benchmark"}};
    for (const Column& column : columns) table.headings.emplace_back(column.heading);
    for (const Benchmark& benchmark : result.benchmarks) add_row(table, {benchmark.name}, benchmark, columns);
    return table;
}

} // namespace

TextTable frame_table(const Result& result) {
    return measure_table("Frame time", result, frame_columns());
}

TextTable tail_table(const Result& baseline, const Result& candidate) {
    std::vector<Column> columns = frame_columns();
    std::erase_if(columns, [](const Column& column) { return column.heading == "median" || column.heading == "runs"; });
    TextTable table{"All frames together, disturbed runs included", {"benchmark", "side"}, 2};
    for (const Column& column : columns) table.headings.emplace_back(column.heading);
    for (const Benchmark& benchmark : candidate.benchmarks) {
        if (const Benchmark* other = counterpart(baseline, candidate, benchmark))
            add_row(table, {benchmark.name, "baseline"}, *other, columns);
        add_row(table, {benchmark.name, "candidate"}, benchmark, columns);
    }
    return table;
}

TextTable breakdown_table(const Result& result) {
    TextTable table{"Within a frame", {"benchmark", "part", "median", "of the frame"}, 2};
    for (const Benchmark& benchmark : result.benchmarks) {
        std::string name = benchmark.name;
        const double frame = benchmark.value("frame_ms").value_or(0);
        const auto add = [&](const std::string& part, const std::string& measure) {
            if (const auto time = benchmark.value(measure))
                table.rows.push_back({std::exchange(name, ""), part, time_text(time),
                                      frame > 0 ? format_text("{:.0f}%", 100 * *time / frame) : "-"});
        };
        add("CPU: record and submit", "cpu_ms");
        add("CPU: wait for the fence", "wait_ms");
        add("CPU: encode the PNG", "png_ms");
        add("GPU: whole frame", "gpu_ms");
        for (const std::string& pass : benchmark.pass_names())
            add("GPU: pass " + pass, std::string(pass_prefix) + pass);
    }
    return table;
}

TextTable counter_table(const Result& result) {
    constexpr std::array<Column, 7> columns{{{"draws", "draws"},
                                             {"dispatches", "dispatches"},
                                             {"primitives", "primitives"},
                                             {"VS calls", "vertex_invocations"},
                                             {"PS calls", "pixel_invocations"},
                                             {"CS calls", "compute_invocations"},
                                             {"GPU memory", "gpu_memory_bytes"}}};
    TextTable table{"Counters of the first frame", {"benchmark", "part"}, 2};
    for (const Column& column : columns) table.headings.emplace_back(column.heading);
    for (const Benchmark& benchmark : result.benchmarks) {
        add_row(table, {benchmark.name, "whole frame"}, benchmark, columns);
        for (const std::string& pass : benchmark.pass_names())
            add_row(table, {"", "pass " + pass}, benchmark, columns, '/' + pass);
    }
    return table;
}

TextTable own_counter_table(const Result& result) {
    TextTable table{"The program's own counters", {"benchmark", "counter", "most in a frame"}, 2};
    for (const Benchmark& benchmark : result.benchmarks) {
        std::string name = benchmark.name;
        for (const std::string& measure : benchmark.run_measures())
            if (measure.starts_with(counter_prefix))
                table.rows.push_back(
                    {std::exchange(name, ""), measure.substr(counter_prefix.size()), cell_text(benchmark, measure)});
    }
    return table;
}

TextTable setup_table(const Result& result) {
    return measure_table("Before the timed frames", result,
                         {{"load", "load_ms"},
                          {"device", "device_ms"},
                          {"upload", "upload_ms"},
                          {"pipelines", "pipelines_ms"},
                          {"warm-up", "warm_up_ms"}});
}

TextTable budget_table(std::span<const BudgetCheck> checks) {
    TextTable table{"Budgets", {"benchmark", "measure", "status", "value", "limit"}, 3};
    for (const BudgetCheck& check : checks) {
        const char* status = check.passed() ? "met" : check.value && check.limit ? "EXCEEDED" : "NOT MEASURED";
        table.rows.push_back({check.benchmark, check.measure, status, measure_text(check.measure, check.value),
                              measure_text(check.measure, check.limit)});
    }
    return table;
}

TextTable comparison_table(const Comparison& comparison, bool times_frames) {
    TextTable table{
        format_text("Against the {} baseline", comparison.interleaved ? "interleaved" : "stored"),
        {"benchmark", "time", "verdict", "baseline", "candidate", "change", "interval", "confidence", "runs"},
        3};
    for (const BenchmarkChange& change : comparison.changes) {
        std::string name = change.name;
        std::string runs = format_text("{}+{}", change.baseline_runs, change.candidate_runs);
        for (const MetricChange& metric : change.metrics) {
            const auto& interval = metric.interval;
            const bool is_timed = metric.time.baseline && metric.time.candidate;
            table.rows.push_back({std::exchange(name, ""),
                                  metric.time.name == "frame" && !times_frames ? "real" : metric.time.name,
                                  std::string(verdict_name(metric.verdict)), time_text(metric.time.baseline),
                                  time_text(metric.time.candidate),
                                  interval   ? change_text(interval->ratio)
                                  : is_timed ? value_change_text(metric.time)
                                             : "-",
                                  interval ? change_text(interval->low) + " to " + change_text(interval->high) : "-",
                                  interval ? confidence_text(metric.confidence) : "-", std::exchange(runs, "")});
        }
    }
    return table;
}

std::string value_change_text(const ValueChange& change) {
    if (!change.baseline) return "new";
    if (!change.candidate) return "gone";
    return *change.baseline > 0 ? change_text(*change.candidate / *change.baseline) : "-";
}

TextTable cause_table(const Comparison& comparison) {
    TextTable table{"Passes and counters", {"benchmark", "part", "baseline", "candidate", "change"}, 2};
    for (const BenchmarkChange& change : comparison.changes) {
        std::string name = change.name;
        if (change.verdict == Verdict::regression || change.verdict == Verdict::improvement)
            for (const ValueChange& pass : change.passes)
                table.rows.push_back({std::exchange(name, ""), "pass " + pass.name, time_text(pass.baseline),
                                      time_text(pass.candidate), value_change_text(pass)});
        for (const ValueChange& counter : change.counters)
            table.rows.push_back({std::exchange(name, ""), counter.name, count_text(counter.baseline),
                                  count_text(counter.candidate), value_change_text(counter)});
    }
    return table;
}

} // namespace frameproof::bench
