#include "renderer/jobs/watch.h"

#include "renderer/core/glob.h"
#include "renderer/core/interrupt.h"
#include "renderer/core/log.h"

#include <algorithm>
#include <thread>
#include <utility>

namespace frameproof {

namespace {

/// Without the hidden files that editors keep.
std::set<Path> listing_of(const Path& folder) {
    std::set<Path> names;
    std::error_code gone;
    for (std::filesystem::directory_iterator entry(folder / ".", gone), end; !gone && entry != end;
         entry.increment(gone))
        if (!to_utf8(entry->path().filename()).starts_with('.')) names.insert(entry->path().filename());
    return names;
}

} // namespace

void Watch::repeat(const std::function<void()>& run) {
    for (;; wait_for_change()) {
        start_ = FileStamps::Clock::now();
        try {
            run();
        } catch (const Error& error) {
            if (error.code() >= ExitCode::output_failure) throw;
            relay(error.diagnostic());
            last_keys_.clear();
        }
    }
}

void Watch::wait_for_change() {
    constexpr std::chrono::milliseconds least_pause{20};
    constexpr int pauses_for_each_look = 10; // so that very many files do not keep a core busy
    for (FileStamps::Clock::duration look{};;) {
        std::this_thread::sleep_for(std::max<FileStamps::Clock::duration>(least_pause, look * pauses_for_each_look));
        throw_if_interrupted();
        const auto start = FileStamps::Clock::now();
        const auto has_changed = [](const auto& folder) { return listing_of(folder.first) != folder.second; };
        if (!files_.changed().empty() || std::ranges::any_of(folders_, has_changed)) break;
        look = FileStamps::Clock::now() - start;
    }
    // An editor may save in several steps.
    do {
        files_.renew();
        std::this_thread::sleep_for(least_pause);
        throw_if_interrupted();
    } while (!files_.changed().empty());
    for (auto& [folder, names] : folders_) names = listing_of(folder);
}

bool Watch::begin(const std::vector<std::string>& keys) {
    const std::set wanted(keys.begin(), keys.end());
    std::erase_if(work_, [&](const auto& entry) {
        return !wanted.contains(entry.first) || !entry.second.files.changed().empty();
    });
    return std::exchange(last_keys_, keys) != keys || work_.size() < wanted.size();
}

std::optional<std::string> Watch::result_of(const std::string& key) const {
    const std::scoped_lock lock(mutex_);
    const auto found = work_.find(key);
    return found == work_.end() ? std::nullopt : std::optional(found->second.result);
}

void Watch::record(const std::string& key, std::string result, const std::vector<Path>& files) {
    Work work{.result = std::move(result)};
    for (const Path& file : files) work.files.add(file, start_);
    const std::scoped_lock lock(mutex_);
    work_[key] = std::move(work);
}

void Watch::add(const std::vector<Path>& files) {
    const std::scoped_lock lock(mutex_);
    for (const Path& file : files) {
        files_.add(file, start_);
        add_folder(file.parent_path());
    }
}

void Watch::add_glob(const Path& folder, std::string_view pattern) {
    const std::scoped_lock lock(mutex_);
    for (const Path& searched : searched_folders(folder, pattern)) add_folder(searched);
}

void Watch::add_folder(const Path& folder) {
    if (!folders_.contains(folder)) folders_[folder] = listing_of(folder);
}

} // namespace frameproof
