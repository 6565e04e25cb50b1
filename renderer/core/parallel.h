#pragma once

#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace frameproof {

size_t core_count();
/// The cores for each job that JobQueues are running, for short work that is not worth more threads when all are busy.
size_t cores_per_job();

/// Calls body(0) to body(count - 1) on that many threads, the caller's included. Rethrows the exception of the lowest
/// index.
void parallel_for(size_t count, const std::function<void(size_t)>& body, size_t threads = core_count());

/// Runs jobs on worker threads, and holds the producer back so that memory stays bounded.
class JobQueue {
public:
    explicit JobQueue(size_t threads) : thread_limit_(threads) {}
    JobQueue(const JobQueue&) = delete;
    JobQueue& operator=(const JobQueue&) = delete;
    /// Drops the job that has not started, and waits for those that have.
    ~JobQueue();

    /// Blocks while an earlier job is still waiting for a thread. Rethrows the first exception of any job.
    void push(std::function<void()> job);
    /// Waits for every job. Rethrows the first exception of any job.
    void finish();

private:
    void work();

    size_t thread_limit_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::function<void()> waiting_;
    size_t running_ = 0;
    bool closing_ = false;
    std::exception_ptr failure_;
    std::vector<std::thread> threads_;
};

} // namespace frameproof
