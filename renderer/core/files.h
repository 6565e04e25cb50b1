#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace frameproof {

using Path = std::filesystem::path;

/// All text is UTF-8. These two are the only conversions between text and paths that are right on Windows.
Path utf8_path(std::string_view text);
std::string to_utf8(const Path& path);

/// The extension with its dot, in lower case.
std::string lower_extension(const Path& path);

/// The bytes of a regular file. Throws InputError when it is missing, empty, oversized or a Git LFS pointer.
std::string read_file(const Path& path);

/// The absolute path with no links. The file need not exist.
Path real_path(const Path& path);
/// For results and messages, which should not tell where a checkout lies.
Path relative_path(const Path& path, const Path& base = ".");
/// Tells whether a file has been changed. One that is absent has a fixed stamp.
struct FileStamp {
    FileStamp() = default;
    explicit FileStamp(const Path& file);
    bool operator==(const FileStamp&) const = default;

    uintmax_t bytes = 0;
    std::filesystem::file_time_type changed;
};

/// A list as PATH is.
std::vector<Path> split_path_list(std::string_view list);

/// The one place where the files that an input names are opened, and so where they are held to its roots.
class FileReader {
public:
    /// Real paths.
    struct Roots {
        std::vector<Path> trees; // folders or single files; below each, names that start with a dot are closed
        Path confine;            // unless empty, only this tree is open
    };

    /// Reads any file: for those that the caller itself names.
    FileReader() = default;
    explicit FileReader(std::optional<Roots> roots) : roots_(std::move(roots)) {}
    /// The roots are `origin` (an input, a suite or a folder of inputs), its folder, its outermost git work tree, the
    /// working folder, what the caller has `named`, and FRAMEPROOF_ROOT.
    static FileReader for_input(const Path& origin, const std::vector<Path>& named = {},
                                const std::optional<Path>& confine = {});
    static FileReader within(const Path& folder);

    /// As read_file, and throws InputError when the path leads out of the roots, through links or otherwise.
    [[nodiscard]] std::string read(const Path& path) const;
    /// That check alone.
    void require_within_roots(const Path& path) const;
    [[nodiscard]] bool is_within_roots(const Path& path) const { return refusal(path).empty(); }
    [[nodiscard]] const std::optional<Roots>& roots() const { return roots_; }

    /// Every file that this reader and its copies have read.
    [[nodiscard]] std::vector<Path> history() const;

    /// The path of a file that `referrer` names. Backslashes count as separators, as Windows tools write them.
    static Path resolve(const Path& referrer, std::string_view reference);

private:
    [[nodiscard]] std::string refusal(const Path& path) const;

    struct History {
        std::mutex mutex;
        std::vector<Path> paths;
    };
    std::optional<Roots> roots_;
    std::shared_ptr<History> history_ = std::make_shared<History>();
};

} // namespace frameproof
