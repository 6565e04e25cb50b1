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

/// Reads the files that an input names, optionally confined to one folder tree.
class FileReader {
public:
    FileReader() = default;
    explicit FileReader(const std::optional<Path>& root);

    /// As read_file, and throws InputError when the path leads out of the root, through links or otherwise.
    [[nodiscard]] std::string read(const Path& path) const;

    /// Every file that this reader and its copies have read.
    [[nodiscard]] std::vector<Path> history() const;

    /// The path of a file that `referrer` names. Backslashes count as separators, as Windows tools write them.
    static Path resolve(const Path& referrer, std::string_view reference);

private:
    struct History {
        std::mutex mutex;
        std::vector<Path> paths;
    };
    std::optional<Path> root_;
    std::shared_ptr<History> history_ = std::make_shared<History>();
};

} // namespace frameproof
