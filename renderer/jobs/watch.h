#pragma once

#include "renderer/jobs/job_pool.h"

#include <set>

namespace frameproof {

/// For --watch: runs a command again when a file is saved, and keeps whatever that file does not affect.
class Watch {
public:
    /// Calls `run` now and after each change, until Ctrl-C. Bad input and a lost device are reported, and waited out.
    [[noreturn]] void repeat(const std::function<void()>& run);

    /// Starts a run of the pieces of work that these keys describe. False if the last run has done all the same.
    bool begin(const std::vector<std::string>& keys);

    // These are safe on any thread.

    /// What the work gave, unless a file that it read has changed since.
    [[nodiscard]] std::optional<std::string> result_of(const std::string& key) const;
    void record(const std::string& key, std::string result, const std::vector<Path>& files);
    /// A change to one of these, or to what its folder lists, starts the next run.
    void add(const std::vector<Path>& files);
    /// So does a change to what the glob finds.
    void add_glob(const Path& folder, std::string_view pattern);
    [[nodiscard]] bool was_written_in_this_run(const Path& file) const { return FileStamp(file).changed >= start_; }

    Workspaces workspaces; // with their devices and loaded inputs

private:
    struct Work {
        FileStamps files;
        std::string result;
    };

    void add_folder(const Path& folder);
    void wait_for_change();

    mutable std::mutex mutex_;
    FileStamps::Clock::time_point start_;
    FileStamps files_;
    std::map<Path, std::set<Path>> folders_; // with what each lists
    std::map<std::string, Work> work_;
    std::vector<std::string> last_keys_;
};

} // namespace frameproof
