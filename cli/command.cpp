#include "cli/command.h"

#include "renderer/core/files.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/core/values.h"

namespace frameproof::cli {
namespace {

template <class Number>
Argument ranged_option(std::string names, std::string placeholder, Number& value, Number least, Number most,
                       std::string help) {
    const auto accept = [&value, least, most, names](const std::string& text) {
        blame(split(names, ',').back(), [&] {
            if constexpr (std::is_integral_v<Number>)
                value = static_cast<Number>(whole_number_in(text, least, most));
            else
                value = number_in(text, least, most);
        });
    };
    return {std::move(names), Argument::Count::one, std::move(placeholder), std::move(help), accept};
}

} // namespace

Argument flag(std::string names, bool& value, std::string help) {
    return {std::move(names), Argument::Count::flag, "", std::move(help),
            [&value](const std::string& text) { value = text == "true"; }};
}

Argument text_option(std::string names, std::string placeholder, std::string& value, std::string help) {
    return {std::move(names), Argument::Count::one, std::move(placeholder), std::move(help),
            [&value](const std::string& text) { value = text; }};
}

Argument path_option(std::string names, std::string placeholder, std::optional<Path>& value, std::string help) {
    return {std::move(names), Argument::Count::one, std::move(placeholder), std::move(help),
            [&value](const std::string& text) { value = utf8_path(text); }};
}

Argument list_option(std::string names, std::string placeholder, std::vector<std::string>& values, std::string help) {
    return {std::move(names), Argument::Count::many, std::move(placeholder), std::move(help),
            [&values](const std::string& text) { values.push_back(text); }};
}

Argument number_option(std::string names, std::string placeholder, double& value, double least, double most,
                       std::string help) {
    return ranged_option(std::move(names), std::move(placeholder), value, least, most, std::move(help));
}

Argument count_option(std::string names, std::string placeholder, int& value, int least, int most, std::string help) {
    return ranged_option(std::move(names), std::move(placeholder), value, least, most, std::move(help));
}

Argument required(Argument argument) {
    argument.required = true;
    return argument;
}

Argument root_option(std::vector<Path>& roots) {
    return {"--root", Argument::Count::many, "DIR",
            "One more folder tree that inputs may read, and suites may keep goldens in",
            [&roots](const std::string& text) { std::ranges::copy(split_path_list(text), std::back_inserter(roots)); }};
}

void add_policy_arguments(Command& command, Policy& policy) {
    const auto accept = [&policy](const std::string& text) { blame("--allow", [&] { policy.allow(text); }); };
    command.arguments.push_back({"--allow", Argument::Count::many, "KIND[,KIND...]",
                                 "Let findings of these kinds pass; they are still reported", accept});
}

void add_render_options(Command& command, Options& options) {
    for (const OptionSpec& spec : option_specs()) {
        if (spec.help.empty()) continue;
        Argument argument{format_text("--{}", spec.name), Argument::Count::one, std::string(spec.placeholder),
                          std::string(spec.help),
                          [&options, &spec](const std::string& text) { options.add(spec.name, text); }};
        if (spec.name == "set") // the command line names that file, so a scene may read it
            argument.accept = [&options](const std::string& text) {
                const std::string value = text.substr(text.find('=') + 1);
                if (std::error_code absent; is_regular_file(utf8_path(value), absent)) options.add("root", value);
                options.add("set", text);
            };
        if (spec.letter != 0) argument.names = format_text("-{},{}", spec.letter, argument.names);
        if (spec.kind == OptionSpec::Kind::flag) argument.count = Argument::Count::flag;
        if (spec.kind == OptionSpec::Kind::list) argument.count = Argument::Count::many;
        argument.group = "Render options";
        command.arguments.push_back(std::move(argument));
    }
}

} // namespace frameproof::cli
