#include "renderer/core/log.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"

#include <algorithm>
#include <cstdio>
#include <mutex>
#include <utility>

namespace frameproof {
namespace {

std::mutex log_mutex;
thread_local DiagnosticLog* current_log = nullptr;

WarningHandler& warning_handler() {
    static WarningHandler handler = [](std::string_view message) {
        std::fprintf(stderr, "frameproof: warning: %.*s\n", static_cast<int>(message.size()), message.data());
    };
    return handler;
}

DiagnosticHandler& diagnostic_handler() {
    static DiagnosticHandler handler = [](const Diagnostic& diagnostic) { warning_handler()(diagnostic.text()); };
    return handler;
}

} // namespace

DiagnosticLog::DiagnosticLog(const Policy& policy, Mode mode)
    : outer_(std::exchange(current_log, this)), policy_(policy), mode_(mode) {
    if (outer_) policy_ |= outer_->policy_;
}

DiagnosticLog::~DiagnosticLog() {
    current_log = outer_;
}

DiagnosticLog* DiagnosticLog::current() {
    return current_log;
}

DiagnosticLog::Borrow::Borrow(DiagnosticLog* log) : previous_(std::exchange(current_log, log)) {}

DiagnosticLog::Borrow::~Borrow() {
    current_log = previous_;
}

std::vector<Diagnostic> DiagnosticLog::entries() const {
    const std::scoped_lock lock(log_mutex);
    return entries_;
}

void relay(const Diagnostic& diagnostic) {
    const std::scoped_lock lock(log_mutex);
    for (DiagnosticLog* log = current_log; log; log = log->outer_) {
        if (std::ranges::count(log->entries_, diagnostic) > 0) return;
        log->entries_.push_back(diagnostic);
        if (log->mode_ == DiagnosticLog::Mode::silent) return;
    }
    diagnostic_handler()(diagnostic);
}

void warn(DiagnosticKind kind, std::string_view place, std::string_view cause) {
    const Policy policy = current_log ? current_log->policy_ : Policy();
    Diagnostic diagnostic = policy.judge(kind, place, cause);
    if (diagnostic.code == ExitCode::bad_input) throw InputError(std::move(diagnostic));
    relay(diagnostic);
}

void tolerate(std::string_view place, std::string_view fault, std::string_view remedy) {
    warn(DiagnosticKind::guess, place, format_text("{}; --lenient {}", fault, remedy));
}

void advise(std::string_view place, std::string_view cause) {
    warn(DiagnosticKind::advice, place, cause);
}

DiagnosticHandler set_diagnostic_handler(DiagnosticHandler handler) {
    const std::scoped_lock lock(log_mutex);
    return std::exchange(diagnostic_handler(), std::move(handler));
}

WarningHandler set_warning_handler(WarningHandler handler) {
    const std::scoped_lock lock(log_mutex);
    return std::exchange(warning_handler(), std::move(handler));
}

} // namespace frameproof
