#include "cli/render_job.h"

#include "cli/render_records.h"
#include "cli/render_worker.h"
#include "cli/terminal.h"
#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/interrupt.h"
#include "renderer/core/log.h"
#include "renderer/core/parallel.h"
#include "renderer/core/values.h"
#include "renderer/core/write_file.h"
#include "renderer/image/encode.h"
#include "renderer/os/worker_pool.h"

#include <algorithm>
#include <condition_variable>
#include <deque>

namespace frameproof::cli {
namespace {

/// Keeps large inputs from being loaded all at once. The size of a file stands for the memory that it will take.
class InputThrottle {
public:
    class Slot {
    public:
        Slot(InputThrottle& throttle, const std::string& file) : throttle_(throttle) {
            constexpr uint64_t bytes_in_flight = 128 << 20;
            std::error_code absent;
            if (const uint64_t bytes = file_size(utf8_path(file), absent); !absent) bytes_ = bytes;
            std::unique_lock lock(throttle.mutex_);
            throttle.freed_.wait(lock,
                                 [&] { return throttle.count_ < 2 || throttle.bytes_ + bytes_ <= bytes_in_flight; });
            ++throttle.count_;
            throttle.bytes_ += bytes_;
        }
        Slot(const Slot&) = delete;
        Slot& operator=(const Slot&) = delete;
        ~Slot() {
            const std::scoped_lock lock(throttle_.mutex_);
            --throttle_.count_;
            throttle_.bytes_ -= bytes_;
            throttle_.freed_.notify_all();
        }

    private:
        InputThrottle& throttle_;
        uint64_t bytes_ = 0;
    };

private:
    std::mutex mutex_;
    std::condition_variable freed_;
    size_t count_ = 0;
    uint64_t bytes_ = 0;
};

class BatchRenderer {
public:
    explicit BatchRenderer(RenderJob job) : job_(std::move(job)), staged_(job_.inputs.files.size()) {
        // An input waits for its device about half the time. Each worker process has a device to pay for.
        const size_t by_cores =
            job_.keep_going ? std::min<size_t>(core_count() + 1, 4) : std::min<size_t>(2 * core_count(), 8);
        const size_t usual = std::min(by_cores, pictures_that_fit(job_.spec.options.settings()));
        jobs_ = std::min(job_.jobs > 0 ? static_cast<size_t>(job_.jobs) : usual, staged_.size());
        job_.spec.encoders = (core_count() + jobs_ - 1) / jobs_;
        if (job_.incremental) records_.emplace(job_.spec);
        for (const InputFile& input : job_.inputs.files) results_.inputs.push_back({input});
        results_.passed_over = job_.inputs.passed_over;
    }

    RenderResults all_or_nothing() {
        const auto files = std::make_shared<OutputBatch>();
        std::deque<SharedRenderers> devices = open_devices();
        std::vector<int> users(devices.size());
        const auto draw = [&](size_t index) {
            std::unique_lock lock(mutex_);
            const auto fewest = std::ranges::min_element(users);
            ++*fewest;
            lock.unlock();
            attempt(index, files,
                    [&] { return InputRenderer(job_.spec, devices[fewest - users.begin()], file_of(index)); });
            lock.lock();
            --*fewest;
            if (!results_.inputs[index].is_ok()) first_failure_ = std::min<size_t>(first_failure_, index);
        };
        parallel_for(staged_.size(), [&](size_t index) {
            if (index < first_failure_) draw(index);
        });
        if (first_failure_ < staged_.size())
            throw Error(results_.inputs[first_failure_].exit_code, results_.inputs[first_failure_].error);
        for (const InputResult& result : results_.inputs) read_.check_replaced(result.outputs);

        if (job_.sheet) files->add(*job_.sheet, to_contact_sheet(results_, *job_.sheet));
        files->commit();
        for (size_t index = 0; index < staged_.size(); ++index) record(index);
        return std::move(results_);
    }

    RenderResults keep_going() {
        os::for_each_in_workers(
            staged_.size(), jobs_, [&](os::Worker& worker, size_t index) { return attempt_in(worker, index); },
            [&](size_t index) { print_error(index); });
        for (size_t index = 0; index < staged_.size(); ++index) {
            if (!results_.inputs[index].is_ok() || !staged_[index].files) continue;
            guarded(index, [&] {
                read_.check_replaced(results_.inputs[index].outputs);
                commit(index);
            });
            print_error(index);
        }
        if (job_.sheet) write_file(*job_.sheet, to_contact_sheet(results_, *job_.sheet));
        return std::move(results_);
    }

private:
    /// An input's files, from when they are written until they are renamed into place.
    struct Staged {
        std::shared_ptr<OutputBatch> files;
        std::vector<Path> sources; // empty unless they are to be recorded
    };

    [[nodiscard]] const std::string& file_of(size_t index) const { return job_.inputs.files[index].file; }

    /// A software device runs its vertex stage and its copies on one thread, so a long batch gains from several. A
    /// GPU's driver makes resources one at a time for all its devices, and a second one only slows it.
    [[nodiscard]] std::deque<SharedRenderers> open_devices() const {
        constexpr size_t inputs_for_device = 16;
        const size_t most = std::min(staged_.size() / inputs_for_device, (jobs_ + 1) / 2);
        const DeviceSettings settings = job_.spec.options.settings().device;
        std::deque<SharedRenderers> devices;
        SharedRenderers& first = devices.emplace_back(settings);
        try {
            while (devices.size() < most && first.get(settings).adapter().kind == AdapterInfo::Kind::software)
                devices.emplace_back(settings);
        } catch (const DeviceError&) {
            // The first input that needs this device reports it.
        }
        return devices;
    }

