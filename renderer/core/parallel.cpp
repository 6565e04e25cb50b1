#include "renderer/core/parallel.h"

#include "renderer/core/log.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <exception>
#include <future>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace frameproof {

struct Task::State {
    void run_once() {
        if (is_taken.exchange(true)) return;
        const DiagnosticLog::Borrow borrowed(log);
        try {
            std::exchange(work, nullptr)();
        } catch (...) {
            failure = std::current_exception();
        }
        finished.set_value();
    }

    std::function<void()> work;
    DiagnosticLog* log = DiagnosticLog::current();
    std::atomic<bool> is_taken = false;
    std::exception_ptr failure;
    std::promise<void> finished;
    std::shared_future<void> end = finished.get_future();
};

namespace {

class ThreadPool {
public:
    /// Never destroyed, so that no thread has to be joined as the process ends.
    static ThreadPool& instance() {
        static auto* const pool = new ThreadPool;
        return *pool;
    }

    void push(std::shared_ptr<Task::State> task) {
        const std::scoped_lock lock(mutex_);
        if (queue_.size() >= idle_ && threads_ < core_count()) {
            std::thread([this] { serve(); }).detach();
            ++threads_;
            ++idle_;
        }
        queue_.push_back(std::move(task));
        pushed_.notify_one();
    }

private:
    [[noreturn]] void serve() {
        std::unique_lock lock(mutex_);
        for (;; ++idle_) {
            pushed_.wait(lock, [&] { return !queue_.empty(); });
            const std::shared_ptr<Task::State> task = std::move(queue_.front());
            queue_.pop_front();
            --idle_;
            lock.unlock();
            task->run_once();
            lock.lock();
        }
    }

    std::mutex mutex_;
    std::condition_variable pushed_;
    std::deque<std::shared_ptr<Task::State>> queue_;
    size_t threads_ = 0;
    size_t idle_ = 0;
};

} // namespace

size_t core_count() {
    static const size_t count = std::max(1U, std::thread::hardware_concurrency());
    return count;
}

Task::Task(std::function<void()> work) : state_(std::make_shared<State>()) {
    state_->work = std::move(work);
    ThreadPool::instance().push(state_);
}

Task::~Task() {
    if (!state_) return;
    if (state_->is_taken.exchange(true))
        state_->end.wait();
    else
        state_->work = nullptr;
}

void Task::wait() {
    state_->run_once();
    std::shared_future(state_->end).wait();
    if (state_->failure) std::rethrow_exception(state_->failure);
}

void parallel_for(size_t count, const std::function<void(size_t)>& body) {
    std::atomic<size_t> next = 0;
    std::mutex mutex;
    std::exception_ptr failure;
    size_t failed_index = count;
    const auto work = [&] {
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
        std::vector<Task> helpers;
        while (helpers.size() + 1 < std::min(count, core_count())) helpers.emplace_back(work);
        work();
    }
    if (failure) std::rethrow_exception(failure);
}

} // namespace frameproof
