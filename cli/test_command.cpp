#include "cli/commands.h"

#include "cli/overwrite_check.h"
#include "cli/terminal.h"
#include "golden/report/report.h"
#include "golden/run/runner.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/core/write_file.h"

namespace frameproof::cli {
namespace {

struct TestArguments {
    std::optional<Path> suite;
    RunOptions run;
    Options overrides;
    bool list = false;
    bool as_json = false;
};

void list_cases(const std::vector<const Case*>& cases, bool as_json) {
    Json::Array entries;
    std::string lines;
    for (const Case* item : cases) {
        entries.emplace_back(Json::Object{{"name", item->name},
                                          {"input", to_utf8(item->input)},
                                          {"tags", Json::Array(item->tags.begin(), item->tags.end())}});
        lines += item->name + '\n';
    }
    print_text(as_json ? to_json_text(Json::Object{{"cases", entries}}) : lines);
}

std::string describe_case(const CaseResult& result) {
    std::string text = format_text("{:<8} {}", result.status_name(), result.name);
    for (const std::string& reason : result.reasons) text += "\n         " + replace_all(reason, "\n", "\n         ");
    return text;
}

std::string describe_run(const Report& report) {
    const RunResults& run = report.runs().front();
    std::string text;
    for (const std::string& name : run.unused_goldens) text += format_text("unused golden: {}\n", name);
    if (run.fails_for_warnings())
        for (const std::string& warning : run.warnings) text += format_text("--strict: {}\n", warning);
    if (const std::string note = report.elsewhere_note(); !note.empty()) text += note + '\n';
    text += format_text("{} in {:.2f} s\n", report.tally(), run.seconds);
    if (run.exit_code() != ExitCode::ok) text += format_text("Look:    {}\n", to_utf8(run.folder / html_file));
    if (const std::string command = approve_hint(run); !command.empty()) text += format_text("Approve: {}\n", command);
    return text;
}

void check_report_paths(const std::vector<std::optional<Path>>& inputs, const RunOptions& options) {
    refuse_overwrites({{options.results / results_file},
                       {options.results / html_file},
                       {options.results / markdown_file},
                       options.junit ? Output{options.junit, junit_kind} : Output{options.results / junit_file}},
                      inputs);
}

void report_run(const RunResults& run, const TestArguments& arguments, OutputBatch& files) {
    const Report report({run});
    const std::string json = to_json_text(run.to_json());
    files.add(run.folder / html_file, to_html(report, run.folder));
    files.add(run.folder / markdown_file, to_markdown(report));
    files.add(arguments.run.junit.value_or(run.folder / junit_file), to_junit(report));
    files.add(run.folder / results_file, json);
    print_text(arguments.as_json ? json : describe_run(report));
}

RunResults run_with_progress(const Suite& suite, const TestArguments& arguments) {
    std::optional<StatusLine> status(std::in_place);
    RunOptions options = arguments.run;
    options.strict = arguments.overrides.has("strict");
    options.on_result = [&](const CaseResult& result, size_t done, size_t total) {
        // As with every command, errors go to stderr.
        if (result.status == Status::error)
            print_message(describe_case(result));
        else if (result.status < Status::passed && !arguments.as_json)
            print_text(describe_case(result) + '\n');
        status->show(format_text("{} of {}: {}", done, total, result.name));
    };
    options.on_finish = [&](const RunResults& run, OutputBatch& files) {
        status.reset();
        report_run(run, arguments, files);
    };
    return run_suite(suite, options);
}

RunResults load_and_run(const TestArguments& arguments) {
    std::vector inputs{arguments.suite};
    check_report_paths(inputs, arguments.run);
    const auto lock = lock_results(arguments.run.results);
    try {
        if (arguments.run.per_adapter && !arguments.run.update) throw InputError("--per-adapter needs --update");
        const Suite suite = load_suite(arguments.suite.value_or(""), arguments.overrides);
        for (const Case& item : suite.cases) inputs.insert(inputs.end(), {item.input, item.mask});
        check_report_paths(inputs, arguments.run);
        return run_with_progress(suite, arguments);
    } catch (const InputError&) {
        check_report_paths(inputs, arguments.run);
        clear_passing_results(arguments.run.results, arguments.run.junit);
        throw;
    }
}

ExitCode test_suite(const TestArguments& arguments) {
    if (arguments.list) {
        const Suite suite = load_suite(arguments.suite.value_or(""), arguments.overrides);
        list_cases(take_shard(select_cases(suite, arguments.run.selection), arguments.run.shard), arguments.as_json);
        return ExitCode::ok;
    }
    const RunResults run = load_and_run(arguments);

    return run.exit_code();
}

} // namespace

Command test_command() {
    auto given = std::make_shared<TestArguments>();
    RunOptions& run = given->run;
    Command command{
        .name = "test",
        .summary = "Render the cases of a suite and check them against their goldens",
        .examples = "Render options replace those of every case.\n\n"
                    "Examples:\n"
                    "  frameproof test suite.json --update\n"
                    "  frameproof test suite.json --warp --shard 2/4 --results results-2\n"
                    "  frameproof test suite.json --adapter hardware --tolerance cross-device",
        .arguments = {required(path_option("SUITE", "FILE", given->suite, "The suite's JSON file")),
                      flag("--update", run.update, "Write the goldens that are missing or do not match"),
                      flag("--per-adapter", run.per_adapter, "With --update, write them for this adapter alone"),
                      list_option("--filter", "GLOB", run.selection.filters, "Only the cases whose names match"),
                      list_option("--tag", "TAG", run.selection.tags, "Only the cases with this tag"),
                      list_option("--skip-tag", "TAG", run.selection.skipped_tags, "Not the cases with this tag"),
                      {"--shard", Argument::Count::one, "I/N", "Only the Ith of N shares of the cases, from 1",
                       [&run](const std::string& text) { run.shard = Shard::parse(text); }},
                      count_option("-j,--jobs", "N", run.jobs, 1, 256,
                                   "How many cases run at once (default: by the cases, cores and device)"),
                      {"--tolerance", Argument::Count::one, "exact|default|cross-device",
                       "Replace the preset of every case",
                       [&run](const std::string& text) { run.tolerance = Tolerance::parse(text); }},
                      flag("--fail-on-unused", run.fail_on_unused, "Fail also when a golden belongs to no case"),

                      flag("--ignore-budgets", run.ignore_budgets, "Do not warn that only 'bench' checks budgets"),
                      {"--results", Argument::Count::one, "DIR",
                       "Where reports and candidates go (default frameproof-results)",
                       [&run](const std::string& text) { run.results = utf8_path(text); }},
                      path_option("--junit", "FILE", run.junit, "Where JUnit XML goes (default: with the results)"),
                      flag("--list", given->list, "Print the names of the cases, and run nothing"),
                      flag("--json", given->as_json, "Print one JSON document")},
        .run = [given] { return test_suite(*given); }};
    add_render_options(command, given->overrides);
    return command;
}

} // namespace frameproof::cli
