#include "cli/commands.h"

#include "cli/terminal.h"
#include "cli/watching.h"
#include "golden/report/report.h"
#include "golden/run/approve.h"
#include "golden/run/results_folder.h"
#include "golden/run/runner.h"
#include "golden/suite/base_options.h"
#include "renderer/batch/input_files.h"
#include "renderer/batch/overwrite_check.h"
#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/core/text.h"
#include "renderer/core/write_file.h"

#include <set>
#include <utility>

namespace frameproof::cli {
namespace {

struct TestArguments {
    std::vector<std::string> inputs;
    std::optional<Path> against;
    RunOptions run;
    Options overrides;
    bool list = false;
    bool watch = false;
    bool as_json = false;
};

Suite load_inputs(const TestArguments& arguments) {
    const auto is_hlsl = [](const std::string& name) { return lower_extension(utf8_path(name)).starts_with(".hlsl"); };
    if (std::ranges::all_of(arguments.inputs, is_hlsl)) return load_tests(arguments.inputs, arguments.overrides);
    if (arguments.inputs.size() > 1) throw InputError("give one suite, or any number of .hlsl files of tests");
    if (const Path file = utf8_path(arguments.inputs.front());
        is_rendered_file(file) && lower_extension(file) != ".json")
        throw InputError(to_utf8(file), "this is not a suite; make it the 'input' of a case");
    // Results and reports hold what follows from these paths, and should not tell where a checkout lies.
    return load_suite(relative_path(utf8_path(arguments.inputs.front())), arguments.overrides);
}

Suite load_base(const TestArguments& arguments, const Path& file, const Suite& suite) {
    if (suite.goldens.empty()) throw InputError("--against is for suites; tests in HLSL state their own expectations");
    if (std::error_code absent; equivalent(file, suite.document->path, absent))
        advise("--against", "the suite is its own base, so this shows only that it draws the same twice");
    const DiagnosticLog unheard({}, DiagnosticLog::Mode::silent);
    return load_suite(relative_path(file), options_for_base(arguments.overrides, suite.document->path, file));
}

void list_cases(const std::vector<const Case*>& cases, bool as_json) {
    Json::Array entries;
    std::string lines;
    for (const Case* item : cases) {
        entries.emplace_back(Json::Object{{"name", item->name},
                                          {"input", to_utf8(item->input)},
                                          {"tags", Json::Array(item->tags.begin(), item->tags.end())}});
        lines += item->name + '\n';
        if (item->fault) relay(*item->fault);
    }
    print_text(as_json ? to_json_text(Json::Object{{"cases", entries}}) : lines);
}

std::string describe_case(const CaseResult& result) {
    std::string text = format_text("{:<8} {}", result.status_name(), result.name);
    if (result.tries > 1) text += format_text(" (try {})", result.tries);
    if (result.status == Status::known) return format_text("{}: {}", text, result.known_failure);
    for (const std::vector<std::string>& lines : {result.reasons, result.explanation.sentences()})
        for (const std::string& line : lines) text += replace_all('\n' + line, "\n", "\n         ");
    return text;
}

std::string describe_run(const Report& report) {
    const RunResults& run = report.runs().front();
    std::string text;
    for (const CaseResult& result : run.cases)
        if (result.is_ok() && result.status < Status::passed) text += describe_case(result) + '\n';
    for (const std::string& name : run.unused_goldens) text += format_text("unused golden: {}\n", name);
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

ExitCode run_once(const TestArguments& arguments, RunOptions options) {
    std::vector<std::optional<Path>> inputs{utf8_path(arguments.inputs.front()), arguments.against};
    check_report_paths(inputs, options); // also before loading, since a refusal clears the results
    const Suite suite = load_inputs(arguments);
    if (arguments.against) options.against = load_base(arguments, *arguments.against, suite);
    for (const Case& item : suite.cases) inputs.insert(inputs.end(), {item.input, item.mask});
    check_report_paths(inputs, options);

    if (options.watch && !begin_watched_run(suite, options)) return ExitCode::ok;

    StatusLine status;
    std::vector<std::string> last_reasons;
    std::set<std::string> has_run;
    options.on_result = [&](const CaseResult& result, size_t done, size_t total) {
        // As with every command, errors go to stderr.
        has_run.insert(result.name);
        // One that fails all the tests of a file is given once.
        const bool repeats = std::exchange(last_reasons, result.reasons) == result.reasons;
        if (result.status == Status::error)
            print_message(describe_case(
                repeats ? CaseResult{.name = result.name, .status = result.status, .reasons = {"the same"}} : result));
        else if (!result.is_ok() && !arguments.as_json)
            print_text(describe_case(result) + '\n');
        status.show(format_text("{} of {}: {}", done, total, result.name));
    };
    options.on_finish = [&](const RunResults& run, OutputBatch& files) {
        stage_reports(run, options.junit, files);
        // If stdout cannot be written, that shows before any golden is replaced.
        if (arguments.as_json)
            print_text(to_json_text(run.to_json()));
        else if (std::ranges::count(run.cases, Status::updated, &CaseResult::status) > 0)
            print_text("writing the goldens\n");
    };
    const RunResults run = run_suite(suite, options);
    for (const CaseResult& result : run.cases)
        if (!arguments.as_json && !result.is_ok() && !has_run.contains(result.name))
            print_text(format_text("{:<8} {}, as before\n", result.status_name(), result.name));
    if (!arguments.as_json) print_text(describe_run(Report({run})));
    return run.exit_code();
}

ExitCode test_suite(const TestArguments& arguments) {
    if (arguments.list) {
        const Suite suite = load_inputs(arguments);
        list_cases(take_shard(choose_cases(suite, arguments.run), arguments.run.shard), arguments.as_json);
        return ExitCode::ok;
    }
    const RunOptions& options = arguments.run;
    if (options.per_adapter && !options.update) throw InputError("--per-adapter needs --update");
    if (arguments.against && options.update)
        throw InputError("--against uses no goldens, so there are none to --update");
    if (options.retries > 0 && options.update)
        throw InputError("--retries cannot be used with --update, which would accept a flaky first try");
    if (arguments.watch && options.update)
        throw InputError("--watch cannot be used with --update, which would accept every change");
    if (arguments.watch && arguments.against) throw InputError("--watch cannot be used with --against");
    const auto lock = lock_results(options.results);
    if (!arguments.watch) return run_once(arguments, options);
    watch_files(arguments.inputs, [&](Watch& watch) {
        RunOptions watched = options;
        watched.watch = &watch;
        run_once(arguments, watched);
    });
}

struct ApproveArguments {
    std::optional<Path> results;
    ApproveOptions options;
};

ExitCode approve_results(const ApproveArguments& arguments) {
    ApproveOptions options = arguments.options;
    options.on_staged = [](size_t count) {
        print_text(format_text("approving {} golden{}\n", count, count == 1 ? "" : "s"));
    };
    const std::vector<Path> goldens = approve_candidates(RunResults::load(arguments.results.value_or("")), options);
    for (const Path& golden : goldens) print_text(format_text("wrote {}\n", to_utf8(golden.lexically_normal())));
    if (goldens.empty()) print_text("nothing to approve: no case failed\n");
    return ExitCode::ok;
}

} // namespace

Command test_command() {
    auto given = std::make_shared<TestArguments>();
    RunOptions& run = given->run;
    Command command{
        .name = "test",
        .summary = "Check the cases of a suite against their goldens, or run tests written in HLSL",
        .examples = "Render options replace those of every case.\n\n"
                    "Examples:\n"
                    "  frameproof test suite.json --update\n"
                    "  frameproof test tests/packing.hlsl 'tests/brdf/*.hlsl'\n"
                    "  frameproof test suite.json --against ../main/suite.json\n"
                    "  frameproof test suite.json --warp --shard 2/4 --results results-2\n"
                    "  frameproof test suite.json --adapter hardware --tolerance cross-device",
        .arguments = {required(list_option("SUITE", "FILE", given->inputs,
                                           "The suite's JSON file; or .hlsl files of tests, or globs of them")),
                      flag("--update", run.update, "Write the goldens that are missing or do not match"),
                      flag("--per-adapter", run.per_adapter, "With --update, write them for this adapter alone"),
                      path_option("--against", "SUITE", given->against,
                                  "Compare with what that suite draws now, in place of goldens"),
                      count_option("--retries", "N", run.retries, 0, 100,
                                   "Try a case that fails up to N times more; if it then passes, it is flaky"),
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

                      flag("--ignore-budgets", run.ignore_budgets, "Do not check budgets on counters"),
                      {"--results", Argument::Count::one, "DIR",
                       "Where reports and candidates go (default frameproof-results)",
                       [&run](const std::string& text) { run.results = utf8_path(text); }},
                      path_option("--junit", "FILE", run.junit, "Where JUnit XML goes (default: with the results)"),
                      watch_flag(given->watch),
                      flag("--list", given->list, "Print the names of the cases, and run nothing"),
                      flag("--json", given->as_json, "Print one JSON document")},
        .run = [given] { return test_suite(*given); },
        .on_refusal =
            [given] {
                if (!given->list) clear_passing_results(given->run.results, given->run.junit);
            }};
    add_render_options(command, given->overrides);
    return command;
}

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
                      flag("--per-adapter", options.per_adapter, "Only for the adapter that rendered them"),
                      text_option("--run", "ID", options.run, "Refuse the results of any other run"),
                      flag("--force", options.force, "Replace a golden even if it has changed since the run"),
                      root_option(options.roots)},
        .run = [given] { return approve_results(*given); }};
}

} // namespace frameproof::cli
