#include "cli/commands.h"

#include "bench/judge/numbers.h"
#include "bench/report/report.h"
#include "bench/run/measurement.h"
#include "bench/run/protocol.h"
#include "cli/terminal.h"
#include "renderer/batch/overwrite_check.h"
#include "renderer/core/format.h"
#include "renderer/core/limits.h"
#include "renderer/core/text.h"
#include "renderer/core/values.h"
#include "renderer/core/write_file.h"
#include "renderer/os/system.h"

#include <algorithm>
#include <memory>

namespace frameproof::cli {
namespace {

struct BenchOutputs {
    std::optional<Path> result;
    std::optional<Path> markdown;
    std::optional<Path> html;
    std::optional<Path> csv;
    std::optional<Path> trace;
    bool json = false;
};

/// An option that takes some of `words`, repeated or with commas between them.
Argument words_option(const std::string& name, const std::vector<std::string_view>& words, std::string help,
                      const std::function<void(std::string_view)>& accept) {
    const auto accept_each = [=](const std::string& text) {
        for (const std::string_view part : split(text, ',')) {
            const std::string word = to_lower(trim(part));
            if (std::ranges::find(words, word) == words.end())
                throw InputError(format_text("{}: unknown value '{}'{}", name, part, suggest(word, words)));
            accept(word);
        }
    };
    return {name, Argument::Count::many, join(std::vector<std::string>(words.begin(), words.end()), "|"),
            std::move(help), accept_each};
}

/// Given in percent. Its default is the value that `fraction` has now.
Argument threshold_option(double& fraction) {
    const auto accept = [&fraction](const std::string& text) {
        const auto percent = parse_number(text.ends_with('%') ? text.substr(0, text.size() - 1) : text);
        if (!percent || *percent < 0 || *percent > 1000)
            throw InputError(format_text("--threshold: expected a percentage from 0 to 1000, found '{}'", text));
        fraction = *percent / 100;
    };
    return {"--threshold", Argument::Count::one, "PERCENT",
            format_text("The smallest change that matters (default {:g})", 100 * fraction), accept};
}

void add_group(Command& command, const std::string& heading, std::vector<Argument> arguments) {
    for (Argument& argument : arguments) {
        argument.group = heading;
        command.arguments.push_back(std::move(argument));
    }
}

void add_sampling_arguments(Command& command, bench::Sampling& sampling) {
    add_group(command, "Measuring",
              {number_option("--run-time", "SECONDS", sampling.seconds, 0, 3600,
                             "Time frames for this long in each run, and three at least (default 0.1)"),
               number_option("--warm-up", "SECONDS", sampling.warm_up_seconds, 0, 3600,
                             "Draw untimed frames for this long first (default 0.05)"),
               count_option("--frames-in-flight", "N", sampling.frames_in_flight, 1, 16,
                            "1 measures latency, and more measure throughput (default 1)"),
               flag("--readback", sampling.readback, "Count the copy to the CPU as part of a frame"),
               flag("--png", sampling.png, "Count that copy and PNG encoding as part of a frame"),
               flag("--stable-power", sampling.stable_power, "Lock the GPU's clocks (Windows, in Developer Mode)")});
}

void add_capture_arguments(Command& command, bench::CaptureOptions& capture) {
    add_group(command, "Another program's frames",
              {count_option("--warm-up-frames", "N", capture.warm_up_frames, 0, limits::frames,
                            "Leave out the first N frames of each run (default 0)"),
               text_option("--process", "NAME", capture.process, "Judge only this program of a PresentMon capture")});
}

void add_criteria_arguments(Command& command, bench::Criteria& criteria) {
    const auto add_metric = [&metrics = criteria.rules.metrics](std::string_view word) {
        if (std::ranges::find(metrics, word) == metrics.end()) metrics.emplace_back(word);
    };
    const auto add_failure = [&criteria](std::string_view word) {
        using enum DiagnosticKind;
        criteria.policy.forbid(word == "inconclusive" ? inconclusive : word == "missing" ? missing : picture);
        criteria.needs_every_baseline |= word == "missing";
    };
    const auto add_budget = [&criteria](const std::string& text) {
        criteria.budgets.push_back(bench::parse_budget(text));
    };
    add_group(
        command, "Judging",
        {threshold_option(criteria.rules.threshold),
         words_option("--metric", {"frame", "gpu", "cpu", "mean", "p95", "p99", "none"},
                      "The times to judge (default frame, gpu and stutter); none judges budgets alone", add_metric),
         {"--budget", Argument::Count::many, "MEASURE=LIMIT",
          "Fail above a limit, as in draws=40, gpu_ms=2.5 or pixel_invocations=+10%", add_budget},
         words_option("--fail-on", {"inconclusive", "missing", "picture"},
                      "Fail also on pictures that differ, or on a benchmark that only the candidate has", add_failure),
         flag("--force", criteria.force, "Compare even when the programs, devices or settings differ")});
}

void add_report_arguments(Command& command, BenchOutputs& outputs) {
    add_group(command, "Output",
              {flag("--json", outputs.json, "Print one JSON document in place of the tables"),
               path_option("--markdown", "FILE", outputs.markdown, "Write the tables as Markdown"),
               path_option("--html", "FILE", outputs.html, "Write a report with plots, as one file")});
}

/// Finds a wrong output path before minutes are spent on measuring.
void check_outputs(const BenchOutputs& outputs, const std::vector<Path>& inputs) {
    const std::vector<Output> files{{outputs.result, FileKind{"a benchmark result", "", R"("context")", 32}},
                                    {outputs.markdown, markdown_kind},
                                    {outputs.html, html_kind},
                                    {outputs.csv, FileKind{"a table of frames", ".csv", "benchmark,side,"}},
                                    {outputs.trace, FileKind{"a trace", "", R"("traceEvents")"}}};
    refuse_overwrites(files, {inputs.begin(), inputs.end()});
    OutputBatch dry_run;
    // Opening a pipe and closing it would end its reader.
    for (const Output& file : files)
        if (std::error_code absent; file.path && !is_other(*file.path, absent)) dry_run.add(*file.path, "");
}

ExitCode deliver_outcome(const bench::Outcome& outcome, const BenchOutputs& outputs,
                         std::string (*json_report)(const bench::Outcome&)) {
    OutputBatch files;
    if (outputs.result) files.add(*outputs.result, bench::result_report(outcome));
    if (outputs.markdown) files.add(*outputs.markdown, bench::markdown_report(outcome));
    if (outputs.html) files.add(*outputs.html, bench::html_report(outcome));
    if (outputs.csv) files.add(*outputs.csv, bench::csv_report(outcome));
    if (outputs.trace) files.add(*outputs.trace, bench::trace_report(outcome));
    print_text(outputs.json ? json_report(outcome) : bench::terminal_report(outcome));
    files.commit();
    return outcome.exit_code();
}

std::string describe_frame_rate(double frame_ms) {
    return format_text("{:.1f} FPS, {} a frame", 1000 / frame_ms, bench::time_text(frame_ms));
}

struct BenchRequest {
    bench::Measurement measurement;
    std::string input;
    int runs = 0;
    bool no_busy_wait = false;
    std::vector<std::string> against_options;
    BenchOutputs outputs;
};

Argument command_option(const std::string& name, std::vector<std::string>& words, std::string help) {
    const auto accept = [name, &words](const std::string& line) {
        words = blame(name, [&] { return os::split_command(line, os::system_name() == "windows"); });
    };
    return {name, Argument::Count::one, "COMMAND", std::move(help), accept};
}

bench::Outcome measure_with_status(const bench::Measurement& measurement) {
    // A long run shows its own frame rate each second; short ones are shown here as they end.
    const bool live = os::stderr_is_terminal() && measurement.sampling.seconds > 1;
    StatusLine status;
    const auto launch = [live](const Path& program, const bench::RunRequest& run) {
        return bench::run_in_child_process(program, run, live && !run.trial);
    };
    const auto show = [&](const bench::Benchmark& benchmark, const bench::Run& run) {
        if (live && benchmark.origin == bench::Origin::renderer) return;
        status.show(format_text("{}  ({}, run {})", describe_frame_rate(run.measures.find("frame_ms").value_or(0)),
                                benchmark.name, benchmark.runs.size() + 1));
    };
    return bench::measure(measurement, {launch}, show);
}

ExitCode run_bench(BenchRequest& request) {
    bench::Measurement& measurement = request.measurement;
    if (request.input.empty() == measurement.command.empty())
        throw InputError(request.input.empty() ? "INPUT or --command is required; see --help"
                                               : "give either INPUT or --command");
    measurement.allow_busy_wait = !request.no_busy_wait;
    measurement.program = os::program_path();
    measurement.input = utf8_path(request.input);
    measurement.schedule.runs = request.runs;
    measurement.against.options = bench::parse_assignments(request.against_options);
    measurement.is_stored = request.outputs.result.has_value();
    measurement.check_inputs = [&](const std::vector<Path>& inputs) { check_outputs(request.outputs, inputs); };
    measurement.check_inputs({measurement.input, measurement.stored_baseline.value_or(""),
                              measurement.against.input.value_or(""), measurement.against.program.value_or("")});
    return deliver_outcome(measure_with_status(measurement), request.outputs, bench::result_and_verdict_report);
}

ExitCode report_one_run(const bench::RunRequest& request) {
    StatusLine status;
    bench::serve_run(request, [&](double ms) { status.show(describe_frame_rate(ms)); });
    return ExitCode::ok;
}

void refuse_newer_protocol(const std::string& asked) {
    if (asked != std::to_string(bench::protocol_version))
        throw InputError(format_text("this build speaks version {} of the benchmark protocol, and was asked for {}",
                                     bench::protocol_version, asked));
}

struct BenchCompareRequest {
    std::string baseline;
    std::string candidate;
    bench::CaptureOptions capture;
    bench::Criteria criteria;
    BenchOutputs outputs;
};

ExitCode run_bench_compare(BenchCompareRequest& request) {
    request.capture.kept.clear();
    if (request.outputs.html) request.capture.kept = {"gpu_ms", "cpu_ms"}; // for its plots
    check_outputs(request.outputs, {utf8_path(request.baseline), utf8_path(request.candidate)});
    const bench::Outcome outcome = bench::judge_files(utf8_path(request.baseline), utf8_path(request.candidate),
                                                      request.capture, request.criteria);
    check_outputs(request.outputs, outcome.baseline->files);
    check_outputs(request.outputs, outcome.candidate.files);
    return deliver_outcome(outcome, request.outputs, bench::verdict_report);
}

struct TrendRequest {
    std::vector<std::string> results;
    double threshold = 0.005;
    BenchOutputs outputs;
};

ExitCode run_trend(const TrendRequest& request) {
    const BenchOutputs& outputs = request.outputs;
    std::vector<Path> paths;
    paths.reserve(request.results.size());
    for (const std::string& result : request.results) paths.push_back(utf8_path(result));
    check_outputs(outputs, paths);
    const bench::Trend trend = bench::find_trend(bench::read_history(paths), request.threshold);
    for (const bench::TrendResult& result : trend.results) paths.push_back(result.path);
    check_outputs(outputs, paths);

    OutputBatch files;
    if (outputs.markdown) files.add(*outputs.markdown, bench::markdown_report(trend));
    if (outputs.html) files.add(*outputs.html, bench::html_report(trend));
    print_text(outputs.json ? bench::json_report(trend) : bench::terminal_report(trend));
    files.commit();
    return ExitCode::ok;
}

} // namespace

Command bench_command() {
    auto request = std::make_shared<BenchRequest>();
    bench::Measurement& measurement = request->measurement;
    BenchOutputs& outputs = request->outputs;
    Command command{
        .name = "bench",
        .summary = "Time the frames of an input, a suite or your own program, and say whether they got slower",
        .examples =
            "Examples:\n"
            "  frameproof bench scene.json -o result.json\n"
            "  frameproof bench new.hlsl --against old.hlsl --html report.html\n"
            "  frameproof bench suite.json --against-program old/frameproof\n"
            "  frameproof bench --command 'new/engine --csv {output}' --against-command 'old/engine --csv {output}'\n"
            "  frameproof bench model.glb --sweep size=1280x720,1920x1080 --budget draws=40",
        .arguments = {text_option("INPUT", "", request->input, "A scene, model, pixel shader or suite"),
                      command_option("--command", measurement.command,
                                     "Time your own program, which writes its frame times to {output}")},
        .run = [request] { return run_bench(*request); }};
    add_group(
        command, "Measuring",
        {count_option("--runs", "N", request->runs, 1, 10'000,
                      "Process runs on a side (default 10, or as many as a comparison needs)"),
         number_option("--max-time", "SECONDS", measurement.schedule.seconds, 0, limits::seconds,
                       "Stop seeking a benchmark's verdict after this long (default 300)"),
         list_option("--sweep", "NAME=A,B...", measurement.sweeps,
                     "Measure each value of a render option, of ID.PROPERTY or of define=MACRO"),
         list_option("--filter", "GLOB", measurement.selection.filters, "Only the suite's cases whose names match"),
         list_option("--tag", "TAG", measurement.selection.tags, "Only the suite's cases with this tag"),
         list_option("--skip-tag", "TAG", measurement.selection.skipped_tags,
                     "Leave out the suite's cases with this tag")});
    add_sampling_arguments(command, measurement.sampling);
    add_group(command, "Measuring",
              {flag("--no-busy-wait", request->no_busy_wait,
                    "Sleep while waiting for a GPU, which is noisier than spinning")});
    add_capture_arguments(command, measurement.capture);
    add_group(command, "Baseline",
              {path_option("--against", "INPUT", measurement.against.input, "Measure this input too, in turns"),
               command_option("--against-command", measurement.against.command, "Time this program too, in turns"),
               path_option("--against-program", "FILE", measurement.against.program,
                           "Measure the baseline with another frameproof build"),
               list_option("--against-option", "NAME=VALUE", request->against_options,
                           "Measure the baseline with this option changed, as in msaa=1"),
               path_option("--baseline", "FILE", measurement.stored_baseline,
                           "Compare with a stored result, or with captures")});
    add_criteria_arguments(command, measurement.criteria);
    add_group(command, "Output",
              {path_option("-o,--output", "FILE", outputs.result, "Write the result, as Google Benchmark JSON"),
               text_option("--label", "TEXT", measurement.label, "Name the result, as by its commit, for trend"),
               path_option("--csv", "FILE", outputs.csv, "Write a row for each frame"),
               path_option("--trace", "FILE", outputs.trace, "Write a timeline that Perfetto opens")});
    add_report_arguments(command, outputs);
    add_render_options(command, measurement.options);
    return command;
}

/// The process that `bench` starts for each run. It is hidden from --help.
Command bench_run_command() {
    auto request = std::make_shared<bench::RunRequest>();
    const auto set_input = [request](const std::string& text) { request->input = utf8_path(text); };
    const auto set_frame = [request](const std::string& text) {
        count_option("--frame", "", request->frame.emplace(), 0, limits::frames, "").accept(text);
    };
    Command command{
        .name = "bench-run",
        .arguments = {required(
                          {"--protocol", Argument::Count::one, "N", "The caller's version", refuse_newer_protocol}),
                      required({"--input", Argument::Count::one, "FILE", "What to render", set_input}),
                      flag("--busy-wait", request->sampling.busy_wait, "Spin while waiting for the GPU"),
                      flag("--trial", request->trial, "Only draw the first frame, and return it"),
                      {"--frame", Argument::Count::one, "N", "Draw only this frame of the sequence", set_frame}},
        .run = [request] { return report_one_run(*request); }};
    add_sampling_arguments(command, request->sampling);
    add_render_options(command, request->options);
    return command;
}

Command bench_compare_command() {
    auto request = std::make_shared<BenchCompareRequest>();
    Command command{.name = "bench-compare",
                    .summary = "Judge two stored results or captures: of frameproof, PresentMon, Unreal and others",
                    .examples = "Examples:\n"
                                "  frameproof bench-compare main.json branch.json --threshold 3 --markdown summary.md\n"
                                "  frameproof bench-compare captures/before captures/after --metric p99",
                    .arguments = {required(text_option("BASELINE", "", request->baseline,
                                                       "The earlier result, CSV capture, or folder of captures")),
                                  required(text_option("CANDIDATE", "", request->candidate, "The one to judge"))},
                    .run = [request] { return run_bench_compare(*request); }};
    add_capture_arguments(command, request->capture);
    add_criteria_arguments(command, request->criteria);
    Policy& policy = request->criteria.policy;
    add_policy_arguments(command, policy);
    command.arguments.push_back({"--lenient", Argument::Count::flag, "", "Judge what can be read of a faulty capture",
                                 [&policy](const std::string& on) {
                                     if (on == "true") policy.allow(DiagnosticKind::guess);
                                 }});
    add_report_arguments(command, request->outputs);
    return command;
}

Command trend_command() {
    auto request = std::make_shared<TrendRequest>();
    Command command{.name = "trend",
                    .summary = "Plot stored benchmark results over time, and find where they changed",
                    .examples = "Example:\n  frameproof trend history/*.json --html trend.html",
                    .arguments = {required(list_option("RESULT", "", request->results,
                                                       "Results, oldest first, or a folder of them")),
                                  threshold_option(request->threshold)},
                    .run = [request] { return run_trend(*request); }};
    add_report_arguments(command, request->outputs);
    return command;
}

} // namespace frameproof::cli
