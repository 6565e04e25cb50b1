#include "bench/judge/result.h"

#include "bench/judge/statistics.h"
#include "renderer/core/text.h"

#include <algorithm>

namespace frameproof::bench {

std::optional<double> FrameSample::time(std::string_view measure) const {
    if (measure.starts_with(pass_prefix)) {
        const auto pass = std::ranges::find(passes, measure.substr(pass_prefix.size()), &PassSample::name);
        return pass != passes.end() ? std::optional(pass->span.length) : std::nullopt;
    }
    if (measure == "frame_ms") return frame_ms;
    if (measure == "gpu_ms") return gpu ? std::optional(gpu->length) : std::nullopt;
    const double length = measure == "cpu_ms"    ? record.length + submit.length
                          : measure == "wait_ms" ? wait.length
                                                 : png.length;
    return length > 0 ? std::optional(length) : std::nullopt;
}

void Measures::set(std::string_view name, double value) {
    const auto found = std::ranges::find(entries_, name, &Entry::first);
    if (found != entries_.end())
        found->second = value;
    else
        entries_.emplace_back(name, value);
}

std::optional<double> Measures::find(std::string_view name) const {
    const auto found = std::ranges::find(entries_, name, &Entry::first);
    return found != entries_.end() ? std::optional(found->second) : std::nullopt;
}

std::vector<double> Benchmark::series(std::string_view measure) const {
    std::vector<double> values;
    for (const Run& run : runs)
        if (const auto found = run.measures.find(measure)) values.push_back(*found);
    return values;
}

std::optional<double> Benchmark::value(std::string_view measure) const {
    if (const auto found = overall.find(measure)) return found;
    if (runs.empty()) return aggregates.mean.find(measure);
    const std::vector<double> values = series(measure);
    return values.empty() ? std::nullopt : std::optional(median(values));
}

std::vector<std::string> Benchmark::run_measures() const {
    std::vector<std::string> names;
    for (const Run& run : runs)
        for (const Measures::Entry& entry : run.measures.entries())
            if (std::ranges::find(names, entry.first) == names.end()) names.push_back(entry.first);
    return names;
}

std::vector<std::string> Benchmark::pass_names() const {
    std::vector<std::string> names;
    for (const std::string& measure : run_measures())
        if (measure.starts_with(pass_prefix)) names.push_back(measure.substr(pass_prefix.size()));
    return names;
}

bool is_same_program(std::string_view first, std::string_view second) {
    const std::string one = to_lower(first);
    const std::string other = to_lower(second);
    return one == other || one == other + ".exe" || other == one + ".exe";
}

std::string path_text(const Path& path) {
    return to_utf8(path.is_absolute() ? relative_path(path) : path);
}

const Benchmark* Result::find(std::string_view name) const {
    const auto found = std::ranges::find(benchmarks, name, &Benchmark::name);
    return found != benchmarks.end() ? &*found : nullptr;
}

bool Result::holds(Origin origin) const {
    return std::ranges::find(benchmarks, origin, &Benchmark::origin) != benchmarks.end();
}

std::string Result::context_value(const std::string& key) const {
    const auto found = context.find(key);
    return found != context.end() ? found->second : "";
}

} // namespace frameproof::bench
