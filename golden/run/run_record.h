#pragma once

#include "golden/run/goldens.h"
#include "renderer/jobs/write_record.h"

namespace frameproof {

/// A file by only as much of its path as tells it from the others, so that it does not matter where a checkout lies.
struct FileDigest {
    /// Line endings and a byte-order mark make no difference to text. One that cannot be read has the digest 0.
    static FileDigest of(const std::string& file, std::span<const std::string> all);
    /// Of a scene within a suite, however it is laid out.
    static FileDigest of_inline_scene(std::string text);
    auto operator<=>(const FileDigest&) const = default;

    std::string name;
    uint32_t digest = 0;
};

/// What a golden holds of the last run that made it, or that passed with --update.
struct RunRecord {
    /// None if the golden has no such record, or a damaged one.
    static std::optional<RunRecord> of(const Golden& golden);
    /// For a golden whose pixels are from that adapter.
    [[nodiscard]] Json to_json(const AdapterRecord& golden) const;

    AdapterRecord adapter;
    std::string processor;
    std::string version; // of frameproof, whose built-in passes may change
    std::set<FileDigest> files;
    WriteRecord written;
    std::optional<size_t> result; // the write that the golden shows
};

} // namespace frameproof
