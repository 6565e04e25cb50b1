#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <utility>

namespace frameproof {

/// A source of ticks. os::performance_counter() is the real one.
struct Counter {
    std::function<int64_t()> now;
    int64_t ticks_per_second = 1;
};

/// Seconds since its construction. They never decrease, even if the counter steps back.
class Timer {
public:
    explicit Timer(Counter counter) : counter_(std::move(counter)), start_(counter_.now()), last_tick_(start_) {}

    /// The time since the last tick, or since the start.
    double tick() {
        const int64_t before = std::exchange(last_tick_, now());
        return to_seconds(last_tick_ - before);
    }
    [[nodiscard]] double total() const { return to_seconds(now() - start_); }

private:
    [[nodiscard]] int64_t now() const { return std::max(last_tick_, counter_.now()); }
    [[nodiscard]] double to_seconds(int64_t ticks) const {
        return static_cast<double>(ticks) / static_cast<double>(counter_.ticks_per_second);
    }

    Counter counter_;
    int64_t start_;
    int64_t last_tick_;
};

} // namespace frameproof
