#include "bench/judge/capture.h"

#include "bench/judge/csv.h"
#include "bench/judge/result_file.h"
#include "bench/judge/samples.h"
#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/interrupt.h"
#include "renderer/core/limits.h"
#include "renderer/core/log.h"
#include "renderer/core/parallel.h"
#include "renderer/core/text.h"
#include "renderer/core/utf8.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

namespace frameproof::bench {
namespace {

using CsvColumn = CsvReader::Column;

constexpr std::array<std::string_view, 4> frame_columns{"frame_ms", "FrameTime", "MsBetweenPresents",
                                                        "MsBetweenAppStart"};

/// Measures, such as "pass_ms/sky", and their columns.
using NamedColumns = std::vector<std::pair<std::string, size_t>>;

/// Where a format of CSV keeps each fact about a frame.
struct CsvFormat {
    bool is_plain = false; // written by hand, by a spreadsheet or by the user's own code
    CsvColumn frame;
    std::vector<CsvColumn> cpu; // threads that work side by side: the longest counts
    CsvColumn gpu;
    NamedColumns named; // passes and counters
    CsvColumn frame_type;
    CsvColumn displayed;
    CsvColumn dropped;
    CsvColumn application;
    CsvColumn process;
    CsvColumn swap_chain;
    CsvColumn fps;              // tells microseconds from milliseconds
    std::vector<CsvColumn> run; // what tells runs apart in the table that `bench --csv` writes
};

/// Adds the columns that are headed "PREFIX/NAME". In their measures, NAME follows `measure_prefix`.
void add_columns(NamedColumns& columns, const CsvReader& csv, std::string_view prefix,
                 std::string_view measure_prefix) {
    for (const std::string& heading : csv.headings())
        if (const size_t slash = heading.find('/');
            slash != std::string::npos && heading_key(heading.substr(0, slash)) == heading_key(prefix))
            columns.emplace_back(std::string(measure_prefix).append(trim(std::string_view(heading).substr(slash + 1))),
                                 &heading - csv.headings().data());
}

/// Unreal's CSV profiler adds a column when a statistic first appears. It ends with the whole header and a row of
/// metadata, unless the game was killed.
CsvFormat unreal_format(CsvReader& csv) {
    csv.take_footer("[");
    if (std::vector<std::string> header = csv.take_footer("EVENTS"); !header.empty())
        csv.set_headings(std::move(header));
    csv.allow_extra_cells();
    CsvFormat format{.frame = csv.find({"FrameTime"}),
                     .cpu = {csv.find({"GameThreadTime"}), csv.find({"RenderThreadTime"})},
                     .gpu = csv.find({"GPUTime"})};
    add_columns(format.named, csv, "GPU", pass_prefix);
    std::erase_if(format.named, [](const auto& pass) { return pass.first == "pass_ms/Total"; });
    return format;
}

/// Plain CSV, and PresentMon's, which OCAT and CapFrameX write too. Each list has the name in plain CSV, then those in
/// PresentMon 2.3.1 and later, 2.0 to 2.3.0, and 1.x.
CsvFormat plain_or_presentmon_format(CsvReader& csv) {
    const CsvColumn frame_type = csv.find({"FrameType"});
    CsvFormat format{.is_plain = !csv.find({"Application"}),
                     // Where frames are generated, the time between presents is not the application's.
                     .frame = csv.find({"frame_ms", frame_type ? "MsBetweenAppStart" : "FrameTime", "FrameTime",
                                        "MsBetweenPresents", "MsBetweenAppStart"}),
                     .cpu = {csv.find({"cpu_ms", "MsCPUBusy", "CPUBusy"})},
                     .gpu = csv.find({"gpu_ms", "MsGPUBusy", "GPUBusy", "msGPUActive"}),
                     .frame_type = frame_type,
                     .displayed = csv.find({"MsUntilDisplayed", "DisplayedTime"}),
                     .dropped = csv.find({"Dropped"}),
                     .application = csv.find({"Application"}),
                     .process = csv.find({"ProcessID"}),
                     .swap_chain = csv.find({"SwapChainAddress"})};
    for (const std::string_view prefix : {pass_prefix, counter_prefix}) add_columns(format.named, csv, prefix, prefix);
    if (csv.find({"benchmark"}) && csv.find({"side"}))
        format.run = {csv.find({"benchmark"}), csv.find({"side"}), csv.find({"run"})};
    // OCAT describes the machine at the end of the first row, with more cells for each further GPU.
    if (csv.find({"Motherboard"})) csv.allow_extra_cells();
    return format;
}

CsvFormat find_format(CsvReader& csv) {
    if (csv.headings().front() == "EVENTS" && csv.find({"FrameTime"})) return unreal_format(csv);
    if (csv.headings().front() == "fps" && csv.find({"frametime"}) && csv.find({"cpu_load"})) // MangoHud
        return {.frame = csv.find({"frametime"}), .fps = csv.find({"fps"})};
    return plain_or_presentmon_format(csv);
}

/// MangoHud names a log "PROGRAM_2025-01-31_23-59-59.csv". Empty for any other name.
std::string mangohud_program(const std::string& file) {
    constexpr std::string_view date = "_0000-00-00_00-00-00";
    const std::string stem = to_utf8(utf8_path(file).stem());
    const size_t end = stem.size() - std::min(stem.size(), date.size());
    const auto fits = [](char letter, char form) {
        return form == '0' ? letter >= '0' && letter <= '9' : letter == form;
    };
    return std::ranges::equal(stem.substr(end), date, fits) ? stem.substr(0, end) : "";
}

/// Such as "Max", "Std. Dev." or "99th percentile".
bool names_a_statistic(std::string_view cell) {
    constexpr std::string_view words = " total sum count average avg mean median min minimum max maximum range "
                                       "std sd stddev stdev stdevp stdevs standarddeviation variance ";
    std::string key = heading_key(cell);
    const bool has_digits = std::erase_if(key, [](char letter) { return letter <= '9'; }) > 0;
    if (!has_digits) return words.find(' ' + key + ' ') != std::string_view::npos;
    return key == "p" || key == "low" || key == "high" || key.ends_with("percentile") || cell.ends_with('%');
}

/// Finds the rows in which a spreadsheet sums up the frames. Their label may be in any column that holds no text.
class SummaryRows {
public:
    bool is_summary(CsvReader& csv) {
        const std::span<const std::string_view> cells = csv.cells();
        for (size_t column = 0; column < cells.size(); ++column) {
            const bool may_label = column == 0 || (column < holds_text_.size() && !holds_text_[column]);
            if (may_label && is_text(cells[column]) && names_a_statistic(cells[column])) return true;
        }
        if (holds_text_.empty()) {
            std::ranges::transform(cells, std::back_inserter(holds_text_), is_text);
            is_numbered_ = !cells.front().empty() && !holds_text_.front();
        }
        // A label that we do not know, as in another language, is refused as no number.
        if (is_numbered_ && is_text(cells.front())) csv.number(0);
        return false;
    }

private:
    static bool is_text(std::string_view cell) {
        const auto is_letter = [](unsigned char letter) { return letter > '9' || letter == '%'; };
        return !cell.empty() && (is_letter(cell.front()) || is_letter(cell.back()));
    }

