#pragma once

#include "bench/judge/capture.h"
#include "bench/judge/outcome.h"
#include "bench/run/sampler.h"
#include "cli/command.h"

/// What the benchmark commands share.
namespace frameproof::cli {

struct BenchOutputs {
    std::optional<Path> result;
    std::optional<Path> markdown;
    std::optional<Path> html;
    std::optional<Path> csv;
    std::optional<Path> trace;
    bool json = false;
};

/// --threshold, which is given in percent. Its default is the value that `fraction` has now.
Argument threshold_option(double& fraction);

/// Adds arguments under a heading of --help.
void add_group(Command& command, const std::string& heading, std::vector<Argument> arguments);

void add_sampling_arguments(Command& command, bench::Sampling& sampling);
void add_capture_arguments(Command& command, bench::CaptureOptions& capture);
void add_criteria_arguments(Command& command, bench::Criteria& criteria);
/// Those outputs that need no frames.
void add_report_arguments(Command& command, BenchOutputs& outputs);

/// Finds a wrong output path before minutes are spent on measuring. Throws InputError or OutputError.
void check_outputs(const BenchOutputs& outputs, const std::vector<std::optional<Path>>& inputs);

/// Writes the files, and prints the tables or `json_report`. Returns the command's exit code.
ExitCode deliver_outcome(const bench::Outcome& outcome, const BenchOutputs& outputs,
                         std::string (*json_report)(const bench::Outcome&));

/// "60.0 FPS, 16.67 ms a frame".
std::string describe_frame_rate(double frame_ms);

} // namespace frameproof::cli
