#include "cli/program.h"

#include "cli/commands.h"
#include "cli/terminal.h"
#include "renderer/compiler/user_compiler.h"
#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/interrupt.h"
#include "renderer/core/log.h"
#include "renderer/core/progress.h"
#include "renderer/core/text.h"
#include "renderer/core/write_file.h"
#include "renderer/d3d/hlsl_compiler.h"
#include "renderer/os/system.h"
#include "version.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <CLI/Version.hpp>

#include <algorithm>
#include <atomic>
#include <sstream>

namespace frameproof::cli {
namespace {

constexpr int interrupted_exit_code = 130; // as shells report Ctrl-C

// CLI11 would take "[a,b]" for a list of two, so a word that starts with a bracket is given to it behind this.
constexpr char bracket_guard = '\x1F';

std::string unguarded(const std::string& word) {
    return word.substr(word.starts_with(bracket_guard) ? 1 : 0);
}

/// So that a command learns its --results even when an earlier argument is refused.
void accept_the_rest(const CLI::App& parser, const Command& command) {
    for (const Argument& argument : command.arguments)
        for (const std::string& value : parser.get_option(std::string(split(argument.names, ',').back()))->results())
            try {
                argument.accept(argument.count == Argument::Count::flag ? "true" : unguarded(value));
            } catch (const InputError&) {
                // The first refusal is the one to report.
            }
}

void declare_argument(CLI::App& parser, const Argument& argument) {
    CLI::Option* option = nullptr;
    if (argument.count == Argument::Count::flag) {
        const auto accept = [&argument](int64_t count) { argument.accept(count > 0 ? "true" : "false"); };
        option = parser.add_flag_function(argument.names, accept, argument.help);
    } else {
        const auto accept = [&argument](const CLI::results_t& values) {
            for (const std::string& value : values) argument.accept(unguarded(value));
            return true;
        };
        option = parser.add_option(argument.names, accept, argument.help)->type_name(argument.placeholder);
        const bool positional = !argument.names.starts_with('-');
        if (argument.count == Argument::Count::many && positional) option->expected(1, -1)->allow_extra_args();
        option->multi_option_policy(argument.count == Argument::Count::many ? CLI::MultiOptionPolicy::TakeAll
                                                                            : CLI::MultiOptionPolicy::TakeLast);
    }
    option->required(argument.required)->group(argument.group);
}

/// Refuses what the parser could not place, with a suggestion for a mistyped option or command.
void refuse_leftovers(const CLI::App& parser) {
    const std::vector<std::string> leftovers = parser.remaining();
    const auto first = std::find_if(leftovers.begin(), leftovers.end(), [](const auto& word) { return word != "--"; });
    if (first == leftovers.end()) return;
    const bool is_option = first->starts_with('-');
    std::vector<std::string> names;
    if (is_option) {
        for (const CLI::Option* option : parser.get_options())
            for (const std::string& name : option->get_lnames()) names.push_back("--" + name);
    } else {
        for (const CLI::App* command : parser.get_subcommands({}))
            if (!command->get_group().empty()) names.push_back(command->get_name());
    }
    const std::string word = unguarded(is_option ? first->substr(0, first->find('=')) : *first);
    const char* fault = is_option ? "unknown option" : names.empty() ? "unexpected argument" : "unknown command";
    throw InputError(format_text("{} '{}'{}", fault, word,
                                 suggest(word, std::vector<std::string_view>(names.begin(), names.end()))));
}

std::string version_text() {
    const DiskCache cache(os::cache_folder());
    return format_text("frameproof {}\nfeatures: {}assimp\nruntime: {}\ncompiler: {}\n{}", version,
                       FRAMEPROOF_HAS_ASSIMP ? '+' : '-', d3d::runtime_version(), d3d::hlsl_compiler_version(),
                       UserCompiler(cache).describe_compilers());
}

/// False when it has printed the help or the version.
bool parse(CLI::App& app, std::vector<std::string> arguments) {
    for (std::string& word : arguments)
        if (word.starts_with('[')) word.insert(0, 1, bracket_guard);
    std::reverse(arguments.begin(), arguments.end()); // CLI11 takes them from the back
    try {
        app.parse(arguments);
    } catch (const CLI::Success& request) {
        std::ostringstream text;
        app.exit(request, text);
        write_stdout(text.str());
        return false;
    } catch (const CLI::ParseError& error) {
        for (const CLI::App* parser : app.get_subcommands()) refuse_leftovers(*parser);
        throw InputError(format_text("{}; see --help", error.what()));
    }
    refuse_leftovers(app);
    for (const CLI::App* parser : app.get_subcommands()) refuse_leftovers(*parser);
    return true;
}

ExitCode parse_and_run(std::vector<std::string> arguments) {
    CLI::App app("Renders on Direct3D 12 with no window, checks pictures against golden images, and times frames.",
                 "frameproof");
    app.set_version_flag("--version", version_text, "Print the versions of frameproof, Direct3D 12 and the compiler");
    app.footer("Exit codes: 0 done, 1 mismatch or regression, 2 bad usage or input, 3 device failure, 4 cannot write, "
               "5 a bug in frameproof.");
    app.require_subcommand(0, 1)->allow_extras();
    app.allow_windows_style_options(false); // on Windows, /models/a.glb would otherwise be an option
    app.get_formatter()->column_width(34);
#if CLI11_VERSION_MAJOR * 100 + CLI11_VERSION_MINOR >= 206 // which would break the examples' lines
    app.get_formatter()->enable_footer_formatting(false);
#endif

    bool show_timings = false;
    std::vector<Path>
        unused_roots; // a script may give --root to every command, even to those that read only what it names
    std::vector<Command> commands = all_commands();
    for (Command& command : commands)
        if (std::ranges::count(command.arguments, "--root", &Argument::names) == 0)
            command.arguments.push_back(root_option(unused_roots));
    for (const Command& command : commands) {
        CLI::App* parser = app.add_subcommand(command.name, command.summary)->footer(command.examples);
        parser->group(command.summary.empty() ? "" : "Commands");
        for (const Argument& argument : command.arguments) declare_argument(*parser, argument);
        parser->add_flag("--timings", show_timings, "Show where the time went, on stderr");
    }

    try {
        if (!parse(app, std::move(arguments))) return ExitCode::ok;
        for (const Command& command : commands) {
            if (!app.got_subcommand(command.name)) continue;
            const ExitCode code = command.run();
            if (show_timings) print_message(describe_timings());
            return code;
        }
    } catch (const InputError&) {
        for (const Command& command : commands) {
            if (!app.got_subcommand(command.name) || !command.on_refusal) continue;
            accept_the_rest(*app.get_subcommand(command.name), command);
            command.on_refusal();
        }
        throw;
    }
    throw InputError("a command is needed\n\n" + app.help());
}

} // namespace

int run_program(std::vector<std::string> arguments) {
    // Whichever command met it, and in whichever thread or process, a finding that fails sets the exit code.

    static std::atomic<ExitCode> worst = ExitCode::ok;
    set_diagnostic_handler([](const Diagnostic& diagnostic) {
        worst = std::max(worst.load(), diagnostic.code);
        print_diagnostic(diagnostic);
    });
    static StatusLine status;
    set_progress_handler([](std::string_view line) { line.empty() ? StatusLine::erase() : status.show(line); });
    try {
        const ExitCode code = parse_and_run(std::move(arguments));
        return static_cast<int>(std::max(code, worst.load()));
    } catch (const std::exception& exception) {
        const Diagnostic error = diagnostic_of(exception);
        relay(error);
        return static_cast<int>(error.code);
    } catch (const Interrupted&) {
        print_message("frameproof: interrupted");
        return interrupted_exit_code;
    }
}

} // namespace frameproof::cli
