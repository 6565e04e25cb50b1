#include "cli/commands.h"

#include "cli/terminal.h"
#include "golden/report/report.h"
#include "renderer/batch/overwrite_check.h"
#include "renderer/core/log.h"
#include "renderer/core/write_file.h"

namespace frameproof::cli {
namespace {

struct ReportArguments {
    std::vector<Path> inputs;
    std::optional<Path> html, junit, summary;
    bool allow_missing = false;
};

ExitCode merge_results(const ReportArguments& arguments) {
    const Report report = Report::load(arguments.inputs);
    // The files of a results folder are JSON and pictures, and so of none of these kinds.
    refuse_overwrites({{arguments.html, html_kind}, {arguments.junit, junit_kind}, {arguments.summary, markdown_kind}},
                      {arguments.inputs.begin(), arguments.inputs.end()});
    for (const std::string& sentence : report.missing_shards()) {
        if (!arguments.allow_missing) throw InputError(sentence + "; --allow-missing reports on the others");
        advise("", sentence);
    }
    for (const std::string& sentence : report.repeats()) advise("", sentence);
    OutputBatch files;
    if (arguments.html) files.add(*arguments.html, to_html(report, arguments.html->parent_path()));
    if (arguments.junit) files.add(*arguments.junit, to_junit(report));
    if (arguments.summary) files.add(*arguments.summary, to_markdown(report));
    print_text(report.verdicts() + '\n');
    files.commit();
    return ExitCode::ok;
}

} // namespace

Command report_command() {
    auto given = std::make_shared<ReportArguments>();
    return {.name = "report",
            .summary = "Join the results of tests and benchmarks, from any number of shards, into one report",
            .examples =
                "Example:\n  frameproof report results-1 results-2 bench.json -o report.html --summary summary.md",
            .arguments = {required({"RESULTS", Argument::Count::many, "PATH",
                                    "A folder that 'test' wrote, or a file of what 'bench --json' printed",
                                    [given](const std::string& text) { given->inputs.push_back(utf8_path(text)); }}),
                          required(path_option("-o,--output", "REPORT.html", given->html, "The HTML report")),
                          path_option("--junit", "FILE", given->junit, "Also write JUnit XML"),
                          path_option("--summary", "FILE", given->summary, "Also write a Markdown summary"),
                          flag("--allow-missing", given->allow_missing, "Mark a missing shard instead of refusing")},
            .run = [given] { return merge_results(*given); }};
}

} // namespace frameproof::cli
