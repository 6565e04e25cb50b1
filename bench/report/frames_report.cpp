#include "bench/report/report.h"

#include "bench/report/plots.h"
#include "renderer/core/format.h"
#include "renderer/core/json.h"
#include "renderer/core/text.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace frameproof::bench {
namespace {

std::vector<SidedBenchmark> benchmarks_with_frames(const Outcome& outcome) {
    std::vector<SidedBenchmark> found;
    const auto add = [&](std::string_view side, const Result& result) {
        for (const Benchmark& benchmark : result.benchmarks)
            if (!benchmark.runs.empty() && !benchmark.runs.front().times.empty()) found.push_back({side, &benchmark});
    };
    if (outcome.baseline) add("baseline", *outcome.baseline);
    add("candidate", outcome.candidate);
    return found;
}

/// Another program gives only lengths, so each span starts with its frame, and the passes follow one another.
std::vector<FrameSample> timeline_of(const Run& run) {
    if (!run.timeline.empty() || run.times.empty()) return run.timeline;
    std::vector<FrameSample> frames;
    for (double start = 0; frames.size() < run.frame_count; start += frames.back().frame_ms) {
        FrameSample& frame = frames.emplace_back(FrameSample{.record = {start}});
        double pass_start = start;
        for (const auto& [measure, values] : run.times) {
            const double length = values[frames.size() - 1];
            if (std::isnan(length)) continue;
            if (measure == "frame_ms") frame.frame_ms = length;
            if (measure == "cpu_ms") frame.record.length = length;
            if (measure == "gpu_ms") frame.gpu = Span{start, length};
            if (!measure.starts_with(pass_prefix)) continue;
            frame.passes.push_back({measure.substr(pass_prefix.size()), {pass_start, length}});
            pass_start += length;
        }
    }
    return frames;
}

/// Quoted as RFC 4180 says, and with an apostrophe before what a spreadsheet would take for a formula.
std::string csv_text(const std::string& text) {
    const bool is_formula = text.find_first_of("=+-@\t\r") == 0;
    if (!is_formula && text.find_first_of(",;\"\r\n") == std::string::npos) return text;
    return format_text("\"{}{}\"", is_formula ? "'" : "", replace_all(text, "\"", "\"\""));
}

/// A time that was not measured is an empty cell, and never a zero.
std::string csv_times(const FrameSample& frame, const std::vector<std::string>& passes, Origin origin) {
    const bool is_foreign = origin == Origin::command || origin == Origin::capture;
    const auto cell = [](std::optional<double> time) { return time ? format_text(",{:.6f}", *time) : ","; };
    std::string cells = cell(frame.frame_ms);
    for (const double time : {frame.record.length, frame.submit.length, frame.wait.length})
        cells += is_foreign && time == 0 ? "," : cell(time);
    cells += cell(frame.time("png_ms")) + cell(frame.time("gpu_ms")) + (frame.gpu || is_foreign ? ",0" : ",1");
    for (const std::string& pass : passes) cells += cell(frame.time(std::string(pass_prefix) + pass));
    return cells;
}

std::string csv_counters(const Run& run, size_t frame, const std::set<std::string>& counters) {
    std::string cells;
    for (const std::string& counter : counters) {
        const auto column = std::ranges::find(run.times, counter, &FrameTimes::measure);
        const double value = column == run.times.end() ? not_measured : column->values.at(frame);
        cells += std::isnan(value) ? "," : format_text(",{}", value);
    }
    return cells;
}

/// Each benchmark and side is a process with two threads, on which its runs follow one another.
class TraceWriter {
public:
    void add_benchmark(const SidedBenchmark& each) {
        ++process_;
        add_name("process_name", cpu_thread, format_text("{} ({})", each.benchmark->name, each.side));
        add_name("thread_name", cpu_thread, "CPU");
        add_name("thread_name", gpu_thread, "GPU");
        double end = 0;
        int number = 0;
        for (const Run& run : each.benchmark->runs) {
            const std::vector<FrameSample> frames = timeline_of(run);
            if (frames.empty()) continue;
            const FrameSample& last = frames.back();
            const double first_start = frames.front().record.start;
            const double last_end =
                last.wait == Span{} ? last.record.start + last.frame_ms : last.png.start + last.png.length;
            const double length = last_end - first_start;
            shift_ms_ = end - first_start;
            add_span(format_text("run {}", number++), cpu_thread, {first_start, length + margin_ms});
            for (const FrameSample& frame : frames) add_frame(frame);
            end += length + gap_ms;
        }
    }

