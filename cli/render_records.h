#pragma once

#include "cli/render_frames.h"
#include "renderer/core/disk_cache.h"

namespace frameproof::cli {

/// The files that an input was made from, and those that were made from it.
struct RenderRecord {
    std::vector<Path> sources;
    std::vector<std::string> outputs;
};

/// For --incremental: keeps the size and the time of each file of a record in the cache. Safe on any thread.
class RenderRecords {
public:
    /// Throws InputError when there is no cache.
    explicit RenderRecords(RenderSpec spec);

    /// None unless this program wrote the outputs with these options, and no file has changed since.
    [[nodiscard]] std::optional<RenderRecord> find_current(const InputFile& input) const;
    /// `started` is from before the input was read: a source that changed after that leaves no record.
    void store(const InputFile& input, const RenderRecord& record, std::filesystem::file_time_type started) const;

private:
    [[nodiscard]] std::string key_of(const InputFile& input) const;

    DiskCache cache_;
    std::string shared_key_;
};

} // namespace frameproof::cli
