#include "renderer/core/disk_cache.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/hash.h"
#include "renderer/core/output.h"
#include "version.h"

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

} // namespace

std::string DiskCache::get(std::string_view kind, std::string_view inputs, const std::function<std::string()>& build,
                           const std::function<bool(const std::string&)>& is_current) const {
    if (!folder_) return build();
    const uint64_t key = hash_bytes(inputs, hash_bytes(version));
    const Path path = *folder_ / kind / format_text("{:016x}", key);
    if (auto stored = read_entry(path, key); stored && (!is_current || is_current(*stored))) return std::move(*stored);
    std::string bytes = build();
    try {
        if (std::error_code ignored; is_other(path, ignored)) std::filesystem::remove(path, ignored); // such as a FIFO
        write_file(path, bytes + checksum(bytes, key));
    } catch (const OutputError&) {
        // The next run builds it again.
    }
    return bytes;
}

} // namespace frameproof
