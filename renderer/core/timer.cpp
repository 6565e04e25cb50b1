#include "renderer/core/timer.h"

#include <algorithm>

namespace frameproof {

Timer::Timer(Counter counter) : counter_(std::move(counter)) {
    reset();
}

void Timer::reset() {
    running_ = true;
    resumed_at_ = counter_.now();
    accumulated_ = last_tick_ = delta_ = 0;
}

void Timer::stop() {
    accumulated_ = running_ticks();
    running_ = false;
}

void Timer::start() {
    if (running_) return;
    resumed_at_ = counter_.now();
    running_ = true;
}

double Timer::tick() {
    const int64_t now = running_ticks();
    delta_ = now - last_tick_;
    last_tick_ = now;
    return delta();
}

double Timer::delta() const {
    return to_seconds(delta_);
}

double Timer::total() const {
    return to_seconds(running_ticks());
}

int64_t Timer::running_ticks() const {
    // A counter can step back when the thread moves to another processor.
    return std::max({last_tick_, accumulated_, accumulated_ + (running_ ? counter_.now() - resumed_at_ : 0)});
}

double Timer::to_seconds(int64_t ticks) const {
    return static_cast<double>(ticks) / static_cast<double>(counter_.ticks_per_second);
}

} // namespace frameproof
