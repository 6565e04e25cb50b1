#include "bench/judge/capture.h"

#include "bench/judge/csv.h"
#include "bench/judge/result_file.h"
#include "bench/judge/samples.h"
#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/limits.h"
#include "renderer/core/log.h"
#include "renderer/core/text.h"

#include <algorithm>
#include <set>

namespace frameproof::bench {
namespace {

using CsvColumn = CsvReader::Column;

constexpr std::array<std::string_view, 4> frame_columns{"frame_ms", "FrameTime", "MsBetweenPresents",
                                                        "MsBetweenAppStart"};

/// Each list has the name in plain CSV, then those in PresentMon 2.3.1 and later, 2.0 to 2.3.0, and 1.x.
struct CaptureColumns {
    explicit CaptureColumns(const CsvReader& csv)
        : frame_type(csv.find({"FrameType"})),
          // Where frames are generated, the time between presents is not the application's.
          frame(csv.find({"frame_ms", frame_type ? "MsBetweenAppStart" : "FrameTime", "FrameTime", "MsBetweenPresents",
                          "MsBetweenAppStart"})),
          cpu(csv.find({"cpu_ms", "MsCPUBusy", "CPUBusy"})),
          gpu(csv.find({"gpu_ms", "MsGPUBusy", "GPUBusy", "msGPUActive"})),
          displayed(csv.find({"MsUntilDisplayed", "DisplayedTime"})), dropped(csv.find({"Dropped"})),
          application(csv.find({"Application"})), process(csv.find({"ProcessID"})),
          swap_chain(csv.find({"SwapChainAddress"})) {
        for (const std::string& heading : csv.headings())
            if (const size_t slash = heading.find('/');
                slash != std::string::npos && heading_key(heading.substr(0, slash)) == heading_key(pass_prefix))
                passes.emplace_back(trim(std::string_view(heading).substr(slash + 1)),
                                    &heading - csv.headings().data());
        if (csv.find({"benchmark"}) && csv.find({"side"}))
            run = {csv.find({"benchmark"}), csv.find({"side"}), csv.find({"run"})};
    }

