#pragma once

#include <cstdint>
#include <functional>

namespace frameproof {

/// A source of ticks. os::performance_counter() is the real one.
struct Counter {
    std::function<int64_t()> now;
    int64_t ticks_per_second = 1;
};

/// A frame timer that can be paused. It runs from its construction. Times are in seconds.
class Timer {
public:
    explicit Timer(Counter counter);

    /// Starts again from zero, running.
    void reset();
    void stop();
    /// Resumes after stop().
    void start();
    /// Ends a frame, and returns its delta().
    double tick();

    /// The running time between the last two ticks, or from reset() to the first. Never negative.
    [[nodiscard]] double delta() const;
    /// The running time since reset(), pauses left out.
    [[nodiscard]] double total() const;

private:
    [[nodiscard]] int64_t running_ticks() const;
    [[nodiscard]] double to_seconds(int64_t ticks) const;

    Counter counter_;
    bool running_ = true;
    int64_t resumed_at_ = 0;
    int64_t accumulated_ = 0; // running time before the last resume
    int64_t last_tick_ = 0;
    int64_t delta_ = 0;
};

} // namespace frameproof
