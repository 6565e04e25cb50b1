#include "bench/run/contender.h"

#include "bench/judge/samples.h"
#include "renderer/core/format.h"
#include "renderer/core/workers.h"
#include "renderer/platform/system.h"

#include <algorithm>
#include <chrono>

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
    constexpr std::array<std::string_view, 6> no_matter{"adapter", "warp",    "timeout",
                                                        "confine", "include", "allow-blank"};
    Properties settings{{"frames-in-flight", std::to_string(sampling.frames_in_flight)}};
    if (sampling.readback || sampling.png) settings["readback"] = "true";
    if (sampling.png) settings["png"] = "true";
    if (sampling.stable_power) settings["stable-power"] = "true";
    for (const auto& [name, value] : options.entries()) {
        if (value == "false" || std::ranges::find(no_matter, name) != no_matter.end()) continue;
        std::string& values = settings[name];
        if (!values.empty()) values += ' ';
        values += name == "env" ? to_utf8(utf8_path(value).filename()) : value;
    }
    return settings;
}

} // namespace

Contender::Contender(Path program, std::vector<Workload> workloads, const Sampling& sampling, Launcher launch)
    : program_(std::move(program)), workloads_(std::move(workloads)), sampling_(sampling), launch_(std::move(launch)) {
    result_.times_frames = true;
    result_.context = {{"date", utc_now()},
                       {"executable", to_utf8(program_.filename())},
                       {"num_cpus", std::to_string(core_count())},
                       {"system", std::string(platform::system_name())}};
    for (const Workload& workload : workloads_)
        result_.benchmarks.push_back({.name = workload.name, .input = to_utf8(workload.input)});
}

RunReport Contender::launch(size_t index, bool trial) {
    const Workload& workload = workloads_[index];
    return launch_(program_, {workload.input, workload.options, sampling_, trial, workload.frame});
}

std::string Contender::try_out(size_t index) {
    try {
        RunReport report = launch(index, true);
        result_.context.insert({{"frameproof_version", report.version},
                                {"adapter", report.adapter.name},
                                {"driver", report.adapter.driver}});
        if (!report.adapter.runtime.empty()) // version 1.0 reports neither
            result_.context.insert({{"runtime", report.adapter.runtime}, {"compiler", report.adapter.compiler}});
        Benchmark& benchmark = result_.benchmarks[index];
        benchmark.picture = report.picture_hash;
        benchmark.settings = std::move(report.settings);
        benchmark.settings.merge(chosen_settings(workloads_[index].options, sampling_));
        // A suite's case can choose a device of its own.
        if (report.adapter.name != result_.context["adapter"]) benchmark.settings["adapter"] = report.adapter.name;
        return std::move(report.png);
    } catch (const Error& error) {
        fail(index, error);
        return "";
    }
}

Run Contender::run(size_t index) {
    RunReport report = launch(index, false);
    return summarise_run(std::move(report.frames), report.measures);
}

void Contender::fail(size_t index, const Error& error) {
    Benchmark& benchmark = result_.benchmarks[index];
    benchmark.error = error.what();
    benchmark.runs.clear(); // the runs that came before a failure are no fair sample
    if (!failure_) failure_ = error;
}

void Contender::require_a_survivor() const {
    if (failure_ && std::ranges::all_of(result_.benchmarks, &Benchmark::has_failed)) throw Error(*failure_);
}

} // namespace frameproof::bench
