#pragma once

#include "renderer/core/files.h"

#include <map>
#include <mutex>
#include <set>
#include <vector>

namespace frameproof {

/// Keeps a picture from replacing a texture, as "-o {name}.png" beside chair.obj and its chair.png would. Safe on any
/// thread.
class FilesRead {
public:
    void add(const std::vector<Path>& files);
    /// For an input that did not load, and so has not read all that it names: the input first, and then what it did
    /// read.
    void add_unfinished(const std::vector<Path>& files);
    /// Returns whether any of the outputs exists. Throws InputError if one has been read.
    bool check_replaced(const std::vector<std::string>& outputs);

private:
    std::mutex mutex_;
    std::set<Path::string_type> files_;
    std::multimap<std::filesystem::file_time_type, Path> by_time_; // a hard link has its file's time
    std::map<std::string, std::string> named_; // a file's name in lower case, and the unfinished input that has it
};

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

} // namespace frameproof