    std::vector<bool> holds_text_; // in the first frame
    bool is_numbered_ = false;
};

/// The frames of one swap chain.
struct SwapChain {
    static constexpr size_t first_named = 3; // among `times`

    [[nodiscard]] size_t size() const { return times.front().values.size(); }

    /// False for a frame that is left out. A time of zero was not measured.
    bool add(double frame_ms, double cpu_ms, double gpu_ms) {
        ++rows;
        if (frame_ms == 0 || frames_to_skip > 0) {
            if (frames_to_skip == 0) ++untimed;
            if (frame_ms > 0) --frames_to_skip;
            return false;
        }
        times[0].values.push_back(frame_ms);
        times[1].values.push_back(cpu_ms > 0 ? cpu_ms : not_measured);
        times[2].values.push_back(gpu_ms > 0 ? gpu_ms : not_measured);
        return true;
    }

    /// Whether the latest frame, which has no time, is the first that needs one. The very first frame does not, since
    /// no frame came before it.
    [[nodiscard]] bool is_first_loss() const { return rows > 1 && frames_to_skip == 0 && first_loss.empty(); }

    int frames_to_skip = 0;
    std::vector<FrameTimes> times{{"frame_ms"}, {"cpu_ms"}, {"gpu_ms"}};
    size_t rows = 0;
    double untimed = 0;
    std::string first_loss; // the place of the first untimed frame, unless the format allows for it
    double dropped = 0;
    double generated = 0;
};

/// The swap chains of each application, by process and address. Most formats have one, with no name.
using Applications = std::map<std::string, std::map<std::string, SwapChain>>;

bool is_dropped(CsvReader& csv, const CsvFormat& format) {
    if (!format.dropped) return format.displayed && csv.number(format.displayed).value_or(0) == 0;
    return csv.text(format.dropped) == "1" || to_lower(csv.text(format.dropped)) == "true";
}

void read_frame(CsvReader& csv, const CsvFormat& format, SwapChain& chain) {
    if (const std::string_view type = csv.text(format.frame_type); !type.empty() && to_lower(type) != "application") {
        ++chain.generated;
        return;
    }
    std::optional<double> frame_ms = csv.number(format.frame);
    // MangoHud wrote microseconds before version 0.6.9.
    if (format.fps && frame_ms && *frame_ms * csv.number(format.fps).value_or(0) > 30'000) *frame_ms /= 1000;
    double cpu_ms = 0;
    for (const CsvColumn& column : format.cpu) cpu_ms = std::max(cpu_ms, csv.number(column).value_or(0));
    if (!chain.add(frame_ms.value_or(0), cpu_ms, csv.number(format.gpu).value_or(0))) {
        // The tools write a zero for a present that took no time. Anything else may hide a hitch.
        if ((!frame_ms || (format.is_plain && *frame_ms == 0)) && chain.is_first_loss()) chain.first_loss = csv.place();
        return;
    }
    for (size_t index = 0; index < format.named.size(); ++index)
        chain.times[SwapChain::first_named + index].values.push_back(
            csv.number(format.named[index].second).value_or(not_measured));
    if (is_dropped(csv, format)) ++chain.dropped;
}

Applications read_csv(CsvReader& csv, const std::string& name, int warm_up_frames) {
    const CsvFormat format = find_format(csv);
    SwapChain empty{warm_up_frames};
    for (const auto& column : format.named) empty.times.push_back({column.first});
    const std::array<CsvColumn, 3> chain_columns{format.application, format.process, format.swap_chain};
    const bool has_chains = format.application || format.process || format.swap_chain;
    const auto text_of = [&](CsvColumn column) { return csv.text(column); };
    const uint64_t most_rows = std::min(limits::capture_frames, limits::capture_pass_times / (format.named.size() + 1));

    Applications applications;
    SummaryRows summaries;
    std::vector<std::string> run;
    std::array<std::string, 3> key;
    SwapChain* chain = nullptr;
    for (uint64_t row = 0; csv.next_row(); ++row) {
        if (row == limits::capture_frames || (row + 1) * format.named.size() > limits::capture_pass_times)
            csv.fail(format_text("a capture may have at most {} rows, and {} cells of passes and counters",
                                 limits::capture_frames, limits::capture_pass_times));
        if (format.is_plain ? summaries.is_summary(csv)
                            : format.application && csv.text(format.process).empty() && names_a_statistic(csv.text(0)))
            continue;
        if (!chain)
            std::ranges::transform(format.run, std::back_inserter(run),
                                   [&](CsvColumn column) { return std::string(csv.text(column)); });
        if (!std::ranges::equal(run, format.run, {}, {}, text_of))
            csv.fail("a capture is one run, and this table holds several; compare the results that -o writes");

        if (!chain || (has_chains && !std::ranges::equal(key, chain_columns, {}, {}, text_of))) {
            const bool is_first = !chain;
            std::ranges::transform(chain_columns, key.begin(), text_of);
            auto& chains = applications[format.fps ? mangohud_program(name) : key[0]];
            chain = &chains.try_emplace(key[1] + ' ' + key[2], empty).first->second;
            // Most captures have one swap chain, and growing it step by step would touch twice the memory.
            if (const size_t rows = is_first ? std::min<uint64_t>(1 + csv.lines_left(), most_rows) : 0)
                for (FrameTimes& times : chain->times) times.values.reserve(rows);
        }
        read_frame(csv, format, *chain);
    }
    return applications;
}

/// CapFrameX keeps a list of values for each column, and may keep several runs in one file.
Applications read_capframex_run(const Field& root, const Field& run, int warm_up_frames) {
    const Field data = run.at("CaptureData");
    const auto column = [&](std::string_view key) {
        const auto list = data.find(key);
        return list && !list->is<std::monostate>() ? list->items() : std::vector<Field>{};
    };
    const auto time = [](const std::vector<Field>& times, size_t frame) {
        return frame < times.size() && times[frame].is<double>() ? times[frame].number(0, 1e12) : 0;
    };
    const std::vector<Field> frames = data.at("MsBetweenPresents").items();
    const std::vector<Field> cpu = column("CpuActive");
    const std::vector<Field> gpu = column("GpuActive");
    const std::vector<Field> dropped = column("Dropped");
    SwapChain chain{warm_up_frames};
    for (size_t frame = 0; frame < frames.size(); ++frame) {
        if (chain.add(time(frames, frame), time(cpu, frame), time(gpu, frame)))
            chain.dropped += frame < dropped.size() && dropped[frame].boolean() ? 1 : 0;
        else if (!frames[frame].is<double>() && chain.is_first_loss())
            chain.first_loss = frames[frame].where();
    }
    Applications applications;
    applications[root.at("Info").at("ProcessName").text()][""] = std::move(chain);
    return applications;
}

void select_applications(Applications& applications, const std::string& name, const std::string& process) {
    std::vector<std::string> names;
    for (const auto& each : applications)
        if (!each.first.empty()) names.push_back(each.first);
    std::erase_if(applications, [&](const auto& each) {
        return process.empty() ? is_same_program(each.first, "dwm") : !is_same_program(each.first, process);
    });
    if (applications.empty() && !process.empty())
        throw InputError(name,
                         format_text("the capture has no frames of the process '{}'{}", process,
                                     suggest(process, std::vector<std::string_view>(names.begin(), names.end()))));
    if (applications.empty() && !names.empty())
        throw InputError(name, "the capture has frames of the desktop compositor alone; --process dwm judges those");
}

/// A run for each application that was asked for, from its busiest swap chain.
void add_runs(std::vector<NamedRun>& runs, Applications applications, const std::string& name,
              const CaptureOptions& options) {
    select_applications(applications, name, options.process);
    for (auto& [application, chains] : applications) {
        SwapChain& chain =
            std::ranges::max_element(chains, {}, [](const auto& each) { return each.second.size(); })->second;
        size_t frames = 0;
        for (const auto& each : chains) frames += each.second.size();
        if (frames == 0) continue;
        if (2 * chain.size() <= frames)
            tolerate(name,
                     format_text("none of the {} swap chains of {} has most of its frames", chains.size(), application),
                     "judges the busiest");
        if (!chain.first_loss.empty())
            tolerate(chain.first_loss, format_text("this frame has no time ({} in all have none)", chain.untimed),
                     "leaves those out");
        // A few frames cannot stand for a GPU time that the others lack.
        std::vector<double>& gpu = chain.times[2].values;
        if (2 * std::ranges::count_if(gpu, [](double time) { return std::isnan(time); }) > std::ssize(gpu)) gpu = {};

        Run run = summarise_times(std::move(chain.times));
        std::erase_if(run.times, [&](const FrameTimes& times) {
            return times.measure != "frame_ms" && std::ranges::none_of(options.kept, [&](std::string_view start) {
                       return times.measure.starts_with(start);
                   });
        });
        if (chain.untimed > 0) run.measures.set("untimed_frames", chain.untimed);
        if (!application.empty()) {
            run.measures.set("dropped_frames", chain.dropped);
            run.measures.set("generated_frames", chain.generated);
            run.measures.set("swap_chains", static_cast<double>(chains.size()));
        }
        runs.push_back({application, std::move(run)});
    }
}

/// Repetitions within one process are a single run, whose measures are their medians.
std::vector<NamedRun> parse_google_benchmark(std::string_view text, const std::string& name) {
    std::vector<NamedRun> runs;
    for (const Benchmark& benchmark : parse_result(text, utf8_path(name)).benchmarks) {
        if (benchmark.has_failed()) throw InputError(name, format_text("{}: {}", benchmark.name, benchmark.error));
        if (benchmark.skipped) continue;
        Run run{.measures = benchmark.aggregates.mean};
        for (const std::string& measure : benchmark.run_measures())
            run.measures.set(measure, *benchmark.value(measure));
        for (const Run& repetition : benchmark.runs) run.frame_count += repetition.frame_count;
        runs.push_back({benchmark.name, std::move(run)});
    }
    if (runs.empty()) throw InputError(name, "every benchmark was skipped");
    return runs;
}

/// Both JSON and CapFrameX's CSV may start with comments.
bool is_json(std::string_view text) {
    while ((text = trim(text)).starts_with("//")) text.remove_prefix(std::min(text.find('\n'), text.size()));
    return text.starts_with('{') || text.starts_with("/*");
}

bool is_capframex_json(std::string_view text) {
    return is_json(text) && text.find("\"CaptureData\"") != std::string_view::npos;
}

/// PresentMon, MangoHud and OCAT write summaries beside their captures, and OCAT the times of a headset too.
bool is_capture(const Path& file, std::string_view text) {
    if (lower_extension(file) == ".json") return is_capframex_json(text);
    const std::string stem = to_utf8(file.stem());
    return std::ranges::none_of(std::array{"-stats", "_summary", "_WMR", "_SteamVR", "_OculusVR"},
                                [&](const char* end) { return stem.ends_with(end); }) ||
           !CsvReader(text, to_utf8(file), frame_columns).headings().empty();
}

/// Returns the names that the file holds.
std::set<std::string> add_capture(Result& result, const std::string& plain_name, std::vector<NamedRun> runs) {
    std::set<std::string> names;
    for (auto& [application, run] : runs) {
        const std::string& name = application.empty() ? plain_name : application;
        auto benchmark = std::ranges::find(result.benchmarks, name, &Benchmark::name);
        if (benchmark == result.benchmarks.end())
            benchmark = result.benchmarks.insert(
                benchmark, {.name = name, .origin = Origin::capture, .is_named = !application.empty()});
        benchmark->runs.push_back(std::move(run));
        names.insert(name);
    }
    return names;
}

/// The runs of each file that is a capture. It reads a few at a time, and gives their warnings in the order of the
/// files.
std::vector<std::optional<std::vector<NamedRun>>> parse_captures(const std::vector<Path>& files,
                                                                 const CaptureOptions& options) {
    constexpr size_t most_at_once = 4; // each is in memory whole
    std::vector<std::optional<std::vector<NamedRun>>> runs(files.size());
    for (size_t first = 0; first < files.size(); first += most_at_once) {
        throw_if_interrupted();
        std::vector<std::vector<Diagnostic>> warnings(std::min(most_at_once, files.size() - first));
        parallel_for(warnings.size(), [&](size_t index) {
            const DiagnosticLog log({}, DiagnosticLog::Mode::silent);
            const Path& file = files[first + index];
            if (const std::string text = read_text(file); is_capture(file, text))
                runs[first + index] = parse_capture(text, path_text(file), options);
            warnings[index] = log.entries();
        });
        for (const std::vector<Diagnostic>& of_file : warnings) std::ranges::for_each(of_file, relay);
    }
    return runs;
}

void add_capture_folder(Result& result, const Path& folder, const CaptureOptions& options) {
    const std::string plain_name = to_utf8(real_path(folder).filename());
    result.files = files_in(folder, {".csv", ".json"});
    std::map<std::string, size_t> captures_with;
    size_t captures = 0;
    for (std::optional<std::vector<NamedRun>>& runs : parse_captures(result.files, options)) {
        if (!runs) continue;
        ++captures;
        for (const std::string& name : add_capture(result, plain_name, std::move(*runs))) ++captures_with[name];
    }
    if (captures == 0) throw InputError(result.source, "the folder holds no capture");
    for (const auto& [name, count] : captures_with)
        if (count < captures) result.partial.push_back(name);
    std::erase_if(result.benchmarks,
                  [&](const Benchmark& benchmark) { return captures_with[benchmark.name] < captures; });
    if (result.benchmarks.empty())
        throw InputError(result.source, "no process is in every capture; found " + join(result.partial, ", "));
}

} // namespace

std::vector<NamedRun> parse_capture(std::string_view text, const std::string& name, const CaptureOptions& options) {
    std::vector<NamedRun> runs;
    if (is_capframex_json(text)) {
        const Document document{utf8_path(name), parse_json(text, name)};
        for (const Field& run : document.root().at("Runs").items())
            add_runs(runs, read_capframex_run(document.root(), run, options.warm_up_frames), name, options);
    } else if (is_json(text)) {
        return parse_google_benchmark(text, name);
    } else {
        CsvReader csv(text, name, frame_columns);
        if (csv.headings().empty())
            throw InputError(name,
                             "found no header with one of the columns " +
                                 join(std::vector<std::string>(frame_columns.begin(), frame_columns.end()), ", "));
        add_runs(runs, read_csv(csv, name, options.warm_up_frames), name, options);
    }
    if (runs.empty())
        throw InputError(
            name, format_text("the capture has no frame with a time{}",
                              options.warm_up_frames > 0 ? " after those that --warm-up-frames leaves out" : ""));
    return runs;
}

Result read_result_or_captures(const Path& path, const CaptureOptions& options) {
    Result result{.source = path_text(path), .files = {path}, .times_frames = true};
    if (std::error_code absent; is_directory(path, absent)) {
        add_capture_folder(result, path, options);
    } else {
        const std::string text = read_text(path);
        if ((is_json(text) || lower_extension(path) == ".json") && !is_capframex_json(text))
            return parse_result(text, path);
        add_capture(result, to_utf8(path.stem()), parse_capture(text, result.source, options));
    }
    for (Benchmark& benchmark : result.benchmarks) summarise_benchmark(benchmark);
    return result;
}

} // namespace frameproof::bench
