#include "cli/render_records.h"

#include "renderer/core/format.h"
#include "renderer/core/hash.h"
#include "renderer/core/log.h"
#include "renderer/core/output.h"
#include "renderer/platform/system.h"
#include "renderer/platform/worker.h"

// A record is a message: its key, and then "source" or "output", the path and the stamp of each file.
namespace frameproof::cli {
namespace {

std::string stamp_of(const Path& file) {
    std::error_code absent;
    return format_text("{} {}", file_size(file, absent),
                       static_cast<int64_t>(last_write_time(file, absent).time_since_epoch().count()));
}

} // namespace

RenderRecords::RenderRecords(const RenderSpec& spec) : spec_(spec) {
    const auto cache = platform::cache_folder();
    if (!cache) throw InputError("--incremental keeps its records in the cache, which is off; set FRAMEPROOF_CACHE");
    folder_ = *cache / "renders";
    platform::Message key{stamp_of(platform::program_path()), to_utf8(std::filesystem::current_path()),
                          std::to_string(spec.quality), spec.strict ? "strict" : ""};
    for (const Options::Entry& option : spec.options.entries()) key.insert(key.end(), {option.name, option.value});
    shared_key_ = platform::encode_message(key);
}

std::string RenderRecords::key_of(const InputFile& input) const {
    platform::Message key{shared_key_, input.file, input.folder};
    for (const Destination& destination : spec_.destinations) key.push_back(destination.option());
    return platform::encode_message(key);
}

Path RenderRecords::path_of(const std::string& key) const {
    return folder_ / format_text("{:016x}", hash_bytes(key));
}

std::optional<RenderRecord> RenderRecords::find_current(const InputFile& input) const {
    const std::string key = key_of(input);
    platform::Message stored;
    try {
        stored = platform::decode_message(read_file(path_of(key))).value_or(stored);
    } catch (const InputError&) {
        return std::nullopt;
    }
    if (stored.size() % 3 != 1 || stored.front() != key) return std::nullopt;
    RenderRecord record;
    for (size_t at = 1; at < stored.size(); at += 3) {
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
    platform::Message stored{key_of(input)};
    for (const Path& source : record.sources) {
        stored.insert(stored.end(), {"source", to_utf8(source), stamp_of(source)});
        std::error_code absent;
        if (last_write_time(source, absent) >= started || absent) return;
    }
    for (const std::string& output : record.outputs)
        stored.insert(stored.end(), {"output", output, stamp_of(utf8_path(output))});
    try {
        write_file(path_of(stored.front()), platform::encode_message(stored));
    } catch (const OutputError& error) {
        advise(format_text("--incremental: {} will be rendered again: {}", input.file, error.what()));
    }
}

} // namespace frameproof::cli
