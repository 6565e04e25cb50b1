#include "bench/run/runner.h"

#include "bench/judge/samples.h"
#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/core/parallel.h"
#include "renderer/core/text.h"
#include "renderer/core/utf8.h"
#include "renderer/image/png.h"
#include "renderer/os/system.h"
#include "renderer/renderer.h"
#include "version.h"

#include <algorithm>
#include <chrono>
#include <set>

namespace frameproof::bench {
namespace {

std::string utc_now() {
    using namespace std::chrono;
    const auto now = floor<seconds>(system_clock::now());
    const year_month_day day(floor<days>(now));
    const hh_mm_ss time(now - floor<days>(now));
    return format_text("{}-{:02}-{:02}T{:02}:{:02}:{:02}+00:00", static_cast<int>(day.year()),
                       static_cast<unsigned>(day.month()), static_cast<unsigned>(day.day()), time.hours().count(),
                       time.minutes().count(), time.seconds().count());
}

/// All that was chosen and can change a time, spelled alike on every machine.
Properties chosen_settings(const Options& options, const Sampling& sampling) {
    constexpr std::array<std::string_view, 11> ignored{"scene-text", "root",    "origin",     "allow",
                                                       "strict",     "adapter", "warp",       "timeout",
                                                       "confine",    "include", "allow-blank"};
    Properties settings{{"frames-in-flight", std::to_string(sampling.frames_in_flight)}};
    if (sampling.readback || sampling.png) settings["readback"] = "true";
    if (sampling.png) settings["png"] = "true";
    if (sampling.stable_power) settings["stable-power"] = "true";
    for (const auto& [name, value] : options.entries()) {
        if (value == "false" || std::ranges::find(ignored, name) != ignored.end()) continue;
        std::string& values = settings[name];
        if (!values.empty()) values += ' ';
        values += name == "env" ? to_utf8(utf8_path(value).filename()) : value;
    }
    return settings;
}

/// A program that does not say which adapter it used is taken to use the one that we would.
std::optional<AdapterInfo> presumed_adapter(const Options& options) {
    if (options.has("adapter") || options.has("warp")) return Renderer(options.settings().device).adapter();
    try {
        return list_adapters().front();
    } catch (const DeviceError&) {
        return std::nullopt; // the program may need no Direct3D
    }
}

std::string output_name(const Workload& workload) {
    return "the output of " + path_text(utf8_path(workload.command.front()));
}

os::UserCommand user_command_of(const Workload& workload) {
    const Settings settings = workload.options.settings();
    return {workload.command, workload.folder, settings.device.timeout, settings.confine.has_value(),
            workload.variables};
}

/// Runs of two versions of a file must not be taken for runs of one.
void refuse_changes(const FileStamps& files) {
    if (const std::vector<Path> changed = files.changed(); !changed.empty())
        throw InputError(to_utf8(changed.front()), "it was changed during the benchmark; run it again");
}

} // namespace

Runner::Runner(Path program, const Sampling& sampling, CaptureOptions capture, Launchers launchers)
    : program_(std::move(program)), sampling_(sampling), capture_(std::move(capture)),
      launchers_(std::move(launchers)) {
    result_.times_frames = true;
    result_.context = {{"date", utc_now()},
                       {"executable", to_utf8(program_.filename())},
                       {"num_cpus", std::to_string(core_count())},
                       {"system", std::string(os::system_name())}};
}

void Runner::watch(Source& source, const Path& file) {
    source.files.add(file);
    result_.files.push_back(file);
}

void Runner::add_benchmark(Source source, std::string name) {
    const Workload& workload = source.workload;
    for (const Budget& budget : workload.budgets) budgets_.emplace_back(budget).benchmark = name;
    const bool is_command = !workload.command.empty();
    watch(source, is_command ? workload.folder / utf8_path(workload.command.front()) : program_);
    if (!is_command) watch(source, workload.input);
    // Any word may name a file that the command reads.
    for (const std::string& word : workload.command)
        result_.files.push_back(workload.folder / utf8_path(word.substr(word.find('=') + 1)));
    result_.benchmarks.push_back({.name = std::move(name),
                                  .origin = is_command ? Origin::command : Origin::renderer,
                                  .is_named = workload.is_case || !source.reported_name.empty(),
                                  .input = Subject{workload.input, workload.command}.text(),
                                  .policy = workload.options.settings().policy()});
    sources_.push_back(std::move(source));
}

void Runner::add(const Workload& workload) {
    if (workload.command.empty()) return add_benchmark({workload}, workload.name);
    const std::string own_name =
        workload.name.empty() ? to_utf8(utf8_path(workload.command.front()).stem()) : workload.name;
    try {
        const auto pending = std::make_shared<PendingRuns>();
        std::set<std::string> names;
        for (const auto& [name, run] : run_command(workload))
            if (names.insert(name).second)
                add_benchmark({workload, name, pending}, name.empty() ? own_name
                                                         : workload.name.empty()
                                                             ? name
                                                             : format_text("{}/{}", own_name, name));
    } catch (const Error& error) {
        add_benchmark({workload}, own_name);
        fail(sources_.size() - 1, error);
    }
}

RunReport Runner::render(size_t index, bool trial) {
    const Workload& workload = sources_[index].workload;
    RunReport report =
        launchers_.frameproof(program_, {workload.input, workload.options, sampling_, trial, workload.frame});
    std::ranges::for_each(report.diagnostics, relay);
    for (const Path& file : report.files) watch(sources_[index], file);
    if (report.error) throw_error(*report.error);
    return report;
}

std::vector<NamedRun> Runner::run_command(const Workload& workload) {
    const DiagnosticLog log(workload.options.settings().policy());
    const std::string name = output_name(workload);
    os::CommandOutput output = launchers_.command(user_command_of(workload), ".csv");
    if (!stated_adapter_) stated_adapter_ = std::move(output.adapter);
    return parse_capture(decode_text(std::move(output.bytes), name), name, capture_);
}

std::string Runner::take_picture(size_t index) {
    const Workload& workload = sources_[index].workload;
    std::string png = launchers_.command(user_command_of(workload), ".png").bytes;
    const Image image = decode_png(png, output_name(workload));
    result_.benchmarks[index].picture = hash_picture(image);
    result_.benchmarks[index].is_blank = shows_nothing(image);
    return png;
}

void Runner::look_for_blank(size_t index) {
    try {
        if (!sources_[index].workload.command.empty() && result_.benchmarks[index].picture.empty()) take_picture(index);
    } catch (const InputError&) {
        // Many programs write only times.
    }
}

void Runner::presume_adapter_of(const Runner& other) {
    if (!stated_adapter_) stated_adapter_ = other.stated_adapter_;
}

void Runner::record_adapter(const AdapterInfo& adapter) {
    result_.context.insert({{"adapter", adapter.name}, {"driver", adapter.driver}});
}

std::string Runner::dry_run(size_t index, bool needs_picture) {
    Benchmark& benchmark = result_.benchmarks[index];
    const Workload& workload = sources_[index].workload;
    if (!benchmark.error.empty()) return "";
    try {
        if (!workload.command.empty()) {
            result_.context.emplace("frameproof_version", version);
            if (!result_.holds(Origin::renderer) && !result_.context.contains("adapter"))
                if (const auto adapter = stated_adapter_ ? stated_adapter_ : presumed_adapter(workload.options))
                    record_adapter(*adapter);
            return needs_picture ? take_picture(index) : "";
        }
        RunReport report = render(index, true);
        can_busy_wait_ = can_busy_wait_.value_or(true) && report.can_busy_wait;
        result_.context["frameproof_version"] = report.version;
        record_adapter(report.adapter);
        result_.context.insert({{"runtime", report.adapter.runtime}, {"compiler", report.adapter.compiler}});
        benchmark.picture = report.picture_hash;
        benchmark.is_blank = report.is_blank;
        sources_[index].adapter = report.adapter.name;
        for (const auto& [name, value] : report.measures.entries())
            if (is_counter(name) && name.find('/') != std::string::npos) benchmark.overall.set(name, value);
        benchmark.settings = std::move(report.settings);
        benchmark.settings.merge(chosen_settings(workload.options, sampling_));
        // A suite's case can choose a device of its own.
        if (report.adapter.name != result_.context["adapter"]) benchmark.settings["adapter"] = report.adapter.name;
        return std::move(report.png);
    } catch (const Error& error) {
        fail(index, error);
        return "";
    }
}

void Runner::use_busy_wait() {
    sampling_.busy_wait = true;
    result_.context["wait"] = "busy";
}

Run Runner::run(size_t index) {
    const FileStamps& files = sources_[index].files;
    refuse_changes(files); // an edit explains more than the error that it may cause
    Run run = next_run(index);
    refuse_changes(files);
    return run;
}

Run Runner::next_run(size_t index) {
    const auto& [workload, reported_name, pending, files, adapter] = sources_[index];
    if (workload.command.empty()) {
        RunReport report = render(index, false);
        if (report.adapter.name != adapter)
            throw DeviceError(format_text("the benchmark began on {}, which has gone; this run was on {}", adapter,
                                          report.adapter.name));
        return summarise_run(std::move(report.frames), report.measures);
    }
    std::deque<Run>& waiting = (*pending)[reported_name];
    if (waiting.empty())
        for (auto& [name, run] : run_command(workload)) (*pending)[name].push_back(std::move(run));
    if (waiting.empty())
        throw InputError(format_text("{} reported no time for '{}', as it did in an earlier run; --process chooses "
                                     "one program of a capture",
                                     workload.command.front(), reported_name));
    Run next = std::move(waiting.front());
    waiting.pop_front();
    return next;
}

void Runner::fail(size_t index, const Error& error) {
    Benchmark& benchmark = result_.benchmarks[index];
    const std::vector<std::string>& command = sources_[index].workload.command;
    benchmark.error = Diagnostic{.place = error.diagnostic().place, .cause = error.diagnostic().cause}.text();
    if (!command.empty()) benchmark.error = replace_all(benchmark.error, command.front(), benchmark.input);
    benchmark.error_kind = error.diagnostic().kind;
    benchmark.runs.clear(); // the runs that came before a failure are no fair sample
    if (!failure_) failure_ = error;
}

void Runner::throw_if_all_failed() const {
    if (failure_ && std::ranges::all_of(result_.benchmarks, &Benchmark::has_failed)) throw Error(*failure_);
}

} // namespace frameproof::bench
