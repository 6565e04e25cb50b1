#include "renderer/batch/batch.h"

#include "renderer/batch/overwrite_check.h"
#include "renderer/core/disk_cache.h"
#include "renderer/core/format.h"
#include "renderer/core/log.h"
#include "renderer/core/values.h"
#include "renderer/core/write_file.h"
#include "renderer/image/encode.h"
#include "renderer/jobs/watch.h"
#include "renderer/os/system.h"

#include <algorithm>

namespace frameproof {
namespace {

/// For --incremental and --watch: the files that an input was made from and those that were made from it.
struct RenderRecord {
    void serialize(auto& archive) { archive(sources, outputs, triangles, file_bytes, findings, stamps); }
    [[nodiscard]] std::vector<FileStamp> stamps_now() const {
        std::vector<FileStamp> all(sources.begin(), sources.end());
        for (const std::string& output : outputs) all.emplace_back(utf8_path(output));
        return all;
    }

    std::vector<Path> sources;
    std::vector<std::string> outputs;
    double triangles = 0;
    double file_bytes = 0;
    std::vector<Diagnostic> findings;
    std::vector<FileStamp> stamps;
};

RenderJob job_for(const RenderBatch& batch, const InputFile& input) {
    RenderJob job = batch.job;
    job.file = utf8_path(input.file);
    job.options = input.with_origin(job.options);
    job.measures = batch.sheet || batch.incremental; // a later run's sheet gets the figures from the record
    return job;
}

std::string record_key(const RenderBatch& batch, const InputFile& input) {
    return to_bytes(FileStamp(os::program_path()), std::filesystem::current_path(), job_for(batch, input),
                    input.folder);
}

class BatchRun {
public:
    explicit BatchRun(const RenderBatch& batch) : batch_(batch), states_(batch.inputs.files.size()) {
        if (batch.incremental && !os::cache_folder())
            throw InputError("--incremental keeps its records in the cache, which is off; set FRAMEPROOF_CACHE");
        for (const InputFile& input : batch.inputs.files) results_.inputs.push_back({input});
        results_.passed_over = batch.inputs.passed_over;
    }

    RenderResults run() {
        JobPlan plan{.jobs = batch_.jobs,
                     .memory_limit =
                         batch_.keep_going ? batch_.memory_limit.value_or(usual_memory_limit) : batch_.memory_limit,
                     .stops_at_failure = !batch_.keep_going,
                     .kept = batch_.watch ? &batch_.watch->workspaces : nullptr};
        for (const InputFile& input : batch_.inputs.files)
            plan.items.push_back(plan_input(utf8_path(input.file), batch_.job.options));
        run_jobs(plan, std::bind_front(&BatchRun::attempt, this), std::bind_front(&BatchRun::finish, this));

        // A file that exists may be the texture of a later input, so it is replaced only now.
        for (size_t index = 0; index < states_.size(); ++index) {
            try {
                if (results_.inputs[index].is_ok() && states_[index].files) {
                    read_.check_replaced(results_.inputs[index].outputs);
                    if (batch_.keep_going) commit(index);
                }
            } catch (const Error& error) {
                fail(index, error.diagnostic());
            }
        }
        if (batch_.sheet) shared_files_->add(*batch_.sheet, to_contact_sheet(results_, *batch_.sheet));
        shared_files_->commit();
        for (size_t index = 0; index < states_.size() && !batch_.keep_going; ++index) commit(index);
        return std::move(results_);
    }

private:
    struct InputState {
        std::shared_ptr<OutputBatch> files;
        std::vector<Path> sources;
        bool has_loaded = false;
        bool is_recorded = false;
    };

    /// Whether this program wrote the outputs with these options, and no file has changed since.
    bool is_up_to_date(InputResult& result) {
        const std::string key = record_key(batch_, result.input);
        std::string entry = batch_.watch ? batch_.watch->result_of(key).value_or("") : "";
        if (entry.empty() && batch_.incremental) entry = cache_.get("renders", key, [] { return std::string(); });
        if (entry.empty()) return false;
        auto record = from_bytes<RenderRecord>(entry);
        if (record.stamps != record.stamps_now()) return false;
        read_.add(record.sources);
        if (batch_.watch) watch(key, record);
        result.outputs = std::move(record.outputs);
        result.triangles = record.triangles;
        result.file_bytes = record.file_bytes;
        result.findings = std::move(record.findings);
        return true;
    }

    void watch(const std::string& key, const RenderRecord& record) const {
        batch_.watch->add(record.sources);
        batch_.watch->record(key, to_bytes(record), record.sources);
    }

    /// What a warning left out, such as a missing texture, is not among the sources.
    void commit(size_t index) {
        const InputState state = std::exchange(states_[index], {});
        if (state.files) state.files->commit();
        const InputResult& result = results_.inputs[index];
        if (state.sources.empty() || !(batch_.watch || state.is_recorded)) return;
        RenderRecord record{state.sources, result.outputs, result.triangles, result.file_bytes, result.findings};
        record.stamps = record.stamps_now();
        if (batch_.watch) watch(record_key(batch_, result.input), record);
        const auto has_changed = [&](const Path& source) { return FileStamp(source).changed >= started_; };
        if (!state.is_recorded || !result.findings.empty() || std::ranges::any_of(state.sources, has_changed)) return;
        cache_.get(
            "renders", record_key(batch_, result.input), [&] { return to_bytes(record); },
            [](const std::string&) { return false; });
    }

