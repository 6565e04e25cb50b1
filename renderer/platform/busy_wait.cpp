#include "renderer/platform/runtime.h"
#include "renderer/platform/system.h"

#include <atomic>

namespace frameproof::platform {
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

} // namespace frameproof::platform
