#pragma once

#include <functional>
#include <memory>

namespace frameproof {

size_t core_count();

/// Work for the process's one pool of threads, which has a thread for each core. Its warnings go to the DiagnosticLog
/// of the thread that made it.
class Task {
public:
    explicit Task(std::function<void()> work);
    Task(Task&&) noexcept = default;
    Task& operator=(Task&&) = delete;
    /// Drops the work if it has not started, and otherwise waits for it.
    ~Task();

    /// Does the work on this thread if no other has started it. Rethrows its exception. Safe on any thread.
    void wait();

    struct State;

private:
    std::shared_ptr<State> state_;
};

/// Calls body(0) to body(count - 1), on this thread and on the pool's idle ones. Rethrows the exception of the lowest
/// index.
void parallel_for(size_t count, const std::function<void(size_t)>& body);

} // namespace frameproof