    CsvColumn frame_type;
    CsvColumn frame;
    CsvColumn cpu;
    CsvColumn gpu;
    CsvColumn displayed;
    CsvColumn dropped;
    CsvColumn application;
    CsvColumn process;
    CsvColumn swap_chain;
    std::vector<std::pair<std::string, size_t>> passes;
    std::vector<CsvColumn> run; // what tells runs apart in the table that `bench --csv` writes
};

struct SwapChain {
    std::vector<FrameSample> frames;
    int skipped = 0;
    double dropped = 0;
    double generated = 0;
};

/// The swap chains of each application, by process and address. Plain CSV has one, with no name.
using Applications = std::map<std::string, std::map<std::string, SwapChain>>;

/// A capture has only lengths, so each span starts with its frame, and the passes follow one another.
FrameSample read_capture_row(CsvReader& csv, const CaptureColumns& columns, double start, double frame_ms) {
    FrameSample frame{.frame_ms = frame_ms, .record = {start, csv.number(columns.cpu).value_or(0)}};
    // PresentMon writes a zero where it could not follow the GPU.
    if (const auto gpu = csv.number(columns.gpu); gpu > 0.0) frame.gpu = Span{start, *gpu};
    for (const auto& [pass, column] : columns.passes)
        if (const auto time = csv.number(column)) {
            frame.passes.push_back({pass, {start, *time}});
            start += *time;
        }
    return frame;
}

bool is_dropped(CsvReader& csv, const CaptureColumns& columns) {
    if (!columns.dropped) return columns.displayed && csv.number(columns.displayed).value_or(0) == 0;
    return csv.text(columns.dropped) == "1" || to_lower(csv.text(columns.dropped)) == "true";
}

Applications read_applications(CsvReader& csv, int warm_up_frames) {
    const CaptureColumns columns(csv);
    Applications applications;
    std::set<std::string> runs;
    uint64_t frames = 0;
    uint64_t pass_times = 0;
    while (csv.next_row()) {
        if (++frames > limits::capture_frames || (pass_times += columns.passes.size()) > limits::capture_pass_times)
            csv.fail(format_text("a capture may have at most {} rows, and {} cells of passes", limits::capture_frames,
                                 limits::capture_pass_times));
        std::string run;
        for (const CsvColumn column : columns.run) run += format_text("{}\n", csv.text(column));
        if (runs.insert(run); runs.size() > 1)
            csv.fail("a capture is one run, and this table holds several; compare the results that -o writes");

        SwapChain& chain = applications[std::string(csv.text(columns.application))]
                                       [format_text("{} {}", csv.text(columns.process), csv.text(columns.swap_chain))];
        if (const auto type = to_lower(csv.text(columns.frame_type)); !type.empty() && type != "application") {
            ++chain.generated;
            continue;
        }
        // Most captures have one swap chain, and growing its frames step by step would touch twice the memory.
        if (frames == 1) chain.frames.reserve(std::min<size_t>(1 + csv.lines_left(), limits::capture_frames));
        // A swap chain's first frame may have no time, since none came before it.
        const double frame_ms = csv.number(columns.frame).value_or(0);
        if (frame_ms == 0 || chain.skipped++ < warm_up_frames) continue;
        const double start = chain.frames.empty() ? 0 : chain.frames.back().record.start + chain.frames.back().frame_ms;
        chain.frames.push_back(read_capture_row(csv, columns, start, frame_ms));
        if (is_dropped(csv, columns)) ++chain.dropped;
    }
    return applications;
}

void select_applications(Applications& applications, const std::string& name, const std::string& process) {
    const auto is = [](const std::string& application, const std::string& wanted) {
        return to_lower(application) == to_lower(wanted) || to_lower(application) == to_lower(wanted) + ".exe";
    };
    if (process.empty()) {
        if (applications.size() > 1)
            std::erase_if(applications, [&](const auto& each) { return is(each.first, "dwm"); });
        return;
    }
    std::vector<std::string> names;
    for (const auto& each : applications)
        if (!each.first.empty()) names.push_back(each.first);
    std::erase_if(applications, [&](const auto& each) { return !is(each.first, process); });
    if (applications.empty())
        throw InputError(format_text("{}: the capture has no frames of the process '{}'{}", name, process,
                                     suggest(process, std::vector<std::string_view>(names.begin(), names.end()))));
}

std::vector<NamedRun> parse_csv_capture(std::string_view text, const std::string& name, const CaptureOptions& options) {
    CsvReader csv(text, name, frame_columns);
    Applications applications = read_applications(csv, options.warm_up_frames);
    select_applications(applications, name, options.process);
    std::vector<NamedRun> runs;
    for (auto& [application, chains] : applications) {
        SwapChain& busiest =
            std::ranges::max_element(chains, {}, [](const auto& each) { return each.second.frames.size(); })->second;
        if (busiest.frames.empty()) continue;
        Run run = summarise_frames(std::move(busiest.frames));
        if (!application.empty()) {
            run.measures.set("dropped_frames", busiest.dropped);
            run.measures.set("generated_frames", busiest.generated);
            run.measures.set("swap_chains", static_cast<double>(chains.size()));
        }
        runs.push_back({application, std::move(run)});
    }
    if (runs.empty())
        throw InputError(
            format_text("{}: the capture has no frame with a time{}", name,
                        options.warm_up_frames > 0 ? " after those that --warm-up-frames leaves out" : ""));
    return runs;
}

/// Repetitions within one process are a single run, whose measures are their medians.
std::vector<NamedRun> parse_json_capture(std::string_view text, const std::string& name) {
    std::vector<NamedRun> runs;
    for (const Benchmark& benchmark : parse_result(text, utf8_path(name)).benchmarks) {
        if (benchmark.has_failed()) throw InputError(format_text("{}: {}: {}", name, benchmark.name, benchmark.error));
        if (benchmark.skipped) continue;
        Run run{.measures = benchmark.aggregates.mean};
        for (const std::string& measure : benchmark.run_measures())
            run.measures.set(measure, *benchmark.value(measure));
        for (const Run& repetition : benchmark.runs) run.frame_count += repetition.frame_count;
        runs.push_back({benchmark.name, std::move(run)});
    }
    if (runs.empty()) throw InputError(format_text("{}: every benchmark was skipped", name));
    return runs;
}

bool is_json(std::string_view text) {
    text = trim(without_byte_order_mark(text));
    return text.starts_with('{') || text.starts_with('/');
}

void add_capture(Result& result, const std::string& plain_name, std::vector<NamedRun> runs) {
    for (auto& [application, run] : runs) {
        const std::string& name = application.empty() ? plain_name : application;
        auto benchmark = std::ranges::find(result.benchmarks, name, &Benchmark::name);
        if (benchmark == result.benchmarks.end())
            benchmark = result.benchmarks.insert(benchmark, {.name = name, .origin = Origin::capture});
        benchmark->runs.push_back(std::move(run));
    }
}

void add_capture_folder(Result& result, const Path& folder, const CaptureOptions& options) {
    std::vector<Path> files = files_in(folder, ".csv");
    // PresentMon's capture application writes a summary beside each capture.
    std::erase_if(files, [](const Path& file) { return to_utf8(file.stem()).ends_with("-stats"); });
    if (files.empty()) throw InputError(format_text("{}: the folder holds no capture", result.source));
    const std::string plain_name = to_utf8(canonical(folder).filename());
    for (const Path& file : files)
        add_capture(result, plain_name, parse_capture(read_file(file), to_utf8(file), options));

    std::vector<std::string> partial;
    std::erase_if(result.benchmarks, [&](const Benchmark& benchmark) {
        if (benchmark.runs.size() < files.size()) partial.push_back(benchmark.name);
        return benchmark.runs.size() < files.size();
    });
    if (result.benchmarks.empty())
        throw InputError(
            format_text("{}: no process is in every capture; found {}", result.source, join(partial, ", ")));
    if (!partial.empty())
        advise("", format_text("{}: left out {}, which some captures lack", result.source, join(partial, ", ")));
}

} // namespace

std::vector<NamedRun> parse_capture(std::string_view text, const std::string& name, const CaptureOptions& options) {
    return is_json(text) ? parse_json_capture(text, name) : parse_csv_capture(text, name, options);
}

Result read_result_or_captures(const Path& path, const CaptureOptions& options) {
    Result result{.source = to_utf8(path), .times_frames = true};
    if (std::error_code absent; is_directory(path, absent)) {
        add_capture_folder(result, path, options);
    } else {
        const std::string text = read_file(path);
        if (is_json(text) || lower_extension(path) == ".json") return parse_result(text, path);
        add_capture(result, to_utf8(path.stem()), parse_csv_capture(text, result.source, options));
    }
    for (Benchmark& benchmark : result.benchmarks) summarise_benchmark(benchmark);
    return result;
}

} // namespace frameproof::bench
