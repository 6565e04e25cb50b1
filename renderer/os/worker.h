#pragma once

#include "renderer/core/error.h"
#include "renderer/core/serialize.h"

#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace frameproof::os {

class ChildProcess;

/// Takes the bytes of a reply. A job may give any number, from any thread.
using ReplySink = std::function<void(std::string)>;

/// A kind of job that may crash, hang or take all memory. cli/main.cpp lists them all.
struct JobType {
    std::string_view name;
    std::function<void(std::string request, const ReplySink& reply)> serve;
};

/// That of a struct with `name`, `serialize`, and `Reply run() const`.
template <class Job>
JobType job_type() {
    return {Job::name, [](std::string request, const ReplySink& reply) {
                reply(to_bytes(from_bytes<Job>(std::move(request)).run()));
            }};
}

struct WorkerLimits {
    double seconds = std::numeric_limits<double>::infinity();
    uint64_t memory_bytes = UINT64_MAX;
};

/// The job crashed or passed a limit. The message follows a subject: "took more than 2048 MiB of memory".
struct WorkerFailure : InputError {
    explicit WorkerFailure(std::string_view cause, bool crashed = false) : InputError(cause), is_crash(crashed) {}

    bool is_crash;
};

/// In a worker, ends the process with a WorkerFailure if this lives longer than that. Elsewhere it does nothing.
class WorkerDeadline {
public:
    /// `activity` ends the message, as in "took more than 60 s to load".
    WorkerDeadline(double seconds, std::string_view activity);
    WorkerDeadline(const WorkerDeadline&) = delete;
    WorkerDeadline& operator=(const WorkerDeadline&) = delete;
    ~WorkerDeadline();
};

/// Runs jobs in another process, which starts with the first job, serves many, and is replaced after a failure.
///
/// That process is the program that FRAMEPROOF_WORKER names, or else this program if its main() has called
/// serve_if_worker. With neither, as in a program that uses the library, jobs run in this process and have no limits.
class Worker {
public:
    Worker();
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;
    ~Worker();

    /// Passes on the job's replies and warnings as they come, and then its stderr, timings and Error. Throws
    /// WorkerFailure and Interrupted. For one thread at a time.
    void run(const JobType& type, std::string request, const ReplySink& on_reply, const WorkerLimits& limits = {});
    /// The same for a job that job_type() takes.
    template <class Job>
    auto run(const Job& job, const WorkerLimits& limits = {}) -> decltype(job.run()) {
        std::string reply;
        run(
            job_type<Job>(), to_bytes(job), [&](std::string bytes) { reply = std::move(bytes); }, limits);
        return from_bytes<decltype(job.run())>(std::move(reply));
    }
    /// Kills the process, and so any frame that it still draws. The next job starts another.
    void stop();
    /// Whether jobs run in another process.
    static bool is_available();

private:
    std::unique_ptr<ChildProcess> process_;
};

/// For main(), after start_program. In a process that a Worker started, serves `jobs` and never returns.
void serve_if_worker(int argc, char** argv, std::span<const JobType> jobs);

} // namespace frameproof::os