    /// Gives the input the warnings and the failure of `action`. Returns false if that leaves the device in doubt.
    template <class Action>
    bool guarded(size_t index, const Action& action) {
        InputResult& result = results_.inputs[index];
        const DiagnosticLog log;
        bool is_sound = true;
        try {

            action();
        } catch (const std::exception& exception) {
            const Error error(diagnostic_of(exception));
            result.exit_code = error.code();
            result.error = error.what();
            result.outputs.clear();
            is_sound = error.code() != ExitCode::device_failure && !dynamic_cast<const os::WorkerFailure*>(&exception);
        }
        for (const Diagnostic& warning : log.entries())
            if (warning.is_finding()) result.warnings.push_back(warning.text());
        return is_sound;
    }

    /// `load` returns an InputRenderer, or its like.
    template <class Load>
    bool attempt(size_t index, std::shared_ptr<OutputBatch> files, const Load& load) {
        throw_if_interrupted();
        InputResult& result = results_.inputs[index];
        result = {result.input};
        if (auto current = records_ ? records_->find_current(result.input) : std::nullopt) {
            read_.add(current->sources);
            result.outputs = std::move(current->outputs);
            return result.skipped = true;
        }
        read_.add({utf8_path(file_of(index))});
        staged_[index].files = std::move(files);
        return guarded(index, [&] {
            const InputThrottle::Slot slot(throttle_, file_of(index));
            auto renderer = load();
            stage_files(index, renderer);
        });
    }

    template <class Frames>
    void stage_files(size_t index, Frames& renderer) {
        InputResult& result = results_.inputs[index];
        const std::vector<Destination>& destinations = job_.spec.destinations;
        const InputSummary& summary = renderer.summary();
        read_.add(summary.files);
        result.outputs = output_files(destinations, result.input, summary.frames);
        read_.check_replaced(result.outputs);
        if (records_ && !summary.has_user_shaders) staged_[index].sources = summary.files;

        OutputBatch& files = *staged_[index].files;
        const auto animated = std::ranges::find_if(
            destinations, [&](const Destination& one) { return one.is_animation(summary.frames); });
        std::vector<std::string> animation(animated == destinations.end() ? 0 : summary.frames);
        renderer.draw(0, summary.frames, [&](size_t which, int frame, std::string bytes) {
            if (first_failure_ < index) throw InputError("an earlier input has failed");

            status_.show(format_text("{} ({} of {}): frame {} of {}", file_of(index), index + 1, staged_.size(),
                                     frame + 1, summary.frames));
            const Destination& destination = destinations[which];
            if (destination.is_stdout())
                write_stdout(bytes);
            else if (destination.is_animation(summary.frames))
                animation[frame] = std::move(bytes);
            else
                files.add(destination.path(result.input, frame), bytes);
        });
        if (!animation.empty())
            files.add(animated->path(result.input, 0), blame(animated->option(), [&] {
                          return join_webp_frames(animation, summary.size, summary.fps);
                      }));
    }

    bool attempt_in(os::Worker& worker, size_t index) {
        InputResult& result = results_.inputs[index];
        if (staged_[index].files) keep_until_the_end(std::move(staged_[index].files));
        const bool is_sound = attempt(index, std::make_shared<OutputBatch>(), [&] {
            return IsolatedInputRenderer(job_.spec, worker, file_of(index), job_.memory_limit);
        });
        // With no device at all, every input would start a process only to say so.
        if (result.exit_code == ExitCode::device_failure && !has_drawn_) {
            worker.stop();
            IsolatedInputRenderer::check_device(job_.spec, worker);
        }
        if (!result.is_ok() || result.skipped) return is_sound;
        has_drawn_ = true;
        return guarded(index, [&] {
            // A file that exists may be the texture of a later input, so it is replaced only at the end.
            if (!read_.check_replaced(result.outputs)) commit(index);
        });
    }

    /// A batch that is dropped removes the folders that it made, which another input may be about to write to.
    void keep_until_the_end(std::shared_ptr<OutputBatch> files) {
        const std::scoped_lock lock(mutex_);
        abandoned_.push_back(std::move(files));
    }

    void commit(size_t index) {
        staged_[index].files->commit();
        record(index);
        staged_[index] = {};
    }

    /// What a warning left out, such as a missing texture, is not among the sources.
    void record(size_t index) {
        const InputResult& result = results_.inputs[index];
        if (records_ && !staged_[index].sources.empty() && result.warnings.empty())
            records_->store(result.input, {staged_[index].sources, result.outputs}, started_);
    }

    void print_error(size_t index) {
        InputResult& result = results_.inputs[index];
        if (result.is_ok()) return;
        if (!result.error.starts_with(file_of(index) + ':')) result.error.insert(0, file_of(index) + ": ");
        print_message("frameproof: " + result.error);
    }

    RenderJob job_;
    size_t jobs_ = 1;
    std::filesystem::file_time_type started_ = std::filesystem::file_time_type::clock::now();
    std::optional<RenderRecords> records_;
    RenderResults results_;
    std::vector<Staged> staged_;
    std::vector<std::shared_ptr<OutputBatch>> abandoned_;
    FilesRead read_;
    InputThrottle throttle_;
    StatusLine status_;
    std::mutex mutex_;
    std::atomic<size_t> first_failure_ = SIZE_MAX; // stays so under --keep-going
    std::atomic<bool> has_drawn_ = false;
};

} // namespace

RenderResults run_render_job(RenderJob job) {
    check_destinations(job.spec.destinations, job.inputs.files);
    const bool keep_going = job.keep_going;
    BatchRenderer batch(std::move(job));
    return keep_going ? batch.keep_going() : batch.all_or_nothing();
}

} // namespace frameproof::cli