    [[nodiscard]] std::string text() const {
        return format_text("{{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n{}\n]}}\n", join(events_, ",\n"));
    }

private:
    static constexpr int cpu_thread = 1;
    static constexpr int gpu_thread = 2;
    static constexpr double margin_ms = 0.001;
    static constexpr double gap_ms = 10;

    void add_frame(const FrameSample& frame) {
        if (frame.wait == Span{}) { // of another program, which gives only lengths
            add_span("frame", cpu_thread, {frame.record.start, frame.frame_ms});
        } else {
            add_span("record", cpu_thread, frame.record);
            add_span("submit", cpu_thread, frame.submit);
            add_span("wait", cpu_thread, frame.wait);
        }
        if (frame.png.length > 0) add_span("encode PNG", cpu_thread, frame.png);
        if (frame.gpu) add_span("frame", gpu_thread, *frame.gpu);
        for (const PassSample& pass : frame.passes) add_span(pass.name, gpu_thread, pass.span);
    }

    void add_span(const std::string& name, int thread, const Span& span) {
        // Both ends are rounded alike, so that spans which touch do not come to overlap.
        const auto nanoseconds = [&](double time) { return std::round((time + shift_ms_) * 1e6); };
        const double start = nanoseconds(span.start);
        const double length = nanoseconds(span.start + span.length) - start;
        add_event(name, "X", thread, {{"ts", start / 1000}, {"dur", length / 1000}});
    }

    void add_name(const std::string& kind, int thread, const std::string& name) {
        add_event(kind, "M", thread, {{"args", Json::Object{{"name", name}}}});
    }

    void add_event(const std::string& name, const char* phase, int thread, Json::Object event) {
        event.insert(event.begin(),
                     {{"name", name}, {"ph", phase}, {"pid", 10 * process_}, {"tid", 10 * process_ + thread}});
        events_.emplace_back(trim(to_json_text(std::move(event), false)));
    }

    int process_ = 0;
    double shift_ms_ = 0;
    std::vector<std::string> events_;
};

} // namespace

std::string csv_report(const Outcome& outcome) {
    const std::vector<SidedBenchmark> benchmarks = benchmarks_with_frames(outcome);
    std::vector<std::string> passes;
    for (const SidedBenchmark& each : benchmarks)
        for (const std::string& pass : each.benchmark->pass_names())
            if (std::ranges::find(passes, pass) == passes.end()) passes.push_back(pass);
    std::set<std::string> counters;
    for (const SidedBenchmark& each : benchmarks)
        for (const std::string& measure : each.benchmark->run_measures())
            if (measure.starts_with(counter_prefix)) counters.insert(measure);

    std::string csv = "benchmark,side,run,frame,frame_ms,record_ms,submit_ms,wait_ms,png_ms,gpu_ms,flagged";
    for (const std::string& pass : passes) csv += ',' + csv_text(std::string(pass_prefix) + pass);
    for (const std::string& counter : counters) csv += ',' + csv_text(counter);
    csv += '\n';
    for (const auto& [side, benchmark] : benchmarks)
        for (size_t run = 0; run < benchmark->runs.size(); ++run) {
            const std::vector<FrameSample> frames = timeline_of(benchmark->runs[run]);
            for (size_t frame = 0; frame < frames.size(); ++frame)
                csv += format_text("{},{},{},{}{}{}\n", csv_text(benchmark->name), side, run, frame,
                                   csv_times(frames[frame], passes, benchmark->origin),
                                   csv_counters(benchmark->runs[run], frame, counters));
        }
    return csv;
}

std::string trace_report(const Outcome& outcome) {
    TraceWriter writer;
    for (const SidedBenchmark& each : benchmarks_with_frames(outcome)) writer.add_benchmark(each);
    return writer.text();
}

} // namespace frameproof::bench
