#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace frameproof {

/// Keeps what warn() is told, so that a warning can be reported with the work that caused it.
class WarningLog {
public:
    /// While it lives, the warnings of this thread, and of its parallel_for calls, go to a log too. Null is no log.
    class Scope {
    public:
        explicit Scope(WarningLog* log);
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;
        ~Scope();

    private:
        WarningLog* previous_;
    };

    /// That of this thread's innermost scope, or null.
    static WarningLog* current();
    /// How many times this process has called warn().
    static size_t total();

    std::vector<std::string> messages; // not to be read while another thread is in a scope of this log
    bool is_muted = false;             // drops warnings and advice altogether
};

/// For advice that each device or worker would repeat.
void advise_once(std::string_view message);

} // namespace frameproof
