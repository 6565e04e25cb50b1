#include "renderer/d3d/busy_wait.h"
#include "renderer/d3d/runtime.h"

#include <atomic>

namespace frameproof::d3d {
namespace {

std::atomic<bool> busy_waiting = false;

} // namespace

void enable_busy_waiting() {
    busy_waiting = true;
}

bool is_busy_waiting() {
    return busy_waiting;
}

bool Event::wait(std::chrono::milliseconds time) const {
    if (!busy_waiting) return sleep(time);
    const auto end = std::chrono::steady_clock::now() + time;
    while (!sleep({}))
        if (std::chrono::steady_clock::now() > end) return false;
    return true;
}

} // namespace frameproof::d3d
