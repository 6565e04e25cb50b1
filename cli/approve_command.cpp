#include "cli/commands.h"

#include "cli/terminal.h"
#include "golden/run/approve.h"
#include "renderer/core/format.h"

namespace frameproof::cli {
namespace {

struct ApproveArguments {
    std::optional<Path> results;
    ApproveOptions options;
};

ExitCode approve_results(const ApproveArguments& arguments) {
    ApproveOptions options = arguments.options;
    options.on_staged = [](const std::vector<Path>& goldens) {
        std::string text;
        for (const Path& golden : goldens) text += format_text("wrote {}\n", to_utf8(golden.lexically_normal()));
        print_text(text);
    };
    if (approve_candidates(RunResults::load(arguments.results.value_or("")), options).empty())
        print_text("nothing to approve\n");
    return ExitCode::ok;
}

} // namespace

Command approve_command() {
    auto given = std::make_shared<ApproveArguments>();
    ApproveOptions& options = given->options;
    return {
        .name = "approve",
        .summary = "Make the candidates of a results folder the goldens",
        .examples = "Examples:\n"
                    "  frameproof approve frameproof-results\n"
                    "  frameproof approve Downloads/results-2 \"water/*\" --suite tests/suite.json",
        .arguments = {required(path_option("RESULTS_DIR", "DIR", given->results, "What 'frameproof test' wrote")),
                      list_option("CASE", "NAME", options.cases, "Names or globs (default: every candidate)"),
                      path_option("--suite", "FILE", options.suite, "The suite, if it is not where the results say"),
                      flag("--per-adapter", options.per_adapter, "Only for the adapter that rendered them")},
        .run = [given] { return approve_results(*given); }};
}

} // namespace frameproof::cli
