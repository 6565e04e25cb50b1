#pragma once

#include "renderer/core/diagnostic.h"

#include <chrono>
#include <string>
#include <string_view>

namespace frameproof::cli {

// All text that reaches the terminal goes through this file, which spells control characters as JSON does: \u001b.

/// Prints text or JSON to stdout. Safe on any thread. Throws OutputError.
void print_text(std::string_view text);

/// Prints a line to stderr, above the status line if there is one. Safe on any thread.
void print_message(std::string_view line);

/// Prints an error or a warning to stderr, unless it has been printed before. For one thread at a time.
void print_diagnostic(const Diagnostic& diagnostic);
void forget_printed_diagnostics();

/// One line on stderr that is rewritten in place, and erased at the end. It shows only on a terminal.
class StatusLine {
public:
    StatusLine();
    StatusLine(const StatusLine&) = delete;
    StatusLine& operator=(const StatusLine&) = delete;
    ~StatusLine() { erase(); }

    /// Safe on any thread. Short jobs show nothing, and long ones are redrawn a few times a second.
    void show(std::string_view text);
    static void erase();

private:
    bool on_terminal_;
    std::chrono::steady_clock::time_point next_draw_;
};

/// The table of --timings.
std::string describe_timings();

} // namespace frameproof::cli
