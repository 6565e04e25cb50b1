#include "cli/terminal.h"

#include "renderer/core/format.h"
#include "renderer/core/output.h"
#include "renderer/core/timings.h"
#include "renderer/platform/system.h"

#include <cstdio>
#include <mutex>

namespace frameproof::cli {
namespace {

using namespace std::chrono_literals;

std::mutex terminal_mutex;
size_t status_width = 0;

void write_over_status(std::string_view text) {
    std::string bytes = status_width > 0 ? '\r' + std::string(status_width, ' ') + '\r' : "";
    bytes += text;
    std::fwrite(bytes.data(), 1, bytes.size(), stderr);
    status_width = text.ends_with('\n') ? 0 : text.size();
}

} // namespace

void print_message(std::string_view line) {
    const std::scoped_lock lock(terminal_mutex);
    write_over_status(std::string(line) + '\n');
}

StatusLine::StatusLine()
    : on_terminal_(platform::stderr_is_terminal()), next_draw_(std::chrono::steady_clock::now() + 500ms) {}

StatusLine::~StatusLine() {
    const std::scoped_lock lock(terminal_mutex);
    write_over_status("");
}

void StatusLine::show(std::string_view text) {
    constexpr size_t widest = 79; // a line that wraps cannot be rewritten
    if (!on_terminal_) return;
    const std::scoped_lock lock(terminal_mutex);
    if (std::chrono::steady_clock::now() < next_draw_) return;
    next_draw_ = std::chrono::steady_clock::now() + 100ms;
    write_over_status(text.substr(0, widest));
}

void StatusLine::print_above(std::string_view text) {
    const std::scoped_lock lock(terminal_mutex);
    write_over_status("");
    write_stdout(text);
}

std::string describe_timings() {
    std::string table = format_text("{:<22}{:>12}{:>12}{:>8}\n", "phase", "from (ms)", "busy (ms)", "times");
    for (const PhaseTime& phase : phase_times())
        table += format_text("{:<22}{:>12.1f}{:>12.1f}{:>8}\n", phase.name, 1000 * phase.first_start,
                             1000 * phase.total, phase.count);
    return table + format_text("{:<22}{:>24.1f}", "whole command", 1000 * seconds_since_start());
}

} // namespace frameproof::cli
