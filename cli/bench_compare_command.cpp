#include "cli/commands.h"

#include "bench/judge/result_file.h"
#include "bench/report/report.h"
#include "cli/bench_arguments.h"

namespace frameproof::cli {
namespace {

struct BenchCompareRequest {
    std::string baseline;
    std::string candidate;
    bench::Criteria criteria;
    BenchOutputs outputs;
};

ExitCode run_bench_compare(const BenchCompareRequest& request) {
    check_outputs(request.outputs, {utf8_path(request.baseline), utf8_path(request.candidate)});
    bench::Result baseline = bench::read_result(utf8_path(request.baseline));
    bench::Result candidate = bench::read_result(utf8_path(request.candidate));
    return deliver_outcome(bench::judge_results(std::move(baseline), std::move(candidate), request.criteria),
                           request.outputs, bench::verdict_report);
}

} // namespace

Command bench_compare_command() {
    auto request = std::make_shared<BenchCompareRequest>();
    Command command{
        .name = "bench-compare",
        .summary = "Judge two stored results, of frameproof or of any Google Benchmark program",
        .examples = "Example:\n  frameproof bench-compare main.json branch.json --threshold 3 --markdown summary.md",
        .arguments = {required(text_option("BASELINE", "", request->baseline, "The earlier result")),
                      required(text_option("CANDIDATE", "", request->candidate, "The result to judge"))},
        .run = [request] { return run_bench_compare(*request); }};
    add_criteria_arguments(command, request->criteria);
    add_report_arguments(command, request->outputs);
    return command;
}

} // namespace frameproof::cli
