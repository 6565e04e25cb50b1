#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace frameproof {

enum class ExitCode {
    ok = 0,
    check_failed = 1,
    bad_input = 2,
    device_failure = 3,
    output_failure = 4,
    internal_error = 5 // a bug in frameproof
};

/// docs/failures.md gives their meanings, and diagnostic.cpp the table of what each does by default.
enum class DiagnosticKind : uint8_t {
    // Findings, which a Policy lets pass or fails.
    unchecked,
    nan,
    bounds,
    blank,
    guess,
    validation,
    assertion,
    inconclusive,
    missing,
    stutter,
    fallback,
    picture,
    unused,
    print,
    // This casts no doubt on the result, and never fails.
    advice,
    // Errors, which nothing lets pass.
    mismatch,
    input,
    device,
    output,
    internal
};

std::string_view name_of(DiagnosticKind kind);
/// The names of all kinds, in their order.
std::span<const std::string_view> diagnostic_kind_names();

/// An error or a warning.
struct Diagnostic {
    /// "PLACE: CAUSE", and then the kind of a finding in brackets, and how to allow one that fails a check.
    [[nodiscard]] std::string text() const;
    /// The same, with a wider place before its own.
    [[nodiscard]] Diagnostic within(std::string_view outer) const;
    [[nodiscard]] bool fails() const { return code != ExitCode::ok; }
    [[nodiscard]] bool is_finding() const { return kind < DiagnosticKind::advice; }
    bool operator==(const Diagnostic&) const = default;

    DiagnosticKind kind = DiagnosticKind::advice;
    std::string place; // such as "FILE:LINE:COLUMN: a.b[2]"; may be empty
    std::string cause;
    ExitCode code = ExitCode::ok; // as the policy in force judged it
};

/// Which findings fail.
struct Policy {
    /// An allowance wins over `forbid`, in whichever order they come.
    Policy& allow(DiagnosticKind kind);
    /// The same for names with commas between them, as --allow takes them. Throws InputError with the cause alone.
    Policy& allow(std::string_view names);
    /// Fails a kind that passes by default.
    Policy& forbid(DiagnosticKind kind);
    Policy& operator|=(const Policy& other);

    /// The one function that decides what fails.
    [[nodiscard]] ExitCode exit_code(DiagnosticKind kind) const;
    [[nodiscard]] bool allows(DiagnosticKind kind) const { return exit_code(kind) == ExitCode::ok; }
    [[nodiscard]] Diagnostic judge(DiagnosticKind kind, std::string_view place, std::string_view cause) const;
    bool operator==(const Policy&) const = default;

    uint32_t allowed = 0; // a bit for each kind
    uint32_t forbidden = 0;
};

/// Those that are neither errors nor advice.
std::vector<Diagnostic> findings_of(std::vector<Diagnostic> diagnostics);
/// The highest of their codes.
ExitCode exit_code_of(std::span<const Diagnostic> diagnostics);

} // namespace frameproof
