#pragma once

#include <span>
#include <string>
#include <string_view>

/// vkd3d's compiler numbers the lines of the preprocessor's output, which has no #line and drops some newlines. So the
/// source is preprocessed again with a mark on each line, which shows where each line of the output came from.
namespace frameproof::platform {

std::string mark_lines(std::string_view source, size_t file_index);

/// Rewrites the places in the compiler's messages. `file_names` is by index, and the first is the main file.
std::string restore_places(std::string_view messages, std::string_view marked_output,
                           std::span<const std::string> file_names);

} // namespace frameproof::platform
