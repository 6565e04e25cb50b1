#pragma once

#include "renderer/core/files.h"

#include <map>
#include <utility>

namespace frameproof::bench {

/// Notices when a file is saved again, by its size and time. Runs of two versions must not pass for one sample.
class FileWatch {
public:
    void add(const Path& file);
    /// Throws InputError, which names the file.
    void refuse_changes() const;

private:
    using Stamp = std::pair<uintmax_t, std::filesystem::file_time_type>;
    static Stamp stamp_of(const Path& file);

    std::map<Path, Stamp> stamps_;
};

} // namespace frameproof::bench
