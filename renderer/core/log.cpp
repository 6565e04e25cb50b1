#include "renderer/core/log.h"

#include <cstdio>
#include <mutex>
#include <utility>

namespace frameproof {
namespace {

std::mutex warning_mutex;

WarningHandler& warning_handler() {
    static WarningHandler handler = [](std::string_view message) {
        std::fprintf(stderr, "frameproof: warning: %.*s\n", static_cast<int>(message.size()), message.data());
    };
    return handler;
}

} // namespace

void warn(std::string_view message) {
    const std::scoped_lock lock(warning_mutex);
    warning_handler()(message);
}

WarningHandler set_warning_handler(WarningHandler handler) {
    const std::scoped_lock lock(warning_mutex);
    return std::exchange(warning_handler(), std::move(handler));
}

} // namespace frameproof
