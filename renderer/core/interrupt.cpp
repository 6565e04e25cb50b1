#include "renderer/core/interrupt.h"

#include <atomic>

namespace frameproof {
namespace {
std::atomic<bool> interrupt_requested;
}

void request_interrupt() {
    interrupt_requested = true;
}

void throw_if_interrupted() {
    if (interrupt_requested) throw Interrupted{};
}

} // namespace frameproof
