#include "bench/judge/samples.h"

#include "bench/judge/statistics.h"

#include <algorithm>
#include <functional>
#include <limits>
#include <numeric>

namespace frameproof::bench {
namespace {

bool has_sound_timestamps(const FrameStats& stats) {
    // A pass with nothing to do can fall within one tick; a whole frame cannot.
    const auto is_sound = [](const GpuSpan& span) { return span.begin != 0 && span.end >= span.begin; };
    return stats.gpu_ticks_per_second != 0 && is_sound(stats.frame) && stats.frame.end != stats.frame.begin &&
           std::ranges::all_of(stats.passes, is_sound);
}

/// Ticks are subtracted as integers: a double cannot hold a large count to the tick.
Span gpu_span(const GpuSpan& span, uint64_t origin, uint64_t ticks_per_second) {
    const double tick_ms = 1000 / static_cast<double>(ticks_per_second);
    return {static_cast<double>(static_cast<int64_t>(span.begin - origin)) * tick_ms,
            static_cast<double>(span.end - span.begin) * tick_ms};
}

FrameSample cpu_sample(const TimedFrame& frame) {
    const auto span = [](double start, double length) { return Span{1000 * start, 1000 * length}; };
    const FrameStats& stats = frame.stats;
    return {.frame_ms = 1000 * frame.frame_seconds,
            .record = span(frame.record_start, stats.record_seconds),
            .submit = span(frame.record_start + stats.record_seconds, stats.submit_seconds),
            .wait = span(frame.wait_start, stats.wait_seconds),
            .png = span(frame.wait_start + stats.wait_seconds, frame.png_seconds)};
}

} // namespace

std::vector<FrameSample> to_samples(std::span<const TimedFrame> frames) {
    std::vector<FrameSample> samples;
    uint64_t origin = 0;
    double shift = std::numeric_limits<double>::lowest();
    for (const TimedFrame& frame : frames) {
        FrameSample& sample = samples.emplace_back(cpu_sample(frame));
        const FrameStats& stats = frame.stats;
        if (!has_sound_timestamps(stats)) continue;
        if (origin == 0) origin = stats.frame.begin;
        const Span whole = gpu_span(stats.frame, origin, stats.gpu_ticks_per_second);
        shift = std::max(shift, sample.submit.start - whole.start);
        sample.gpu = whole;
        for (const GpuSpan& pass : stats.passes)
            sample.passes.push_back({pass.name, gpu_span(pass, origin, stats.gpu_ticks_per_second)});
    }
    for (FrameSample& sample : samples) {
        if (sample.gpu) sample.gpu->start += shift;
        for (PassSample& pass : sample.passes) pass.span.start += shift;
    }
    return samples;
}

Measures counter_measures(const FrameCounters& counters) {
    const std::array<uint64_t, counter_names.size()> values{counters.draws,
                                                            counters.dispatches,
                                                            counters.primitives,
                                                            counters.vertex_invocations,
                                                            counters.pixel_invocations,
                                                            counters.compute_invocations,
                                                            counters.gpu_memory_bytes};
    Measures measures;
    for (size_t index = 0; index < values.size(); ++index)
        measures.set(counter_names.at(index), static_cast<double>(values.at(index)));
    return measures;
}

Run summarise_run(std::vector<FrameSample> frames, const Measures& more) {
    Run run{.frames = std::move(frames)};
    run.frame_count = run.frames.size();
    using Reading = std::optional<double>;
    const auto add_median = [&](const std::string& name, const std::function<Reading(const FrameSample&)>& read) {
        std::vector<double> values;
        for (const FrameSample& frame : run.frames)
            if (const Reading value = read(frame)) values.push_back(*value);
        if (!values.empty()) run.measures.set(name, median(values));
    };
    add_median("frame_ms", [](const auto& frame) { return frame.frame_ms; });
    add_median("cpu_ms", [](const auto& frame) { return frame.record.length + frame.submit.length; });
    add_median("wait_ms", [](const auto& frame) { return frame.wait.length; });
    add_median("png_ms", [](const auto& frame) { return frame.png.length > 0 ? frame.png.length : Reading(); });
    add_median("gpu_ms", [](const auto& frame) { return frame.gpu ? frame.gpu->length : Reading(); });
    for (const FrameSample& owner : run.frames)
        for (const PassSample& pass : owner.passes)
            if (const std::string name = std::string(pass_prefix) + pass.name; !run.measures.find(name))
                add_median(name, [&](const auto& frame) { return frame.gpu ? frame.pass_ms(pass.name) : Reading(); });

    const auto flagged = std::ranges::count_if(run.frames, [](const FrameSample& frame) { return !frame.gpu; });
    run.measures.set("flagged_frames", static_cast<double>(flagged));
    for (const auto& [name, value] : more.entries()) run.measures.set(name, value);
    return run;
}

std::vector<double> frame_times(const Benchmark& benchmark) {
    std::vector<double> times;
    for (const Run& run : benchmark.runs)
        for (const FrameSample& frame : run.frames) times.push_back(frame.frame_ms);
    return times;
}

void summarise_benchmark(Benchmark& benchmark) {
    const std::vector<double> times = frame_times(benchmark);
    if (times.empty()) return;
    const std::vector<double> flagged = benchmark.series("flagged_frames");
    benchmark.overall = {{"fps", 1000 / mean(times)},
                         {"low_1_percent_fps", 1000 / mean_of_largest(times, 0.01)},
                         {"p95_ms", quantile(times, 0.95)},
                         {"p99_ms", quantile(times, 0.99)},
                         {"frames", static_cast<double>(times.size())},
                         {"flagged_frames", std::accumulate(flagged.begin(), flagged.end(), 0.0)}};
    if (benchmark.runs.size() > 1) benchmark.overall.set("spread", relative_deviation(benchmark.series("frame_ms")));
}

} // namespace frameproof::bench
