#include "cli/render_records.h"

#include "cli/render_worker.h"
#include "renderer/core/format.h"
#include "renderer/os/system.h"
#include "renderer/os/worker.h"

// A record is a message: "source" or "output", the path and the stamp of each file. An empty entry holds none.
namespace frameproof::cli {
namespace {

constexpr std::string_view cache_kind = "renders";

std::string stamp_of(const Path& file) {
    std::error_code absent;
    return format_text("{} {}", file_size(file, absent),
                       static_cast<int64_t>(last_write_time(file, absent).time_since_epoch().count()));
}

} // namespace

RenderRecords::RenderRecords(RenderSpec spec) : cache_(os::cache_folder()) {
    if (!os::cache_folder())
        throw InputError("--incremental keeps its records in the cache, which is off; set FRAMEPROOF_CACHE");
    spec.encoders = 1; // their number changes no picture
    shared_key_ =
        os::encode_message({stamp_of(os::program_path()), to_utf8(std::filesystem::current_path()), encode_spec(spec)});
}

std::string RenderRecords::key_of(const InputFile& input) const {
    return os::encode_message({shared_key_, input.file, input.folder});
}

std::optional<RenderRecord> RenderRecords::find_current(const InputFile& input) const {
    const std::string entry = cache_.get(cache_kind, key_of(input), [] { return std::string(); });
    const os::Message stored = entry.empty() ? os::Message() : *os::decode_message(entry);
    if (stored.empty()) return std::nullopt;
    RenderRecord record;
    for (size_t at = 0; at + 2 < stored.size(); at += 3) {
        const Path file = utf8_path(stored[at + 1]);
        if (stamp_of(file) != stored[at + 2]) return std::nullopt;
        if (stored[at] == "source")
            record.sources.push_back(file);
        else
            record.outputs.push_back(stored[at + 1]);
    }
    return record;
}

void RenderRecords::store(const InputFile& input, const RenderRecord& record,
                          std::filesystem::file_time_type started) const {
    os::Message stored;
    for (const Path& source : record.sources) {
        stored.insert(stored.end(), {"source", to_utf8(source), stamp_of(source)});
        std::error_code absent;
        if (last_write_time(source, absent) >= started || absent) return;
    }
    for (const std::string& output : record.outputs)
        stored.insert(stored.end(), {"output", output, stamp_of(utf8_path(output))});
    const auto never_current = [](const std::string&) { return false; };
    cache_.get(
        cache_kind, key_of(input), [&] { return os::encode_message(stored); }, never_current);
}

} // namespace frameproof::cli
