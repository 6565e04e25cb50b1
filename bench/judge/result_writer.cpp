#include "bench/judge/result_file.h"

#include "bench/judge/statistics.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"

namespace frameproof::bench {
namespace {

struct AggregateKind {
    const char* name;
    const char* unit;
    double (*of)(std::span<const double>);
};

constexpr AggregateKind aggregate_kinds[] = {{"mean", "time", mean},
                                             {"median", "time", median},
                                             {"stddev", "time", standard_deviation},
                                             {"cv", "percentage", relative_deviation}};

Json entry_heading(const Benchmark& benchmark, size_t family, const char* run_type) {
    return Json::Object{{"name", benchmark.name},
                        {"family_index", family},
                        {"per_family_instance_index", 0},
                        {"run_name", benchmark.name},
                        {"run_type", run_type},
                        {"repetitions", benchmark.runs.size()},
                        {"threads", 1}};
}

void add_times(Json& entry, size_t iterations, const Measures& measures) {
    entry.set("iterations", iterations);
    entry.set("real_time", measures.find("frame_ms").value_or(0));
    entry.set("cpu_time", measures.find("cpu_ms").value_or(0));
    entry.set("time_unit", "ms");
    for (const auto& [name, value] : measures.entries())
        if (name != "frame_ms" && name != "cpu_ms") entry.set(name, value);
}

void add_entries(Json::Array& entries, const Benchmark& benchmark, size_t family) {
    if (!benchmark.error.empty()) {
        Json& entry = entries.emplace_back(entry_heading(benchmark, family, "iteration"));
        entry.set("error_occurred", true);
        entry.set("error_message", benchmark.error);
        add_times(entry, 0, {});
    }
    for (const Run& run : benchmark.runs) {
        Json& entry = entries.emplace_back(entry_heading(benchmark, family, "iteration"));
        entry.set("repetition_index", &run - benchmark.runs.data());
        add_times(entry, run.frame_count, run.measures);
    }
    if (benchmark.runs.size() < 2) return;
    for (const AggregateKind& kind : aggregate_kinds) {
        Json& entry = entries.emplace_back(entry_heading(benchmark, family, "aggregate"));
        entry.set("name", format_text("{}_{}", benchmark.name, kind.name));
        entry.set("aggregate_name", kind.name);
        entry.set("aggregate_unit", kind.unit);
        Measures measures;
        for (const std::string& name : benchmark.run_measures()) measures.set(name, kind.of(benchmark.series(name)));
        add_times(entry, benchmark.runs.size(), measures);
    }
}

} // namespace

Json properties_json(const Properties& properties) {
    return Json::Object(properties.begin(), properties.end());
}

Json measures_json(const Measures& measures) {
    return Json::Object(measures.entries().begin(), measures.entries().end());
}

Json result_json(const Result& result) {
    Json context = properties_json(result.context);
    if (const auto cores = result.context.find("num_cpus"); cores != result.context.end())
        context.set("num_cpus", parse_number(cores->second).value_or(0));

    Json::Array entries;
    Json::Object details;
    for (const Benchmark& benchmark : result.benchmarks) {
        add_entries(entries, benchmark, details.size());
        details.emplace_back(benchmark.name, Json::Object{{"input", benchmark.input},
                                                          {"settings", properties_json(benchmark.settings)},
                                                          {"picture", benchmark.picture},
                                                          {"overall", measures_json(benchmark.overall)}});
        if (benchmark.origin == Origin::command) details.back().second.set("command", true);
    }
    return Json::Object{{"context", context},
                        {"frameproof", Json::Object{{"version", result_format_version}, {"benchmarks", details}}},
                        {"benchmarks", entries}};
}

} // namespace frameproof::bench
