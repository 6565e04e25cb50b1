#include "cli/commands.h"

#include "bench/report/report.h"
#include "cli/bench_arguments.h"

namespace frameproof::cli {
namespace {

struct BenchCompareRequest {
    std::string baseline;
    std::string candidate;
    bench::CaptureOptions capture;
    bench::Criteria criteria;
    BenchOutputs outputs;
};

ExitCode run_bench_compare(const BenchCompareRequest& request) {
    check_outputs(request.outputs, {utf8_path(request.baseline), utf8_path(request.candidate)});
    bench::Result baseline = bench::read_result_or_captures(utf8_path(request.baseline), request.capture);
    bench::Result candidate = bench::read_result_or_captures(utf8_path(request.candidate), request.capture);
    if (request.capture != bench::CaptureOptions{} && !baseline.holds(bench::Origin::capture) &&
        !candidate.holds(bench::Origin::capture))
        throw InputError("--warm-up-frames and --process apply to CSV captures, and both sides are stored results");
    return deliver_outcome(bench::judge_results(std::move(baseline), std::move(candidate), request.criteria),
                           request.outputs, bench::verdict_report);
}

} // namespace

Command bench_compare_command() {
    auto request = std::make_shared<BenchCompareRequest>();
    Command command{.name = "bench-compare",
                    .summary = "Judge two stored results or captures: of frameproof, PresentMon or Google Benchmark",
                    .examples = "Examples:\n"
                                "  frameproof bench-compare main.json branch.json --threshold 3 --markdown summary.md\n"
                                "  frameproof bench-compare captures/before captures/after --metric p99",
                    .arguments = {required(text_option("BASELINE", "", request->baseline,
                                                       "The earlier result, CSV capture, or folder of captures")),
                                  required(text_option("CANDIDATE", "", request->candidate, "The one to judge"))},
                    .run = [request] { return run_bench_compare(*request); }};
    add_capture_arguments(command, request->capture);
    add_criteria_arguments(command, request->criteria);
    add_report_arguments(command, request->outputs);
    return command;
}

} // namespace frameproof::cli
