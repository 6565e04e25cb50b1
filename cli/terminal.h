#pragma once

#include <chrono>
#include <string>
#include <string_view>

namespace frameproof::cli {

/// Prints a line to stderr, above the status line if there is one. Safe on any thread.
void print_message(std::string_view line);

/// One line on stderr that is rewritten in place, and erased at the end. It shows only on a terminal.
class StatusLine {
public:
    StatusLine();
    StatusLine(const StatusLine&) = delete;
    StatusLine& operator=(const StatusLine&) = delete;
    ~StatusLine();

    /// Safe on any thread. Short jobs show nothing, and long ones are redrawn a few times a second.
    void show(std::string_view text);
    /// Writes to stdout without garbling the line. Safe on any thread. Throws OutputError.
    static void print_above(std::string_view text);

private:
    bool on_terminal_;
    std::chrono::steady_clock::time_point next_draw_;
};

/// The table of --timings.
std::string describe_timings();

} // namespace frameproof::cli
