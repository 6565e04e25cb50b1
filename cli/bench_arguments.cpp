#include "cli/bench_arguments.h"

#include "bench/report/numbers.h"
#include "bench/report/report.h"
#include "cli/overwrite_check.h"
#include "cli/terminal.h"
#include "renderer/core/format.h"
#include "renderer/core/limits.h"
#include "renderer/core/text.h"
#include "renderer/core/write_file.h"

#include <algorithm>

namespace frameproof::cli {
namespace {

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

} // namespace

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
    const auto add_failure = [&on = criteria.fail_on](std::string_view word) {
        (word == "inconclusive" ? on.inconclusive : word == "missing" ? on.missing : on.picture) = true;
    };
    const auto add_budget = [&criteria](const std::string& text) {
        criteria.budgets.push_back(bench::parse_budget(text));
    };
    add_group(
        command, "Judging",
        {threshold_option(criteria.rules.threshold),
         words_option("--metric", {"frame", "gpu", "cpu", "p95", "p99"}, "The times to judge (default frame and gpu)",
                      add_metric),
         {"--budget", Argument::Count::many, "MEASURE=LIMIT",
          "Fail above a limit, as in draws=40, gpu_ms=2.5 or pixel_invocations=+10%", add_budget},
         words_option("--fail-on", {"inconclusive", "missing", "picture"},
                      "Fail also on no verdict, a benchmark on one side only, or pictures that differ", add_failure),
         flag("--force", criteria.force, "Compare even when the devices or settings differ")});
}

void add_report_arguments(Command& command, BenchOutputs& outputs) {
    add_group(command, "Output",
              {flag("--json", outputs.json, "Print one JSON document in place of the tables"),
               path_option("--markdown", "FILE", outputs.markdown, "Write the tables as Markdown"),
               path_option("--html", "FILE", outputs.html, "Write a report with plots, as one file")});
}

void check_outputs(const BenchOutputs& outputs, const std::vector<std::optional<Path>>& inputs) {
    const std::vector<Output> files{{outputs.result, FileKind{"a benchmark result", "", R"("context")", 32}},
                                    {outputs.markdown, markdown_kind},
                                    {outputs.html, html_kind},
                                    {outputs.csv, FileKind{"a table of frames", ".csv", "benchmark,side,"}},
                                    {outputs.trace, FileKind{"a trace", "", R"("traceEvents")"}}};
    refuse_overwrites(files, inputs);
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

} // namespace frameproof::cli
