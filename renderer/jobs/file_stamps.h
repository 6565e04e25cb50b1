#pragma once

#include "renderer/core/files.h"

#include <map>

namespace frameproof {

/// Tells which files have changed since they were read.
class FileStamps {
public:
    using Clock = std::filesystem::file_time_type::clock;

    /// A file that was written after `read_from` may have been read before that, and so counts as changed already.
    void add(const Path& file, Clock::time_point read_from = Clock::now()) {
        const auto [entry, is_new] = stamps_.try_emplace(file, file);
        if (is_new && entry->second.changed >= read_from && entry->second.changed <= Clock::now()) entry->second = {};
    }
    [[nodiscard]] std::vector<Path> changed() const {
        std::vector<Path> files;
        for (const auto& [file, stamp] : stamps_)
            if (FileStamp(file) != stamp) files.push_back(file);
        return files;
    }
    /// Takes each as it is now.
    void renew() {
        for (auto& [file, stamp] : stamps_) stamp = FileStamp(file);
    }

private:
    std::map<Path, FileStamp> stamps_;
};

} // namespace frameproof
