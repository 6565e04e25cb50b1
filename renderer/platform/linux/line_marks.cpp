#include "renderer/platform/linux/line_marks.h"

#include "renderer/core/format.h"
#include "renderer/core/text.h"

#include <cstdio>

namespace frameproof::platform {

std::string mark_lines(std::string_view source, size_t file_index) {
    std::string marked;
    size_t number = 0;
    bool continued = false;
    for (const std::string_view line : split(source, '\n')) {
        ++number;
        if (!continued && !line.empty() && !trim(line).starts_with('#'))
            marked += format_text("frameproof_at_{}_{} ", file_index, number);
        marked.append(line).push_back('\n');
        continued = line.ends_with('\\');
    }
    marked.pop_back();
    return marked;
}

std::string restore_places(std::string_view messages, std::string_view marked_output,
                           std::span<const std::string> file_names) {
    const std::vector<std::string_view> output = split(marked_output, '\n');
    const std::string prefix = file_names.front() + ':';
    std::string restored;
    for (const std::string_view text : split(trim(messages), '\n')) {
        std::string message(text);
        size_t line = 0;
        int place_length = 0;
        // The preprocessor's own messages, E4000 and W4000 onwards, have the right places.
        const bool misplaced = message.starts_with(prefix) && message.find(": E4") == std::string::npos &&
                               message.find(": W4") == std::string::npos &&
                               std::sscanf(message.c_str() + prefix.size(), "%zu:%*u%n", &line, &place_length) == 1;
        const std::string marks(misplaced && line - 1 < output.size() ? output[line - 1] : "");
        size_t file = 0;
        if (const size_t mark = marks.find("frameproof_at_");
            mark != std::string::npos &&
            std::sscanf(marks.c_str() + mark, "frameproof_at_%zu_%zu", &file, &line) == 2 && file < file_names.size())
            message.replace(0, prefix.size() + place_length, format_text("{}:{}", file_names[file], line));
        restored += message + '\n';
    }
    return restored;
}

} // namespace frameproof::platform
