#include "golden/run/run_record.h"

#include "renderer/core/hash.h"
#include "renderer/core/limits.h"
#include "renderer/core/text.h"

#include <algorithm>

namespace frameproof {
namespace {

uint32_t read_digest(const Field& field) {
    return static_cast<uint32_t>(field.integer(0, UINT32_MAX));
}

/// A source in the previous frame is the complement of its index.
Json write_to_json(const WriteRecord& record, size_t index) {
    const WriteInfo& write = record.writes[index];
    std::set<int64_t> sources;
    for (const WriteInfo::Source& source : write.sources)
        sources.insert(source.previous_frame ? ~static_cast<int64_t>(source.write)
                                             : static_cast<int64_t>(source.write));
    Json json = Json::Object{{"pass", write.pass},
                             {"resource", write.resource},
                             {"mip", write.mip},
                             {"sources", Json::Array(sources.begin(), sources.end())}};
    const auto add = [&](std::string_view key, uint32_t WriteDigest::*member) {
        Json::Array digests;
        digests.reserve(record.frames.size());
        for (const std::vector<WriteDigest>& frame : record.frames) digests.emplace_back(frame[index].*member);
        json.set(key, std::move(digests));
    };
    add("digests", &WriteDigest::exact);
    if (std::ranges::any_of(record.frames, [&](const auto& frame) { return frame[index].unordered != 0; }))
        add("unordered", &WriteDigest::unordered);
    return json;
}

WriteRecord read_writes(const Field& run) {
    WriteRecord record{static_cast<int>(run.at("frame").integer(0, limits::frames))};
    const std::vector<Field> items = run.at("writes").items();
    if (items.empty()) return record;
    const size_t frames = items.front().at("digests").items().size();
    if (frames * items.size() > WriteRecord::most_digests) run.fail("it has too many digests");
    record.frames.assign(frames, std::vector<WriteDigest>(items.size()));
    for (const Field& item : items) {
        const auto read = [&](const Field& list, uint32_t WriteDigest::*member) {
            const std::vector<Field> digests = list.items();
            if (digests.size() != frames) list.fail("expected a digest for each frame");
            for (size_t frame = 0; frame < frames; ++frame)
                record.frames[frame][record.writes.size()].*member = read_digest(digests[frame]);
        };
        read(item.at("digests"), &WriteDigest::exact);
        if (const auto unordered = item.find("unordered")) read(*unordered, &WriteDigest::unordered);
        WriteInfo write{item.at("pass").text(), item.at("resource").text(),
                        static_cast<int>(item.at("mip").integer(0, 31))};
        for (const Field& source : item.at("sources").items()) {
            const int64_t index = source.integer(-std::ssize(items), std::ssize(items) - 1);
            write.sources.push_back({static_cast<size_t>(index < 0 ? ~index : index), index < 0});
        }
        record.writes.push_back(std::move(write));
    }
    return record;
}

} // namespace

FileDigest FileDigest::of(const std::string& file, std::span<const std::string> all) {
    size_t slash = file.rfind('/');
    const auto is_alike = [&](const std::string& other) {
        return other != file && ('/' + other).ends_with(file.substr(slash));
    };
    while (slash != std::string::npos && slash > 0 && std::ranges::any_of(all, is_alike))
        slash = file.rfind('/', slash - 1);
    FileDigest found{file.substr(slash + 1)};
    try {
        std::string bytes = read_file(utf8_path(file));
        if (bytes.find('\0') == std::string::npos) bytes = replace_all(without_byte_order_mark(bytes), "\r\n", "\n");
        found.digest = static_cast<uint32_t>(hash_bytes(bytes));
    } catch (const InputError&) {
        // An include may be empty.
    }
    return found;
}

FileDigest FileDigest::of_inline_scene(std::string text) {
    std::erase_if(text, [](char letter) { return std::string_view(" \t\r\n").find(letter) != std::string_view::npos; });
    return {"", static_cast<uint32_t>(hash_bytes(text))};
}

std::optional<RunRecord> RunRecord::of(const Golden& golden) {
    if (!golden.adapter) return std::nullopt;
    try {
        const Document document{golden.path, golden.run};
        const Field run = document.root();
        const auto adapter = run.find("adapter");
        RunRecord record{.adapter = adapter ? AdapterRecord(*adapter) : *golden.adapter,
                         .processor = run.at("processor").text(),
                         .version = run.at("frameproof").text(),
                         .written = read_writes(run)};
        for (const Field& file : run.at("files").items())
            record.files.insert({file.at("name").text(), read_digest(file.at("digest"))});
        if (const auto result = run.find("result"))
            record.result = static_cast<size_t>(result->integer(0, std::ssize(record.written.writes) - 1));
        return record;
    } catch (const InputError&) {
        return std::nullopt;
    }
}

Json RunRecord::to_json(const AdapterRecord& golden) const {
    Json::Array digests;
    digests.reserve(files.size());
    for (const auto& [name, digest] : files) digests.emplace_back(Json::Object{{"name", name}, {"digest", digest}});
    Json::Array writes;
    for (size_t index = 0; !written.frames.empty() && index < written.writes.size(); ++index)
        writes.push_back(write_to_json(written, index));
    Json json = Json::Object{{"frameproof", version},
                             {"processor", processor},
                             {"files", digests},
                             {"frame", written.frame},
                             {"writes", writes}};
    if (result && !writes.empty()) json.set("result", *result);
    if (!adapter.changes_since(golden).empty()) json.set("adapter", adapter.to_json());
    return json;
}

} // namespace frameproof
