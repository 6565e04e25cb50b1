#pragma once

#include "renderer/core/files.h"

#include <map>

namespace frameproof {

/// A ZIP or Zip64 archive in memory. Names are matched as a package's references are: whatever their letter case,
/// percent-encoding, kind and number of slashes, or steps of "." and "..". Throws InputError.
class ZipArchive {
public:
    /// The bytes must outlive it. `path` is for messages.
    ZipArchive(std::string_view bytes, const Path& path);
    ZipArchive(const ZipArchive&) = delete;
    ZipArchive& operator=(const ZipArchive&) = delete;

    /// The form in which names are compared.
    static std::string key_of(std::string_view name);

    [[nodiscard]] std::vector<std::string> names() const;
    [[nodiscard]] bool has(std::string_view name) const { return entries_.contains(key_of(name)); }
    /// "ARCHIVE: NAME".
    [[nodiscard]] std::string where(std::string_view name) const;
    /// Checks the size before it allocates: all that is read may be only so many times the size of the archive.
    std::string read(std::string_view name);

private:
    struct Entry {
        uint64_t directory_offset;
        uint64_t number;
        uint64_t checksum;
        bool is_ambiguous = false; // another entry has its name and other contents
    };

    std::string_view bytes_;
    size_t position_ = 0;
    std::string file_;
    uint64_t unpacked_ = 0;
    std::unique_ptr<void, int (*)(void*)> unzip_;
    std::map<std::string, Entry> entries_;
};

} // namespace frameproof
