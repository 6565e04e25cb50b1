#include "cli/terminal.h"

#include "renderer/core/format.h"
#include "renderer/core/timings.h"
#include "renderer/core/write_file.h"
#include "renderer/os/system.h"

#include <cstdio>
#include <mutex>
#include <set>

namespace frameproof::cli {
namespace {

using namespace std::chrono_literals;

std::set<std::string> printed_diagnostics;
std::mutex terminal_mutex;
size_t status_width = 0;

/// A name could otherwise move the cursor, retitle the window or overwrite a verdict.
std::string escape_controls(std::string_view text) {
    std::string escaped;
    for (size_t at = 0; at < text.size(); ++at) {
        const auto byte = [&](size_t ahead) {
            return at + ahead < text.size() ? static_cast<uint8_t>(text[at + ahead]) : 0;
        };
        const bool is_spacing = byte(0) == '\t' || byte(0) == '\n' || (byte(0) == '\r' && byte(1) == '\n');
        const bool is_c1 = byte(0) == 0xC2 && byte(1) >= 0x80 && byte(1) < 0xA0;
        if (is_c1) ++at;
        if (is_c1 || byte(0) == 0x7F || (byte(0) < ' ' && !is_spacing))
            escaped += format_text("\\u{:04x}", byte(0));
        else
            escaped += text[at];
    }
    return escaped;
}

void write_over_status(std::string_view text) {
    std::string bytes = status_width > 0 ? '\r' + std::string(status_width, ' ') + '\r' : "";
    bytes += text;
    std::fwrite(bytes.data(), 1, bytes.size(), stderr);
    status_width = text.ends_with('\n') ? 0 : text.size();
}

} // namespace

void print_message(std::string_view line) {
    const std::scoped_lock lock(terminal_mutex);
    write_over_status(escape_controls(line) + '\n');
}

void forget_printed_diagnostics() {
    printed_diagnostics.clear();
}

void print_diagnostic(const Diagnostic& diagnostic) {
    if (!printed_diagnostics.insert(diagnostic.text()).second) return;
    print_message(format_text("frameproof: {}{}", diagnostic.fails() ? "" : "warning: ", diagnostic.text()));
}

StatusLine::StatusLine()
    : on_terminal_(os::stderr_is_terminal()), next_draw_(std::chrono::steady_clock::now() + 500ms) {}

void StatusLine::erase() {
    const std::scoped_lock lock(terminal_mutex);
    write_over_status("");
}

void StatusLine::show(std::string_view text) {
    constexpr size_t widest = 79; // a line that wraps cannot be rewritten
    if (!on_terminal_) return;
    const std::scoped_lock lock(terminal_mutex);
    if (std::chrono::steady_clock::now() < next_draw_) return;
    next_draw_ = std::chrono::steady_clock::now() + 100ms;
    write_over_status(escape_controls(text).substr(0, widest));
}

void print_text(std::string_view text) {
    const std::scoped_lock lock(terminal_mutex);
    write_over_status("");
    write_stdout(escape_controls(text));
}

std::string describe_timings() {
    std::string table = format_text("{:<22}{:>12}{:>12}{:>8}\n", "phase", "from (ms)", "busy (ms)", "times");
    for (const PhaseTime& phase : phase_times())
        table += format_text("{:<22}{:>12.1f}{:>12.1f}{:>8}\n", phase.name, 1000 * phase.first_start,
                             1000 * phase.total, phase.count);
    return table + format_text("{:<22}{:>24.1f}", "whole command", 1000 * seconds_since_start());
}

} // namespace frameproof::cli
