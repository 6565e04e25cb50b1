#include "renderer/core/disk_cache.h"

#include "renderer/core/error.h"
#include "renderer/core/hash.h"
#include "renderer/core/write_file.h"
#include "version.h"

#include <algorithm>
#include <charconv>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

namespace frameproof {
namespace {

constexpr size_t checksum_length = 16;

/// Ties an entry's contents to its key, so that damage and a misplaced file both show.
std::string checksum(std::string_view bytes, uint64_t key) {
    return hash_text(hash_bytes(bytes, key));
}

std::optional<std::string> read_entry(const Path& path, uint64_t key) {
    try {
        std::string bytes = read_file(path);
        if (bytes.size() < checksum_length) return std::nullopt;
        const std::string stored = bytes.substr(bytes.size() - checksum_length);
        bytes.resize(bytes.size() - checksum_length);
        if (stored == checksum(bytes, key)) return bytes;
        return std::nullopt;
    } catch (const InputError&) {
        return std::nullopt;
    }
}

/// A file takes whole blocks of the disk.
uint64_t weight_of(uint64_t bytes) {
    constexpr uint64_t block = 4096;
    return (bytes + block - 1) / block * block;
}

struct Entry {
    Path path;
    uint64_t key = 0;
    uint64_t weight = 0;
    std::filesystem::file_time_type used;
};

/// Passes over what cannot be read, or is removed meanwhile.
std::vector<Entry> list_entries(const Path& folder) {
    using Listing = std::filesystem::directory_iterator;
    std::vector<Entry> entries;
    std::error_code error;
    for (Listing kind(folder, error); kind != Listing(); kind.increment(error))
        for (Listing file(kind->path(), error); file != Listing(); file.increment(error)) {
            const std::string name = to_utf8(file->path().filename());
            uint64_t key = 0;
            std::from_chars(name.data(), name.data() + name.size(), key, 16);
            if (name != hash_text(key)) continue;
            const uint64_t size = file->file_size(error);
            if (!error) entries.push_back({file->path(), key, weight_of(size), file->last_write_time(error)});
        }
    return entries;
}

void prune(const Path& folder, uint64_t capacity) {
    std::vector<Entry> entries = list_entries(folder);
    std::ranges::sort(entries, std::greater(), &Entry::used);
    uint64_t total = 0;
    for (const Entry& entry : entries) {
        total += entry.weight;
        // The folder may be one that holds other files too, so only those with our checksum go.
        if (std::error_code ignored; total > capacity && read_entry(entry.path, entry.key))
            std::filesystem::remove(entry.path, ignored);
    }
}

/// The same one for all the threads that want that entry at once, so that only the first builds it.
std::shared_ptr<std::mutex> mutex_of(const Path& entry) {
    static std::mutex mutex;
    static std::map<Path, std::weak_ptr<std::mutex>> wanted;
    const std::scoped_lock lock(mutex);
    std::erase_if(wanted, [](const auto& one) { return one.second.expired(); });
    std::shared_ptr<std::mutex> found = wanted[entry].lock();
    if (!found) wanted[entry] = found = std::make_shared<std::mutex>();
    return found;
}

} // namespace

std::string DiskCache::get(std::string_view kind, std::string_view inputs, const std::function<std::string()>& build,
                           const std::function<bool(const std::string&)>& is_current) const {
    if (!folder_) return build();
    const uint64_t key = hash_bytes(inputs, hash_bytes(version));
    const Path path = *folder_ / kind / hash_text(key);
    const std::shared_ptr<std::mutex> mutex = mutex_of(path);
    const std::scoped_lock lock(*mutex);
    if (auto stored = read_entry(path, key); stored && (!is_current || is_current(*stored))) {
        std::error_code read_only;
        last_write_time(path, std::filesystem::file_time_type::clock::now(), read_only);
        return std::move(*stored);
    }
    std::string bytes = build();
    try {
        if (std::error_code ignored; is_other(path, ignored)) std::filesystem::remove(path, ignored); // such as a FIFO
        write_file(path, bytes + checksum(bytes, key));
    } catch (const OutputError&) {
        // The next run builds it again.
    }
    // Listing the folder is slow. The key serves as a random number, so that all processes together do it about once
    // for each 64th of the capacity that they write.
    if (key % (capacity_ / 64 + 1) < weight_of(bytes.size() + checksum_length)) prune(*folder_, capacity_);
    return bytes;
}

} // namespace frameproof
