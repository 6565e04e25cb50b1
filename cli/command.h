#pragma once

#include "renderer/core/error.h"
#include "renderer/scene/options.h"

#include <functional>

namespace frameproof::cli {

/// One option or positional argument. CLI11 is slow to compile, so commands describe themselves with these and only
/// program.cpp includes it.
struct Argument {
    enum class Count : uint8_t { flag, one, many };

    /// "-o,--output" for an option, "INPUT" for a positional argument.
    std::string names;
    Count count = Count::one;
    std::string placeholder;
    std::string help;
    /// Called with each value; a flag's is "true" or "false". An InputError from it is bad usage.
    std::function<void(const std::string&)> accept;
    bool required = false;
    std::string group = "Options"; // its heading in --help; empty hides it
};

struct Command {
    std::string name;
    std::string summary; // empty hides the command
    std::string examples;
    std::vector<Argument> arguments;
    std::function<ExitCode()> run;
    /// Called when its arguments or its input are refused, with all the arguments accepted that can be.
    std::function<void()> on_refusal;
};

/// These store into a variable that must live as long as the command.
Argument flag(std::string names, bool& value, std::string help);
Argument text_option(std::string names, std::string placeholder, std::string& value, std::string help);
Argument path_option(std::string names, std::string placeholder, std::optional<std::filesystem::path>& value,
                     std::string help);
Argument list_option(std::string names, std::string placeholder, std::vector<std::string>& values, std::string help);
Argument number_option(std::string names, std::string placeholder, double& value, double least, double most,
                       std::string help);
Argument count_option(std::string names, std::string placeholder, int& value, int least, int most, std::string help);
Argument required(Argument argument);

/// --root, for a command that takes no render options.
Argument root_option(std::vector<std::filesystem::path>& roots);
/// Adds --allow to a command that takes no render options. The others have Settings::policy.
void add_policy_arguments(Command& command, Policy& policy);
/// Adds every render option to a command.
void add_render_options(Command& command, Options& options);

} // namespace frameproof::cli
