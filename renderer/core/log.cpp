#include "renderer/core/log.h"

#include "renderer/core/warning_log.h"

#include <atomic>
#include <cstdio>
#include <mutex>
#include <set>
#include <utility>

namespace frameproof {
namespace {

std::mutex warning_mutex;
std::atomic<size_t> warning_total;
thread_local WarningLog* current_warning_log = nullptr;

WarningHandler& warning_handler() {
    static WarningHandler handler = [](std::string_view message) {
        std::fprintf(stderr, "frameproof: warning: %.*s\n", static_cast<int>(message.size()), message.data());
    };
    return handler;
}

} // namespace

WarningLog::Scope::Scope(WarningLog* log) : previous_(std::exchange(current_warning_log, log)) {}

WarningLog::Scope::~Scope() {
    current_warning_log = previous_;
}

WarningLog* WarningLog::current() {
    return current_warning_log;
}

size_t WarningLog::total() {
    return warning_total;
}

void warn(std::string_view message) {
    if (current_warning_log && current_warning_log->is_muted) return;
    const std::scoped_lock lock(warning_mutex);
    ++warning_total;
    if (current_warning_log) current_warning_log->messages.emplace_back(message);
    warning_handler()(message);
}

void advise(std::string_view message) {
    if (current_warning_log && current_warning_log->is_muted) return;
    const std::scoped_lock lock(warning_mutex);
    warning_handler()(message);
}

void advise_once(std::string_view message) {
    static std::mutex mutex;
    static std::set<std::string> given;
    const std::scoped_lock lock(mutex);
    if (given.emplace(message).second) advise(message);
}

WarningHandler set_warning_handler(WarningHandler handler) {
    const std::scoped_lock lock(warning_mutex);
    return std::exchange(warning_handler(), std::move(handler));
}

} // namespace frameproof
