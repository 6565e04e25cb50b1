#include "golden/run/dump.h"

#include "golden/run/goldens.h"
#include "renderer/core/format.h"
#include "renderer/core/interrupt.h"
#include "renderer/core/log.h"

#include <algorithm>

namespace frameproof {
namespace {

constexpr std::string_view dump_list_file = "dump.json";
constexpr int dump_version = 1;

/// Such as "003-blur-bloom@2". The number keeps apart what the rest may not.
std::string dump_stem(size_t index, const WriteInfo& write) {
    const auto portable = [](std::string name) {
        const auto is_odd = [](char c) {
            return !((c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9'));
        };
        std::ranges::replace_if(name, is_odd, '_');
        return name.substr(0, 40);
    };
    return format_text("{:03}-{}-{}{}", index + 1, portable(write.pass), portable(write.resource),
                       write.mip > 0 ? format_text("@{}", write.mip) : "");
}

/// The files in a folder that are as an earlier dump wrote them.
class EarlierDump {
public:
    explicit EarlierDump(Path folder) : folder_(std::move(folder)) {
        try {
            const Document list = Document::load(folder_ / dump_list_file);
            list.root().at("frameproof_dump").format_version(dump_version);
            for (const auto& [name, hash] : list.root().at("files").members()) {
                const Path file = utf8_path(name);
                std::error_code absent;
                if (file == file.filename() && is_regular_file(symlink_status(folder_ / file, absent)) &&
                    file_size(folder_ / file, absent) > 0 && file_hash(read_file(folder_ / file)) == hash.text())
                    files_.insert(file);
            }
            files_.emplace(dump_list_file);
        } catch (const InputError&) {
            files_.clear();
        }
    }

    void refuse_foreign(std::string_view name) const {
        if (std::error_code absent; exists(symlink_status(folder_ / name, absent)) && !files_.contains(name))
            throw OutputError(to_utf8(folder_ / name),
                              "this file is not as a dump left it, and will not be replaced; choose another --dump");
    }

    void refuse_inputs(const std::vector<Path>& inputs) const {
        for (const Path& input : inputs)
            if (const Path real = real_path(input);
                real.parent_path() == real_path(folder_) && files_.contains(real.filename()))
                throw InputError(to_utf8(input), "the dump would replace this input; choose another --dump");
    }

    void remove() const {
        std::error_code left; // whatever cannot be removed cannot be replaced either, and that is reported
        for (const Path& file : files_) std::filesystem::remove(folder_ / file, left);
    }

private:
    Path folder_;
    std::set<Path> files_;
};

std::string dump_list(const std::vector<DumpedWrite>& writes, const std::map<std::string, std::string>& hashes) {
    Json::Array items;
    items.reserve(writes.size());
    for (const DumpedWrite& write : writes)
        items.emplace_back(Json::Object{{"pass", write.pass},
                                        {"resource", write.resource},
                                        {"mip", write.mip},
                                        {"format", write.format.empty() ? "buffer" : write.format},
                                        {"samples", write.samples},
                                        {"file", write.file}});
    return to_json_text(Json::Object{
        {"frameproof_dump", dump_version}, {"writes", items}, {"files", Json::Object(hashes.begin(), hashes.end())}});
}

} // namespace

void DumpJob::run(Session& session, const Replies<DumpJob>& reply) const {
    session.open_ahead(options);
    Input input = session.load(file, options);
    std::vector<Path> files = input.files;
    if (input.settings.has_env_file()) files.push_back(utf8_path(input.settings.env));
    reply(std::move(files));

    const DiagnosticLog log(input.settings.policy());
    input.settings.readable_depth = true;
    Drawing& drawing = session.prepare(input);
    const std::vector<WriteInfo>& writes = drawing.shot().writes();
    const int last = input.settings.frame_count() - 1;
    const auto send = [&](Write& write) {
        throw_if_interrupted();
        if (write.frame != last) return;
        const WriteInfo& info = writes[write.index];
        const Operand values(write.read());
        const std::string_view extension = golden_extension_for(values);
        reply(std::pair(DumpedWrite{info.pass, info.resource, info.mip, info.format, info.samples,
                                    dump_stem(write.index, info).append(extension)},
                        encode_golden(values, {}, extension)));
    };
    drawing.submit({.index = last, .readback = false, .on_write = send}).wait();
}

size_t write_dump(const DumpJob& job, const Path& folder,
                  const std::function<std::string(const std::vector<DumpedWrite>&)>& make_page) {
    const EarlierDump earlier(folder);
    earlier.refuse_foreign(dump_list_file);
    earlier.refuse_foreign(dump_page_file);
    std::optional<OutputBatch> batch;
    std::vector<DumpedWrite> writes;
    std::map<std::string, std::string> hashes;
    const auto take = [&](DumpJob::Reply reply) {
        if (reply.index() == 0) return earlier.refuse_inputs(std::get<0>(reply));
        auto& [write, bytes] = std::get<1>(reply);
        earlier.refuse_foreign(write.file);
        batch->add(folder / write.file, bytes);
        hashes[write.file] = file_hash(bytes);
        writes.push_back(std::move(write));
    };
    const auto attempt = [&](Executor& executor, size_t) {
        batch.emplace();
        writes.clear();
        hashes.clear();
        executor.run(job, take);
    };
    run_jobs({{plan_input(job.file, job.options)}}, attempt, [](size_t, const std::optional<Diagnostic>& error) {
        if (error) throw_error(*error);
    });
    // The list comes before each file that it names, so that a dump which is cut off leaves none unaccounted for.
    earlier.remove();
    write_file(folder / dump_list_file, dump_list(writes, hashes));
    batch->commit();
    const std::string page = make_page(writes);
    hashes.emplace(dump_page_file, file_hash(page));
    write_file(folder / dump_list_file, dump_list(writes, hashes));
    write_file(folder / dump_page_file, page);
    return writes.size();
}

} // namespace frameproof
