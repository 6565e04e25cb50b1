#include "renderer/jobs/job_pool.h"

#include "renderer/core/format.h"
#include "renderer/core/interrupt.h"
#include "renderer/core/log.h"
#include "renderer/os/system.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <future>
#include <utility>

namespace frameproof {
namespace {

constexpr uint64_t most_bytes_in_flight = 512 << 20;
/// A device, or a second load of an input, pays only for this many items.
constexpr size_t items_for_device = 12;

} // namespace

class JobPool {
public:
    using Attempt = std::function<void(Executor&, size_t)>;
    using Finish = std::function<void(size_t, const std::optional<Diagnostic>&)>;

    JobPool(const JobPlan& plan, const Attempt& attempt, const Finish& finish)
        : plan_(plan), attempt_(attempt), finish_(finish), outcomes_(plan.items.size()) {
        std::map<std::string_view, size_t> group_of;
        for (size_t index = 0; index < plan.items.size(); ++index) {
            const size_t group = group_of.try_emplace(plan.items[index].input, groups_.size()).first->second;
            (group < groups_.size() && !plan.items[index].input.empty() ? groups_[group] : groups_.emplace_back())
                .push_back(index);
        }
    }

    /// Two executors start at once, and the others when the first item has shown what kind of device there is.
    void run() {
        const auto start_until = [&](size_t count) {
            for (const std::scoped_lock lock(mutex_); executors_.size() < count;) {
                // A software device runs its vertex stage and its copies on one thread, so a long batch gains from
                // one for each pair of threads. A GPU's driver serves all its devices one at a time.
                const size_t place = executors_.size();
                if (place == 0 || is_isolating_ ||
                    (!has_gpu_ && place % 2 == 0 && outcomes_.size() > items_for_device * place))
                    devices_ = std::make_shared<DeviceSet>();
                Workspaces& all = plan_.kept ? *plan_.kept : workspaces_;
                Executor& executor =
                    executors_.emplace_back(*this, place < all.size() ? all[place] : all.emplace_back(devices_));
                if (place > 0) others_.push_back(std::async(std::launch::async, [&] { drive(executor, {}); }));
            }
        };
        start_until(std::min<size_t>(executor_count(), 2));
        drive(executors_.front(), [&] { start_until(executor_count()); });
        for (std::future<void>& other : others_) other.get();
    }

    void pin(const DeviceChoice& choice) {
        const std::scoped_lock lock(mutex_);
        has_gpu_ = has_gpu_ || choice.is_gpu;
        // After a GPU has gone, `auto` would find the next.
        if (const std::string& first = adapters_.try_emplace(choice.setting, choice.adapter).first->second;
            first != choice.adapter)
            throw DeviceError(format_text("the run began on {}, which has gone; the adapter '{}' now means {}", first,
                                          choice.setting, choice.adapter));
    }

    [[nodiscard]] bool is_cancelled() const { return is_cancelled_; }
    [[nodiscard]] uint64_t memory_limit() const {
        return plan_.memory_limit.value_or(std::max(os::physical_memory_bytes() / 2, usual_memory_limit));
    }

private:
    struct Outcome {
        bool is_done = false;
        std::optional<Diagnostic> error;
    };

    [[nodiscard]] size_t executor_count() const {
        const size_t items = std::max<size_t>(outcomes_.size(), 1);
        if (plan_.jobs > 0) return std::min<size_t>(plan_.jobs, items);
        // A thread waits for its device about half the time. A process has a device of its own to pay for.
        if (!is_isolating_) return std::min({2 * core_count(), size_t{8}, items});
        const size_t useful = std::max({(groups_.size() + 3) / 4, items / items_for_device, size_t{1}});
        return std::min({useful, core_count(), has_gpu_ ? size_t{2} : size_t{8}});
    }

    /// Waits until the next item may start. An executor keeps to its group, then takes a new one, and then helps with
    /// the largest.
    std::optional<size_t> deal(std::deque<size_t>*& group) {
        std::unique_lock lock(mutex_);
        if (is_stopping_) return std::nullopt;
        if (!group || group->empty()) {
            const bool has_new = next_group_ < groups_.size();
            if (groups_.empty()) return std::nullopt;
            group =
                has_new ? &groups_[next_group_++] : &*std::ranges::max_element(groups_, {}, &std::deque<size_t>::size);
            if (!has_new && group->size() < (plan_.jobs > 0 ? 1 : items_for_device)) return std::nullopt;
        }
        const size_t index = group->front();
        group->pop_front();
        const uint64_t bytes = plan_.items[index].bytes;
        changed_.wait(lock, [&] {
            return waiting_alone_ == 0 && (running_ == 0 || bytes_in_flight_ + bytes <= most_bytes_in_flight);
        });
        ++running_;
        bytes_in_flight_ += bytes;
        return index;
    }

    /// Returns whether the failure may have been a neighbour's.
    bool try_item(Executor& executor, size_t index) {
        executor.item_ = &plan_.items[index];
        executor.is_isolated_ = (executor.item_->isolated || isolates_all_) && os::Worker::is_available();
        executor.has_used_device_ = executor.has_crashed_ = false;
        std::optional<Diagnostic>& error = outcomes_[index].error = std::nullopt;
        try {
            throw_if_interrupted();
            const DiagnosticLog::Borrow borrowed(log_);
            attempt_(executor, index);
        } catch (const std::exception& exception) {
            error = diagnostic_of(exception);
        }
        if (!executor.has_crashed_ && (!error || error->code != ExitCode::device_failure)) return false;
        // No new process helps with an adapter that is not there.
        if (const std::scoped_lock lock(mutex_);
            !executor.has_crashed_ && !executor.has_used_device_ && !failures_to_open_.insert(error->cause).second)
            return false;
        executor.worker_.stop();
        executor.session_ = Session();
        return executor.is_isolated_;
    }

