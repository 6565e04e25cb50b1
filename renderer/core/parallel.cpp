#include "renderer/core/parallel.h"

#include "renderer/core/log.h"

#include <algorithm>
#include <atomic>
#include <utility>

namespace frameproof {
namespace {

std::atomic<size_t> running_jobs = 0; // of all queues

} // namespace

size_t core_count() {
    return std::max(1U, std::thread::hardware_concurrency());
}

size_t cores_per_job() {
    return std::max<size_t>(core_count() / std::max<size_t>(running_jobs, 1), 1);
}

void parallel_for(size_t count, const std::function<void(size_t)>& body, size_t threads) {
    std::atomic<size_t> next = 0;
    std::mutex mutex;
    std::exception_ptr failure;
    size_t failed_index = count;
    const auto work = [&, log = DiagnosticLog::current()] {
        const DiagnosticLog::Borrow borrowed(log);
        for (size_t index = next++; index < count; index = next++) {
            try {
                body(index);
            } catch (...) {
                const std::scoped_lock lock(mutex);
                if (index < failed_index) failure = std::current_exception();
                failed_index = std::min(failed_index, index);
                next = count;
            }
        }
    };
    {
        std::vector<std::jthread> helpers;
        while (helpers.size() + 1 < std::min(count, threads)) helpers.emplace_back(work);
        work();
    }
    if (failure) std::rethrow_exception(failure);
}

JobQueue::~JobQueue() {
    {
        const std::scoped_lock lock(mutex_);
        closing_ = true;
    }
    changed_.notify_all();
    for (std::thread& thread : threads_) thread.join();
}

void JobQueue::push(std::function<void()> job) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !waiting_ || failure_; });
    if (failure_) std::rethrow_exception(failure_);
    waiting_ = std::move(job);
    if (running_ == threads_.size() && threads_.size() < thread_limit_) threads_.emplace_back([this] { work(); });
    changed_.notify_all();
}

void JobQueue::finish() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !waiting_ && running_ == 0; });
    if (failure_) std::rethrow_exception(failure_);
}

void JobQueue::work() {
    std::unique_lock lock(mutex_);
    while (true) {
        changed_.wait(lock, [&] { return waiting_ || closing_; });
        if (closing_) return;
        std::function<void()> job = std::exchange(waiting_, nullptr);
        ++running_;
        changed_.notify_all();
        lock.unlock();
        std::exception_ptr failure;
        ++running_jobs;
        try {
            job();
        } catch (...) {
            failure = std::current_exception();
        }
        job = nullptr;
        --running_jobs;
        lock.lock();
        if (!failure_) failure_ = std::move(failure);
        --running_;
        changed_.notify_all();
    }
}

} // namespace frameproof
