#pragma once

#include "renderer/core/files.h"

#include <mutex>
#include <vector>

namespace frameproof {

/// Files that appear together or not at all. Each is written beside its destination under a temporary name;
/// commit() renames them into place, and a batch destroyed before that removes all that it made.
class OutputBatch {
public:
    OutputBatch() = default;
    OutputBatch(const OutputBatch&) = delete;
    OutputBatch& operator=(const OutputBatch&) = delete;
    ~OutputBatch();

    /// Creates missing folders. Safe on any thread. Throws OutputError.
    void add(const Path& path, std::string_view bytes);
    void commit();

private:
    // As text: a Path with its parsed parts is several times the size, and a sequence stages very many.
    struct Staged {
        Path::string_type temporary;
        Path::string_type destination;
    };
    Path stage(const Path& path);

    std::mutex mutex_;
    std::vector<Staged> files_;
    std::vector<Path> new_folders_;
};

/// A new name in that folder, for a file or a folder that this process will remove or rename. The first call for a
/// folder removes those that a killed process left there.
Path temporary_path(const Path& folder);

/// At most that many bytes, to tell what a file is before it is replaced. Empty if it cannot be read.
std::string start_of_file(const Path& path, size_t bytes);

/// Replaces one file atomically: a reader, or a kill, finds it wholly old or wholly new.
void write_file(const Path& path, std::string_view bytes);

/// Writes to stdout and flushes. Throws OutputError on a closed pipe or a full disk.
void write_stdout(std::string_view bytes);

} // namespace frameproof
