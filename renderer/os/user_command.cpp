#include "renderer/os/user_command.h"

#include "renderer/core/document.h"
#include "renderer/core/format.h"
#include "renderer/core/limits.h"
#include "renderer/core/text.h"
#include "renderer/core/utf8.h"
#include "renderer/os/child_process.h"
#include "renderer/os/system.h"

#include <algorithm>
#include <utility>

namespace frameproof::os {
namespace {

/// With nothing in it that could move a terminal's cursor.
std::string last_lines(std::string_view text) {
    constexpr size_t most_bytes = 2000;
    constexpr size_t most_lines = 10;
    text = trim(text);
    const std::string end = to_valid_utf8(text.substr(text.size() - std::min(text.size(), most_bytes)));
    const std::vector<std::string_view> lines = split(end, '\n');
    std::string shown;
    for (size_t index = lines.size() - std::min(lines.size(), most_lines); index < lines.size(); ++index) {
        std::string line(trim(lines[index]));
        std::ranges::replace_if(
            line, [](unsigned char letter) { return letter < ' '; }, ' ');
        shown += "\n  " + line;
    }
    return shown;
}

/// Zero when there is no such file.
uint64_t bytes_in(const Path& file) {
    std::error_code absent;
    const uint64_t size = file_size(file, absent);
    return absent ? 0 : size;
}

} // namespace

std::vector<std::string> split_command(std::string_view line, bool windows_paths) {
    std::vector<std::string> words;
    bool in_word = false;
    char quote = 0;
    for (size_t at = 0; at < line.size(); ++at) {
        const char letter = line[at];
        const char next = at + 1 < line.size() ? line[at + 1] : '\0';
        const bool escapes =
            letter == '\\' && quote != '\'' && next != '\0' &&
            (windows_paths ? next == '"'
                           : quote == 0 || std::string_view("\"\\$`\n").find(next) != std::string_view::npos);
        if (escapes && next == '\n') {
            ++at;
        } else if (quote == 0 && trim({&letter, 1}).empty()) {
            in_word = false;
        } else {
            if (!std::exchange(in_word, true)) words.emplace_back();
            if (quote == 0 ? letter == '"' || letter == '\'' : letter == quote)
                quote = quote == 0 ? letter : '\0';
            else
                words.back() += escapes ? line[++at] : letter;
        }
    }
    if (quote != 0) throw InputError(format_text("the quotation mark {} is never closed", quote));
    if (words.empty() || words.front().empty()) throw InputError("it names no program");
    return words;
}

CommandRun::CommandRun(const UserCommand& command, std::string_view extension)
    : output_(scratch_.path() / format_text("output{}", extension)), program_(command.words.at(0)) {
    if (command.is_confined)
        throw InputError(program_, "--confine refuses commands, since a program can read any file");
    if (std::error_code error; !create_directory(output_dir(), error))
        throw OutputError(to_utf8(output_dir()), error.message());
    const auto filled = [&](std::string_view text) {
        return replace_all(replace_all(text, "{output}", to_utf8(output_)), "{output_dir}", to_utf8(output_dir()));
    };
    ProcessRequest request{
        .program = utf8_path(program_),
        .environment = {{"FRAMEPROOF_OUTPUT", to_utf8(output_)}, {"FRAMEPROOF_OUTPUT_DIR", to_utf8(output_dir())}},
        .folder = command.folder,
        .kept_output = limits::command_output_bytes + 1,
        .kept_errors = limits::command_output_bytes + 1};
    for (const std::string& word : std::span(command.words).subspan(1)) request.arguments.push_back(filled(word));
    for (const auto& [name, value] : command.variables) request.environment.emplace_back(name, filled(value));

    ChildProcess child(std::move(request), ChildProcess::Input::empty);
    const ProcessResult& result = child.result;
    const auto floods = [&] { return result.output.size() + result.errors.size() > limits::command_output_bytes; };
    const auto fills_disk = [&] { return bytes_in(output_) > limits::file_bytes; };
    child.wait(command.timeout, [&] { return floods() || fills_disk(); });

    if (!trim(result.errors).empty()) errors_ = "; its stderr ends:" + last_lines(result.errors);
    if (floods()) fail(format_text("printed more than {} MiB, which is the limit", limits::command_output_bytes >> 20));
    if (fills_disk())
        fail(format_text("wrote more than {} bytes to {{output}}, which is the limit", limits::file_bytes));
    if (result.timed_out) fail(result.ending + " (--timeout allows longer)");
    if (result.exit_code != 0) fail(result.ending);
    const Path error_file = output_dir() / "error.txt";
    if (std::error_code absent; exists(error_file, absent))
        fail(format_text("left error.txt, which says: {:.2000}",
                         bytes_in(error_file) > 0 ? trim(read_text(error_file)) : "nothing"));
}

std::optional<AdapterInfo> CommandRun::adapter() const {
    const Path file = output_dir() / "adapter.json";
    if (std::error_code absent; !exists(file, absent)) return std::nullopt;
    try {
        return read_adapter(Document::load(file).root());
    } catch (const InputError& error) {
        fail("left a faulty " + replace_all(error.what(), to_utf8(file), "adapter.json"));
    }
}

bool CommandRun::has_output() const {
    return bytes_in(output_) > 0;
}

void CommandRun::fail(std::string_view cause) const {
    throw InputError(format_text("{} {}{}", program_, cause, errors_));
}

CommandOutput run_user_command(const UserCommand& command, std::string_view extension) {
    const CommandRun run(command, extension);
    if (!run.has_output())
        run.fail(format_text("wrote nothing to the {} file that {{output}} and FRAMEPROOF_OUTPUT name", extension));
    return {read_file(run.output()), run.adapter()};
}

} // namespace frameproof::os
