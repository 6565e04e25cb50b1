#include "cli/commands.h"

#include "bench/run/protocol.h"
#include "cli/bench_arguments.h"
#include "cli/terminal.h"
#include "renderer/core/format.h"
#include "renderer/core/limits.h"
#include "renderer/core/log.h"
#include "renderer/core/output.h"

#include <mutex>

namespace frameproof::cli {
namespace {

/// Keeps warnings for the report, since every run would print the same ones.
class HeldWarnings {
public:
    HeldWarnings()
        : previous_(set_warning_handler([this](std::string_view message) {
              const std::scoped_lock lock(mutex_);
              if (messages_.size() < most_kept) messages_.emplace_back(message);
          })) {}
    HeldWarnings(const HeldWarnings&) = delete;
    HeldWarnings& operator=(const HeldWarnings&) = delete;
    ~HeldWarnings() { set_warning_handler(std::move(previous_)); }

    std::vector<std::string> take() {
        const std::scoped_lock lock(mutex_);
        return std::move(messages_);
    }

private:
    static constexpr size_t most_kept = 100;

    std::mutex mutex_;
    std::vector<std::string> messages_;
    WarningHandler previous_;
};

ExitCode report_one_run(const bench::RunRequest& request) {
    HeldWarnings warnings;
    StatusLine status;
    bench::RunReport report = bench::sample_frames(request, [&](double ms) { status.show(describe_frame_rate(ms)); });
    report.warnings = warnings.take();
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
