#include "bench/judge/samples.h"

#include "bench/judge/statistics.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <set>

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

void append_measured(std::vector<double>& times, const Run& run, std::string_view measure) {
    for (const FrameTimes& each : run.times)
        if (each.measure == measure)
            std::ranges::copy_if(each.values, std::back_inserter(times), [](double time) { return !std::isnan(time); });
}

/// Passes of one name are added up.
void add_times(std::vector<FrameTimes>& all, FrameTimes more) {
    const auto known = std::ranges::find(all, more.measure, &FrameTimes::measure);
    if (known == all.end()) return all.push_back(std::move(more));
    std::ranges::transform(known->values, more.values, known->values.begin(), [](double first, double second) {
        return std::isnan(first) ? second : std::isnan(second) ? first : first + second;
    });
}

/// Moves so many of the shortest times to the front, and returns that number.
size_t partition_at(std::span<double> times, size_t rank) {
    std::nth_element(times.begin(), times.begin() + static_cast<std::ptrdiff_t>(rank), times.end());
    return rank;
}

/// Every percentile lies in the longest tenth, so only that is searched again.
size_t partition_off_tail(std::span<double> times) {
    return partition_at(times, (times.size() - 1) * 9 / 10);
}

void add_tail(Run& run, std::span<double> times) {
    run.measures.set("mean_ms", mean(times));
    const size_t body = partition_off_tail(times);
    for (const auto& [name, fraction, fewest_frames] : percentiles) {
        if (times.size() < fewest_frames) continue;
        // The number of frames beyond a percentile is binomial, so its rank is uncertain by this much.
        const double deviation = std::sqrt(fraction * (1 - fraction) / static_cast<double>(times.size()));
        const double low = quantile_in_place(times, fraction - deviation, body);
        run.measures.set(std::string(name) + "_ms", quantile_in_place(times, fraction, body));
        run.measures.set(std::string(name) + "_error",
                         low > 0 ? std::log(quantile_in_place(times, fraction + deviation, body) / low) / 2 : 0);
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

Run summarise_times(std::vector<FrameTimes> all_times) {
    Run run{.frame_count = all_times.front().values.size()};
    for (FrameTimes& times : all_times)
        if (std::ranges::any_of(times.values, [](double time) { return !std::isnan(time); }))
            add_times(run.times, std::move(times));
    std::vector<double> values;
    values.reserve(run.frame_count);
    for (const FrameTimes& times : run.times) {
        values.clear();
        append_measured(values, run, times.measure);
        // A budget is the most that a counter may be, so no frame may hide behind the median.
        run.measures.set(times.measure,
                         is_counter(times.measure) ? std::ranges::max(values) : quantile_in_place(values, 0.5));
    }
    if (!run.times.empty()) add_tail(run, values = run.times.front().values);
    return run;
}

Run summarise_run(std::vector<FrameSample> frames, const Measures& more) {
    std::vector<FrameTimes> all_times{{"frame_ms"}, {"cpu_ms"}, {"wait_ms"}, {"png_ms"}, {"gpu_ms"}};
    std::set<std::string_view> passes;
    for (const FrameSample& frame : frames)
        for (const PassSample& pass : frame.passes)
            if (passes.insert(pass.name).second) all_times.push_back({std::string(pass_prefix) + pass.name});
    for (FrameTimes& times : all_times)
        for (const FrameSample& frame : frames)
            times.values.push_back(frame.time(times.measure).value_or(not_measured));
    Run run = summarise_times(std::move(all_times));
    run.timeline = std::move(frames);
    const auto flagged = std::ranges::count_if(run.timeline, [](const FrameSample& frame) { return !frame.gpu; });
    run.measures.set("flagged_frames", static_cast<double>(flagged));
    for (const auto& [name, value] : more.entries()) run.measures.set(name, value);
    return run;
}

std::vector<double> frame_times(const Run& run, std::string_view measure) {
    std::vector<double> times;
    append_measured(times, run, measure);
    return times;
}

std::vector<double> frame_times(const Benchmark& benchmark, std::string_view measure) {
    std::vector<double> times;
    size_t count = 0;
    for (const Run& run : benchmark.runs) count += run.times.empty() ? 0 : run.frame_count;
    times.reserve(count);
    for (const Run& run : benchmark.runs) append_measured(times, run, measure);
    return times;
}

void summarise_benchmark(Benchmark& benchmark) {
    std::vector<double> times = frame_times(benchmark);
    if (times.empty()) return;
    Measures& overall = benchmark.overall;
    overall.set("fps", 1000 / mean(times));
    const size_t body = partition_off_tail(times);
    const std::span<double> tail = std::span(times).subspan(body);
    const size_t slowest = partition_at(tail, tail.size() - std::max<size_t>(times.size() / 100, 1));
    overall.set("low_1_percent_fps", 1000 / mean(tail.subspan(slowest)));
    for (const Percentile& percentile : percentiles)
        overall.set(std::string(percentile.name) + "_ms", quantile_in_place(times, percentile.fraction, body));
    overall.set("max_ms", std::ranges::max(times));
    overall.set("frames", static_cast<double>(times.size()));
    for (const char* count : {"flagged_frames", "dropped_frames", "generated_frames", "untimed_frames"})
        if (const std::vector<double> each = benchmark.series(count); !each.empty())
            overall.set(count, std::accumulate(each.begin(), each.end(), 0.0));
    for (const std::string& measure : benchmark.run_measures())
        if (measure.starts_with(counter_prefix)) overall.set(measure, std::ranges::max(benchmark.series(measure)));
    if (benchmark.runs.size() > 1) overall.set("spread", relative_deviation(benchmark.series("frame_ms")));
}

} // namespace frameproof::bench
