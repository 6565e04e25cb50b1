#pragma once

#include "renderer/core/error.h"

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace frameproof::os {

class ChildProcess;

/// A request or a reply: a list of byte strings.
using Message = std::vector<std::string>;

std::string encode_message(const Message& message);
/// None unless `bytes` is one whole message.
std::optional<Message> decode_message(std::string_view bytes);

/// A function that may crash, hang or take all memory. cli/main.cpp lists them all.
struct WorkerJob {
    std::string_view name;
    Message (*run)(const Message& request);
};

struct WorkerLimits {
    double seconds = std::numeric_limits<double>::infinity();
    uint64_t memory_bytes = UINT64_MAX;
};

/// The job crashed or passed a limit. The message follows a subject: "took more than 2048 MiB of memory".
struct WorkerFailure : InputError {
    using InputError::InputError;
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

    /// Passes on the job's warnings, stderr, timings and Error. Throws WorkerFailure and Interrupted. For one thread at
    /// a time.
    Message run(const WorkerJob& job, const Message& request, const WorkerLimits& limits = {});
    /// Kills the process, and so any frame that it still draws. The next job starts another.
    void stop();
    [[nodiscard]] bool is_running() const { return process_ != nullptr; }
    /// Whether jobs run in another process.
    static bool is_available();

private:
    std::unique_ptr<ChildProcess> process_;
};

/// For main(), after start_program. In a process that a Worker started, serves `jobs` and never returns.
void serve_if_worker(int argc, char** argv, std::span<const WorkerJob> jobs);

} // namespace frameproof::os
