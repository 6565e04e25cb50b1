#include "bench/judge/samples.h"

#include "bench/judge/statistics.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

namespace frameproof::bench {
namespace {

bool has_valid_timestamps(const FrameStats& stats) {
    // A pass with nothing to do can fall within one tick; a whole frame cannot.
    const auto is_valid = [](const GpuSpan& span) { return span.begin != 0 && span.end >= span.begin; };
    return stats.gpu_ticks_per_second != 0 && is_valid(stats.frame) && stats.frame.end != stats.frame.begin &&
           std::ranges::all_of(stats.passes, is_valid);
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

/// In the order of the frame. A pass counts in the frames in which it was timed.
void add_pass_medians(Run& run) {
    struct PassTimes {
        const FrameSample* latest = nullptr;
        std::vector<double> times;
    };
    std::map<std::string_view, PassTimes> passes;
    std::vector<std::string_view> order;
    for (const FrameSample& frame : run.frames)
        for (const PassSample& sample : frame.passes) {
            PassTimes& pass = passes[sample.name];
            if (!pass.latest) order.push_back(sample.name);
            if (std::exchange(pass.latest, &frame) != &frame) pass.times.push_back(0);
            pass.times.back() += sample.span.length;
        }
    for (const std::string_view name : order)
        run.measures.set(std::string(pass_prefix).append(name), median(passes[name].times));
}

void add_tail(Run& run, std::span<double> times) {
    for (const auto& [name, fraction, fewest_frames] : percentiles) {
        if (times.size() < fewest_frames) continue;
        // The number of frames beyond a percentile is binomial, so its rank is uncertain by this much.
        const double deviation = std::sqrt(fraction * (1 - fraction) / static_cast<double>(times.size()));
        const double low = quantile_in_place(times, fraction - deviation);
        run.measures.set(std::string(name) + "_ms", quantile_in_place(times, fraction));
        run.measures.set(std::string(name) + "_error",
                         low > 0 ? std::log(quantile_in_place(times, fraction + deviation) / low) / 2 : 0);
    }
    run.measures.set("max_ms", std::ranges::max(times));
}

} // namespace

std::vector<FrameSample> to_samples(std::span<const TimedFrame> frames) {
    std::vector<FrameSample> samples;
    uint64_t origin = 0;
    double shift = std::numeric_limits<double>::lowest();
    for (const TimedFrame& frame : frames) {
        FrameSample& sample = samples.emplace_back(cpu_sample(frame));
        const FrameStats& stats = frame.stats;
        if (!has_valid_timestamps(stats)) continue;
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
    const auto values = counter_values(counters);
    Measures measures;
    for (size_t index = 0; index < values.size(); ++index)
        measures.set(counter_names.at(index), static_cast<double>(values.at(index)));
    return measures;
}

Measures pass_counter_measures(const FrameStats& stats) {
    Measures measures;
    for (size_t pass = 0; pass < stats.pass_counters.size(); ++pass) {
        const FrameCounters& counters = stats.pass_counters[pass];
        if (counters.draws == 0 && counters.dispatches == 0) continue;
        const Measures all = counter_measures(counters);
        for (const auto& [name, value] : all.entries())
            if (name != "gpu_memory_bytes") measures.set(name + '/' + stats.passes.at(pass).name, value);
    }
    return measures;
}

Run summarise_frames(std::vector<FrameSample> frames) {
    Run run{.frames = std::move(frames)};
    run.frame_count = run.frames.size();
    // In one pass, since the frames of a long capture do not fit in the processor's cache.
    constexpr std::array<std::string_view, 5> measures{"frame_ms", "cpu_ms", "wait_ms", "png_ms", "gpu_ms"};
    std::array<std::vector<double>, measures.size()> times;
    for (std::vector<double>& each : times) each.reserve(run.frame_count);
    for (const FrameSample& frame : run.frames)
        for (size_t index = 0; index < measures.size(); ++index)
            if (const auto time = frame.time(measures[index])) times[index].push_back(*time);
    for (size_t index = 0; index < measures.size(); ++index)
        if (!times[index].empty()) run.measures.set(measures[index], quantile_in_place(times[index], 0.5));
    add_pass_medians(run);
    if (!run.frames.empty()) add_tail(run, times.front());
    return run;
}

Run summarise_run(std::vector<FrameSample> frames, const Measures& more) {
    Run run = summarise_frames(std::move(frames));
    const auto flagged = std::ranges::count_if(run.frames, [](const FrameSample& frame) { return !frame.gpu; });
    run.measures.set("flagged_frames", static_cast<double>(flagged));
    for (const auto& [name, value] : more.entries()) run.measures.set(name, value);
    return run;
}

std::vector<double> frame_times(const Run& run, std::string_view measure) {
    std::vector<double> times;
    times.reserve(run.frames.size());
    for (const FrameSample& frame : run.frames)
        if (const auto time = frame.time(measure)) times.push_back(*time);
    return times;
}

std::vector<double> frame_times(const Benchmark& benchmark, std::string_view measure) {
    std::vector<double> times;
    for (const Run& run : benchmark.runs) {
        const std::vector<double> more = frame_times(run, measure);
        times.insert(times.end(), more.begin(), more.end());
    }
    return times;
}

void summarise_benchmark(Benchmark& benchmark) {
    std::vector<double> times = frame_times(benchmark);
    if (times.empty()) return;
    Measures& overall = benchmark.overall;
    overall.set("fps", 1000 / mean(times));
    overall.set("low_1_percent_fps", 1000 / mean_of_largest(times, 0.01));
    for (const Percentile& percentile : percentiles)
        overall.set(std::string(percentile.name) + "_ms", quantile_in_place(times, percentile.fraction));
    overall.set("max_ms", std::ranges::max(times));
    overall.set("frames", static_cast<double>(times.size()));
    for (const char* count : {"flagged_frames", "dropped_frames", "generated_frames"})
        if (const std::vector<double> each = benchmark.series(count); !each.empty())
            overall.set(count, std::accumulate(each.begin(), each.end(), 0.0));
    if (benchmark.runs.size() > 1) overall.set("spread", relative_deviation(benchmark.series("frame_ms")));
}

} // namespace frameproof::bench
