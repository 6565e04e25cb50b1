#pragma once

#include "renderer/core/diagnostic.h"

#include <functional>
#include <string_view>
#include <vector>

namespace frameproof {

/// Reports a finding, as the policy of this thread's DiagnosticLog judges it. One that fails as bad input throws
/// InputError. After any other the work goes on, and its caller fails for it. Safe on any thread.
void warn(DiagnosticKind kind, std::string_view place, std::string_view cause);
/// A fault that only a guess can get past: it throws, or under --lenient warns. `remedy` says what is then done, as in
/// "leaves the texture out".
void tolerate(std::string_view place, std::string_view fault, std::string_view remedy);
/// A warning that casts no doubt on the result.
void advise(std::string_view place, std::string_view cause);
/// Passes on what has been judged already, as in another process.
void relay(const Diagnostic& diagnostic);

/// While it lives, it judges and keeps the warnings of this thread and of its parallel work. Logs nest: each has the
/// policies of those around it too, and passes its entries on to them and then to the handler.
class DiagnosticLog {
public:
    enum class Mode : uint8_t { passes_on, silent };

    explicit DiagnosticLog(const Policy& policy = {}, Mode mode = Mode::passes_on);
    DiagnosticLog(const DiagnosticLog&) = delete;
    DiagnosticLog& operator=(const DiagnosticLog&) = delete;
    ~DiagnosticLog();

    /// The innermost of this thread, or null.
    static DiagnosticLog* current();
    /// Makes another thread's log this thread's too.
    class Borrow {
    public:
        explicit Borrow(DiagnosticLog* log);
        Borrow(const Borrow&) = delete;
        Borrow& operator=(const Borrow&) = delete;
        ~Borrow();

    private:
        DiagnosticLog* previous_;
    };

    /// Each once, in order.
    [[nodiscard]] std::vector<Diagnostic> entries() const;
    [[nodiscard]] bool has_failure() const { return exit_code_of(entries()) != ExitCode::ok; }

private:
    friend void warn(DiagnosticKind kind, std::string_view place, std::string_view cause);
    friend void relay(const Diagnostic& diagnostic);

    DiagnosticLog* outer_;
    Policy policy_;
    Mode mode_;
    std::vector<Diagnostic> entries_;
};

using DiagnosticHandler = std::function<void(const Diagnostic&)>;
using WarningHandler = std::function<void(std::string_view)>;

/// These replace a handler, and return the previous one. At first, the first gives the text of each warning to the
/// second, which prints it to stderr.
DiagnosticHandler set_diagnostic_handler(DiagnosticHandler handler);
WarningHandler set_warning_handler(WarningHandler handler);

} // namespace frameproof
