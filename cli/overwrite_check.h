#pragma once

#include "renderer/core/files.h"

#include <vector>

namespace frameproof::cli {

/// What tells an existing file to be of the kind that an option writes. Either sign is enough.
struct FileKind {
    std::string_view name;
    std::string_view extension; // none where inputs have it too
    std::string_view mark;
    size_t reach = 1024; // the mark lies within this many bytes of the start
};

inline constexpr FileKind png_kind{"a PNG", ".png", "\x89PNG", 4};
inline constexpr FileKind html_kind{"an HTML report", ".html", "<title>"};
inline constexpr FileKind markdown_kind{"a Markdown summary", ".md", "## ", 4};
inline constexpr FileKind junit_kind{"JUnit XML", "", "<testsuite"};

struct Output {
    std::optional<Path> path;
    std::optional<FileKind> kind;
};

/// Throws InputError when an output would replace an input, another output, or a file that is not of its kind.
/// A new file may have any name.
void refuse_overwrites(const std::vector<Output>& outputs, const std::vector<std::optional<Path>>& inputs);

} // namespace frameproof::cli
