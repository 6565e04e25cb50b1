#pragma once

#include "renderer/core/at_exit.h"
#include "renderer/jobs/session.h"
#include "renderer/os/worker.h"

#include <deque>

namespace frameproof {

template <class Archive>
void save(Archive& archive, const Options& options) {
    archive(options.entries().size());
    for (const auto& [name, value] : options.entries()) archive(name, value);
}

template <class Archive>
void load(Archive& archive, Options& options) {
    size_t count = 0;
    archive(count);
    for (Options::Entry entry; count > 0; --count) {
        archive(entry.name, entry.value);
        options.add(entry.name, entry.value);
    }
}

template <class Archive>
void serialize(Archive& archive, Size& size) {
    archive(size.width, size.height);
}

/// Takes each of a job's replies, on any thread.
template <class Job>
using Replies = std::function<void(typename Job::Reply)>;

/// A struct with a `name`, a `serialize`, a type `Reply`, and this function.
template <class Job>
concept SessionJob = requires(const Job& job, Session& session, const Replies<Job>& reply) {
    job.run(session, reply);
};

/// The adapter that a setting chose.
struct DeviceChoice {
    void serialize(auto& archive) { archive(setting, adapter, is_gpu); }

    std::string setting;
    std::string adapter;
    bool is_gpu = false;
};

/// The session, which from now on tells of its choices of device.
Session& reporting_to(const std::function<void(const DeviceChoice&)>& on_device, Session& session);
/// That of a worker process.
Session& worker_session();

/// What a worker process must serve for such a job.
template <SessionJob Job>
os::JobType session_job_type() {
    using Event = std::variant<DeviceChoice, typename Job::Reply>;
    return {Job::name, [](std::string request, const os::ReplySink& send) {
                const auto pass_on = [&](auto event) { send(to_bytes(Event(std::move(event)))); };
                from_bytes<Job>(std::move(request)).run(reporting_to(pass_on, worker_session()), pass_on);
            }};
}

/// Of a process that draws files which nobody has checked.
inline constexpr uint64_t usual_memory_limit = uint64_t{4} << 30;

/// Where jobs run: in a session of this process, or in the session of a worker process.
struct Workspace {
    explicit Workspace(std::shared_ptr<DeviceSet> devices) : session(std::move(devices)) {}

    Session session;
    os::Worker worker;
};
using Workspaces = std::deque<Workspace>;

struct JobPlan {
    struct Item {
        std::string file;           // for messages
        std::string input;          // items with the same load_key() go to one executor, where that leaves none idle
        uint64_t bytes = 0;         // a guess at the memory that it takes
        bool is_foreign = false;    // a library that is not ours may decode its geometry
        bool isolated = is_foreign; // a crash, a frame that never ends or a lost device must cost only this item
    };

    std::vector<Item> items;
    int jobs = 0; // how many run at once; 0 leaves it to the pool
    /// Of each process, so it isolates every item. Otherwise those that are isolated have half the machine's memory, or
    /// usual_memory_limit if that is more.
    std::optional<uint64_t> memory_limit;
    bool stops_at_failure = false;
    Workspaces* kept = nullptr; // from one plan to the next, which also isolates every item
};

/// An item for an input that is drawn. It is isolated unless frameproof itself parses all that holds its geometry.
JobPlan::Item plan_input(const Path& file, const Options& options);

class JobPool;

/// One of the pool's threads, with a session, and a worker process for the items that are isolated.
class Executor {
public:
    Executor(JobPool& pool, Workspace& place) : pool_(pool), session_(place.session), worker_(place.worker) {}

    /// Its warnings go to this thread's log. Throws what the job throws, or an Error for a crash.
    template <SessionJob Job>
    void run(const Job& job, const Replies<Job>& on_reply) {
        const auto take = [&](auto reply) {
            throw_if_cancelled();
            on_reply(std::move(reply));
        };
        const auto note = [&](const DeviceChoice& choice) { note_device(choice); };
        if (!is_isolated_) return job.run(reporting_to(note, session_), take);
        run_in_worker(session_job_type<Job>(), to_bytes(job), [&](std::string bytes) {
            auto event = from_bytes<std::variant<DeviceChoice, typename Job::Reply>>(std::move(bytes));
            event.index() == 0 ? note(std::get<0>(event)) : take(std::move(std::get<1>(event)));
        });
    }

private:
    friend JobPool;
    void run_in_worker(const os::JobType& type, std::string request, const os::ReplySink& on_reply);
    void note_device(const DeviceChoice& choice);
    void throw_if_cancelled() const;

    JobPool& pool_;
    Session& session_;
    os::Worker& worker_;
    const JobPlan::Item* item_ = nullptr;
    bool is_isolated_ = false;
    bool has_used_device_ = false; // for this item
    bool has_crashed_ = false;
};

/// Calls `attempt` for each item of the plan, on as many executors as pay, and then `finish` with the error that it
/// threw, if any: in order, and one at a time. An exception from `finish` cancels the rest, and is rethrown.
///
/// An executor whose device was lost or timed out, or whose process crashed, gets new ones. The cause may have been a
/// neighbour's, so its item is attempted once more, alone. A setting stays with the adapter that it chose first.
void run_jobs(const JobPlan& plan, const std::function<void(Executor&, size_t index)>& attempt,
              const std::function<void(size_t index, const std::optional<Diagnostic>& error)>& finish);

} // namespace frameproof
