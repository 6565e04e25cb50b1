#include "renderer/os/user_command.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/limits.h"
#include "renderer/core/text.h"
#include "renderer/core/utf8.h"
#include "renderer/core/write_file.h"
#include "renderer/os/child_process.h"
#include "renderer/os/system.h"

#include <algorithm>
#include <utility>

namespace frameproof::os {
namespace {

/// A new folder, so that no earlier run's file can pass for this one's.
class ScratchFolder {
public:
    ScratchFolder() {

        std::error_code error;
        const Path parent = std::filesystem::temp_directory_path(error);
        if (!error) path_ = temporary_path(absolute(parent));
        if (error || !create_directory(path_, error))
            throw OutputError("cannot make a temporary folder: " + error.message());
    }
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder() {
        std::error_code ignored;
        remove_all(path_, ignored);
    }

    [[nodiscard]] const Path& path() const { return path_; }

private:
    Path path_;
};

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

std::string run_user_command(const UserCommand& command, std::string_view extension) {
    if (command.is_confined)
        throw InputError(command.words.at(0), "--confine refuses commands, since a program can read any file");
    const ScratchFolder scratch;
    const Path output = scratch.path() / format_text("output{}", extension);
    ProcessRequest request{.program = utf8_path(command.words.at(0)),
                           .environment = {{"FRAMEPROOF_OUTPUT", to_utf8(output)}},
                           .folder = command.folder,
                           .kept_output = limits::command_output_bytes + 1,
                           .kept_errors = limits::command_output_bytes + 1};
    for (size_t index = 1; index < command.words.size(); ++index)
        request.arguments.push_back(replace_all(command.words[index], "{output}", to_utf8(output)));

    ChildProcess child(std::move(request), ChildProcess::Input::empty);
    const ProcessResult& result = child.result;
    const auto floods = [&] { return result.output.size() + result.errors.size() > limits::command_output_bytes; };
    const auto fills_disk = [&] { return bytes_in(output) > limits::file_bytes; };
    child.wait(command.timeout, [&] { return floods() || fills_disk(); });

    const auto fail = [&](const std::string& cause) {
        throw InputError(
            format_text("{} {}{}", command.words.front(), cause,
                        trim(result.errors).empty() ? "" : "; its stderr ends:" + last_lines(result.errors)));
    };
    if (floods()) fail(format_text("printed more than {} MiB, which is the limit", limits::command_output_bytes >> 20));
    if (fills_disk())
        fail(format_text("wrote more than {} bytes to {{output}}, which is the limit", limits::file_bytes));
    if (result.timed_out) fail(result.ending + " (--timeout allows longer)");
    if (result.exit_code != 0) fail(result.ending);
    if (bytes_in(output) == 0)
        fail(format_text("wrote nothing to the {} file that {{output}} and FRAMEPROOF_OUTPUT name", extension));
    return read_file(output);
}

} // namespace frameproof::os
