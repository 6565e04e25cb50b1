#include "renderer/core/disk_cache.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/hash.h"
#include "renderer/core/output.h"
#include "version.h"

#include <algorithm>
#include <charconv>
#include <vector>

namespace frameproof {
namespace {

constexpr size_t checksum_length = 16;

/// Ties an entry's contents to its key, so that damage and a misplaced file both show.
std::string checksum(std::string_view bytes, uint64_t key) {
    return format_text("{:016x}", hash_bytes(bytes, key));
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

/// A small entry counts for more than its size, which bounds their number, and so the time that listing them takes.
uint64_t weight_of(uint64_t bytes) {
    return std::max<uint64_t>(bytes + checksum_length, 64 << 10);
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
            if (name != format_text("{:016x}", key)) continue;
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

} // namespace

std::string DiskCache::get(std::string_view kind, std::string_view inputs, const std::function<std::string()>& build,
                           const std::function<bool(const std::string&)>& is_current) const {
    if (!folder_) return build();
    const uint64_t key = hash_bytes(inputs, hash_bytes(version));
    const Path path = *folder_ / kind / format_text("{:016x}", key);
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
    // At the first write, and after each sixteenth of the capacity.
    const uint64_t step = capacity_ / 16 + 1;
    const uint64_t before = written_.fetch_add(weight_of(bytes.size()));
    if (before == 0 || before % step + weight_of(bytes.size()) >= step) prune(*folder_, capacity_);
    return bytes;
}

} // namespace frameproof