    void attempt(Executor& executor, size_t index) {
        InputResult& result = results_.inputs[index];
        InputState& state = states_[index];
        result = {result.input};
        if ((result.skipped = (batch_.incremental || batch_.watch) && is_up_to_date(result))) return;
        if (const std::scoped_lock lock(mutex_); state.files) abandoned_.push_back(state.files);
        state = {batch_.keep_going ? std::make_shared<OutputBatch>() : shared_files_, {utf8_path(result.input.file)}};
        read_.add(state.sources);

        const DiagnosticLog log;
        {
            const AtExit keep([&] {
                result.findings = findings_of(log.entries());
                if (batch_.watch) batch_.watch->add(state.sources);
            });
            draw(executor, index);
        }
        for (const Diagnostic& finding : log.entries())
            if (finding.fails()) throw_error(finding);
        if (batch_.keep_going && !read_.check_replaced(result.outputs)) commit(index);
    }

    void draw(Executor& executor, size_t index) {
        InputResult& result = results_.inputs[index];
        InputState& state = states_[index];
        const std::vector<Destination>& destinations = batch_.job.destinations;
        RenderJob::Summary summary;
        std::vector<std::string> animation;
        executor.run(job_for(batch_, result.input), [&](RenderJob::Reply reply) {
            if (const auto* includes = std::get_if<RenderJob::Includes>(&reply)) {
                state.sources.insert(state.sources.end(), includes->begin(), includes->end());
                return;
            }
            if (auto* loaded = std::get_if<RenderJob::Summary>(&reply)) {
                summary = std::move(*loaded);
                read_.add(summary.files);
                state.sources.insert(state.sources.end(), summary.files.begin(), summary.files.end());
                if (!(state.has_loaded = summary.frames > 0)) return;
                state.is_recorded = batch_.incremental && !summary.has_user_shaders;
                result.outputs = output_files(destinations, result.input, summary.frames);
                read_.check_replaced(result.outputs);
                result.triangles = summary.triangles;
                result.file_bytes = summary.file_bytes;
                animation.resize(summary.frames);
                return;
            }
            auto& [which, frame, bytes] = std::get<RenderJob::File>(reply);
            if (batch_.on_progress)
                batch_.on_progress(format_text("{} ({} of {}): frame {} of {}", result.input.file, index + 1,
                                               states_.size(), frame + 1, summary.frames));
            if (destinations[which].is_stdout())
                write_stdout(bytes);
            else if (destinations[which].is_animation(summary.frames))
                animation[frame] = std::move(bytes);
            else
                state.files->add(destinations[which].path(result.input, frame), bytes);
        });
        for (const Destination& destination : destinations)
            if (destination.is_animation(summary.frames) && !animation.back().empty())
                state.files->add(destination.path(result.input, 0), blame(destination.option(), [&] {
                                     return join_webp_frames(animation, summary.size, summary.fps);
                                 }));
    }

    void finish(size_t index, const std::optional<Diagnostic>& error) {
        knows_of_device_ |= !error && !results_.inputs[index].skipped;
        if (!error) return;
        // With no device at all, every other input would load only to say so.
        if (error->code == ExitCode::device_failure && batch_.keep_going && !std::exchange(knows_of_device_, true))
            DeviceSet().get(batch_.job.options.settings().device);
        fail(index, *error);
        if (!states_[index].has_loaded) read_.add_unfinished(states_[index].sources);
    }

    void fail(size_t index, const Diagnostic& error) {
        if (!batch_.keep_going) throw_error(error);
        InputResult& result = results_.inputs[index];
        result.error = error.place.starts_with(result.input.file) ? error : error.within(result.input.file);
        if (error.is_finding() && std::ranges::count(result.findings, error) == 0) result.findings.push_back(error);
        result.outputs.clear();
        relay(result.error);
    }

    const RenderBatch& batch_;
    std::filesystem::file_time_type started_ = std::filesystem::file_time_type::clock::now();
    DiskCache cache_{os::cache_folder()};
    RenderResults results_;
    FilesRead read_;
    bool knows_of_device_ = false;
    // A batch that is dropped removes the folders that it made, which another input may be about to write to. So those
    // of failed attempts are kept to the end.
    std::shared_ptr<OutputBatch> shared_files_ = std::make_shared<OutputBatch>();
    std::vector<InputState> states_;
    std::mutex mutex_;
    std::vector<std::shared_ptr<OutputBatch>> abandoned_;
};

} // namespace

RenderResults render_batch(const RenderBatch& batch) {
    check_destinations(batch.job.destinations, batch.inputs.files);
    return BatchRun(batch).run();
}

bool begin_watched_run(const RenderBatch& batch) {
    std::vector<std::string> keys(batch.inputs.files.size());
    std::ranges::transform(batch.inputs.files, keys.begin(), std::bind_front(record_key, std::cref(batch)));
    return batch.watch->begin(keys);
}

} // namespace frameproof
