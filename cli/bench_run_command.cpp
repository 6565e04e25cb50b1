#include "cli/commands.h"

#include "bench/run/protocol.h"
#include "cli/bench_arguments.h"
#include "cli/terminal.h"
#include "renderer/core/format.h"
#include "renderer/core/limits.h"
#include "renderer/core/log.h"
#include "renderer/core/write_file.h"

#include <memory>

namespace frameproof::cli {
namespace {

ExitCode report_one_run(const bench::RunRequest& request) {
    // They go in the report, since every run would print the same ones.
    const auto warnings = std::make_shared<std::vector<std::string>>();
    set_diagnostic_handler([warnings](const Diagnostic& diagnostic) {
        const std::string message = diagnostic.text();
        constexpr size_t most_kept = 100;
        if (warnings->size() < most_kept) warnings->emplace_back(message);
    });
    StatusLine status;
    bench::RunReport report = bench::sample_frames(request, [&](double ms) { status.show(describe_frame_rate(ms)); });
    report.warnings = *warnings;
    write_stdout(bench::encode_report(report));
    return ExitCode::ok;
}

void refuse_newer_protocol(const std::string& asked) {
    if (asked != std::to_string(bench::protocol_version))
        throw InputError(format_text("this build speaks version {} of the benchmark protocol, and was asked for {}",
                                     bench::protocol_version, asked));
}

} // namespace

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

} // namespace frameproof::cli
