#include "cli/commands.h"

#include "bench/report/report.h"
#include "cli/bench_arguments.h"
#include "cli/terminal.h"
#include "renderer/core/write_file.h"

namespace frameproof::cli {
namespace {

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
    check_outputs(outputs, {paths.begin(), paths.end()});
    const bench::Trend trend = bench::find_trend(bench::read_history(paths), request.threshold);

    OutputBatch files;
    if (outputs.markdown) files.add(*outputs.markdown, bench::markdown_report(trend));
    if (outputs.html) files.add(*outputs.html, bench::html_report(trend));
    print_text(outputs.json ? bench::json_report(trend) : bench::terminal_report(trend));
    files.commit();
    return ExitCode::ok;
}

} // namespace

Command trend_command() {
    auto request = std::make_shared<TrendRequest>();
    Command command{
        .name = "trend",
        .summary = "Plot stored benchmark results over time, and find where they changed",
        .examples = "Example:\n  frameproof trend history/*.json --html trend.html",
        .arguments = {required(list_option("RESULT", "", request->results,
                                           "Results, oldest first, or a folder of them named in that order")),
                      threshold_option(request->threshold)},
        .run = [request] { return run_trend(*request); }};
    add_report_arguments(command, request->outputs);
    return command;
}

} // namespace frameproof::cli
