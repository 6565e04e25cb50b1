#include "cli/commands.h"

#include "bench/report/report.h"
#include "bench/run/measurement.h"
#include "bench/run/protocol.h"
#include "cli/bench_arguments.h"
#include "cli/terminal.h"
#include "renderer/core/format.h"
#include "renderer/core/limits.h"
#include "renderer/core/values.h"
#include "renderer/os/system.h"

namespace frameproof::cli {
namespace {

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
    check_outputs(request.outputs, {measurement.input, measurement.stored_baseline, measurement.against.input,
                                    measurement.against.program});
    return deliver_outcome(measure_with_status(measurement), request.outputs, bench::result_and_verdict_report);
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
                      "Process runs on a side (default 10; with --against, until there is a verdict)"),
         number_option("--max-time", "SECONDS", measurement.schedule.seconds, 0, limits::seconds,
                       "With --against, stop seeking a benchmark's verdict after this long (default 24)"),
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

} // namespace frameproof::cli