    void run_item(Executor& executor, size_t index) {
        const AtExit leave([&] {
            const std::scoped_lock lock(mutex_);
            --running_;
            bytes_in_flight_ -= plan_.items[index].bytes;
            changed_.notify_all();
        });
        if (!try_item(executor, index)) return;

        std::unique_lock lock(mutex_);
        if (executors_.size() == 1) return;
        ++waiting_alone_;
        changed_.notify_all();
        changed_.wait(lock, [&] { return running_ == waiting_alone_ && !is_running_alone_; });
        is_running_alone_ = true;
        for (Executor& other : executors_) other.worker_.stop();
        lock.unlock();
        const AtExit rejoin([&] {
            const std::scoped_lock again(mutex_);
            is_running_alone_ = false;
            --waiting_alone_;
        });
        try_item(executor, index);
    }

    void drive(Executor& executor, std::function<void()> after_first) {
        try {
            std::deque<size_t>* group = nullptr;
            while (const std::optional<size_t> index = deal(group)) {
                run_item(executor, *index);
                if (outcomes_[*index].error && plan_.stops_at_failure) is_stopping_ = true;
                if (after_first && !is_stopping_) std::exchange(after_first, nullptr)();
                const std::scoped_lock lock(finishing_);
                const DiagnosticLog::Borrow borrowed(log_);
                outcomes_[*index].is_done = true;
                try {
                    for (; !is_cancelled_ && finished_ < outcomes_.size() && outcomes_[finished_].is_done; ++finished_)
                        finish_(finished_, outcomes_[finished_].error);
                } catch (...) {
                    is_cancelled_ = true; // before another thread can finish the same item again
                    throw;
                }
            }
        } catch (...) {
            is_stopping_ = is_cancelled_ = true;
            throw;
        }
    }

    const JobPlan& plan_;
    const Attempt& attempt_;
    const Finish& finish_;
    DiagnosticLog* log_ = DiagnosticLog::current();
    bool isolates_all_ = plan_.memory_limit || plan_.kept;
    bool is_isolating_ = isolates_all_ || std::ranges::any_of(plan_.items, &JobPlan::Item::isolated);
    std::vector<Outcome> outcomes_;
    std::atomic<bool> is_stopping_ = false;  // no more items start
    std::atomic<bool> is_cancelled_ = false; // and those that run are given up
    std::atomic<bool> has_gpu_ = false;

    std::mutex finishing_;
    size_t finished_ = 0;

    std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<std::deque<size_t>> groups_;
    size_t next_group_ = 0;
    size_t running_ = 0;
    size_t waiting_alone_ = 0; // of those that run
    bool is_running_alone_ = false;
    uint64_t bytes_in_flight_ = 0;
    std::map<std::string, std::string> adapters_; // by setting
    std::set<std::string> failures_to_open_;
    std::shared_ptr<DeviceSet> devices_;
    Workspaces workspaces_;
    std::deque<Executor> executors_;
    std::vector<std::future<void>> others_; // last, so that they are joined first
};

Session& reporting_to(const std::function<void(const DeviceChoice&)>& on_device, Session& session) {
    session.on_device = [on_device](const std::string& setting, const AdapterInfo& adapter) {
        on_device({setting, adapter.name, adapter.kind == AdapterInfo::Kind::hardware});
    };
    return session;
}

Session& worker_session() {
    static Session session;
    return session;
}

JobPlan::Item plan_input(const Path& file, const Options& options) {
    constexpr std::array<std::string_view, 6> our_own{".gltf", ".glb", ".obj", ".ply", ".stl", ".hlsl"};
    const Settings settings = options.settings();
    std::error_code absent;
    const uint64_t file_bytes = file_size(file, absent);
    // Two large files may always load side by side.
    return {.file = to_utf8(file),
            .input = load_key(file, options),
            .bytes = (absent ? 0 : std::min(4 * file_bytes, most_bytes_in_flight / 3)) +
                     settings.size.area() * settings.bit_depth / 2,
            .is_foreign = std::ranges::count(our_own, lower_extension(file)) == 0};
}

void Executor::run_in_worker(const os::JobType& type, std::string request, const os::ReplySink& on_reply) {
    try {
        worker_.run(type, std::move(request), on_reply, {.memory_bytes = pool_.memory_limit()});
    } catch (const os::WorkerFailure& failure) {
        has_crashed_ = true;
        // A driver loads meanwhile, so a crash is the input's fault only if a decoder is the likelier cause.
        const bool is_bad_input = !has_used_device_ && (item_->is_foreign || !failure.is_crash);
        throw_error(Policy().judge(is_bad_input ? DiagnosticKind::input : DiagnosticKind::device, item_->file,
                                   format_text("{} it {}", has_used_device_ ? "drawing" : "loading", failure.what())));
    }
}

void Executor::note_device(const DeviceChoice& choice) {
    has_used_device_ = true;
    pool_.pin(choice);
}

void Executor::throw_if_cancelled() const {
    if (pool_.is_cancelled()) throw InputError("another input has failed");
}

void run_jobs(const JobPlan& plan, const std::function<void(Executor&, size_t)>& attempt,
              const std::function<void(size_t, const std::optional<Diagnostic>&)>& finish) {
    JobPool(plan, attempt, finish).run();
}

} // namespace frameproof
