#include "renderer/core/diagnostic.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"

#include <algorithm>
#include <array>
#include <new>
#include <system_error>
#include <utility>

namespace frameproof {
namespace {

struct KindRow {
    std::string_view name;
    ExitCode code; // when it fails
    bool fails_by_default = true;
};

// In the order of DiagnosticKind.
constexpr std::array<KindRow, 20> kind_rows{{
    {"unchecked", ExitCode::check_failed},
    {"nan", ExitCode::check_failed},
    {"bounds", ExitCode::check_failed},
    {"blank", ExitCode::bad_input}, // --allow-blank allows it
    {"guess", ExitCode::bad_input}, // --lenient allows it
    {"validation", ExitCode::check_failed},
    {"assertion", ExitCode::check_failed},
    {"inconclusive", ExitCode::check_failed},
    {"missing", ExitCode::check_failed},
    {"stutter", ExitCode::check_failed},
    {"fallback", ExitCode::check_failed, false}, // --strict forbids it
    {"picture", ExitCode::check_failed, false},  // --fail-on forbids it
    {"unused", ExitCode::check_failed, false},   // --fail-on-unused forbids it
    {"print", ExitCode::check_failed, false},
    {"advice", ExitCode::ok},
    {"mismatch", ExitCode::check_failed},
    {"input", ExitCode::bad_input},
    {"device", ExitCode::device_failure},
    {"output", ExitCode::output_failure},
    {"internal", ExitCode::internal_error},
}};
static_assert(kind_rows.size() == static_cast<size_t>(DiagnosticKind::internal) + 1);

constexpr auto kind_names = [] {
    std::array<std::string_view, kind_rows.size()> names;
    std::ranges::transform(kind_rows, names.begin(), &KindRow::name);
    return names;
}();

uint32_t bit_of(DiagnosticKind kind) {
    return 1U << static_cast<int>(kind);
}

/// The kinds of errors follow `advice` in the order of their codes.
DiagnosticKind error_kind(ExitCode code) {
    return static_cast<DiagnosticKind>(static_cast<int>(DiagnosticKind::advice) + static_cast<int>(code));
}

} // namespace

std::string_view name_of(DiagnosticKind kind) {
    return kind_names.at(static_cast<size_t>(kind));
}

std::span<const std::string_view> diagnostic_kind_names() {
    return kind_names;
}

std::string Diagnostic::text() const {
    std::string line = place.empty() ? cause : format_text("{}: {}", place, cause);
    if (!is_finding()) return line;
    return code == ExitCode::check_failed ? format_text("{0} [{1}] (--allow {1} lets it pass)", line, name_of(kind))
                                          : format_text("{} [{}]", line, name_of(kind));
}

Diagnostic Diagnostic::within(std::string_view outer) const {
    return {kind, place.empty() || outer.empty() ? std::string(outer) + place : format_text("{}: {}", outer, place),
            cause, code};
}

Policy& Policy::allow(DiagnosticKind kind) {
    if (kind < DiagnosticKind::advice) allowed |= bit_of(kind);
    return *this;
}

Policy& Policy::allow(std::string_view names) {
    const auto findings = std::span(kind_names).first(static_cast<size_t>(DiagnosticKind::advice));
    for (const std::string_view part : split(names, ',')) {
        const std::string name = to_lower(trim(part));
        const auto found = std::ranges::find(findings, name);
        if (found == findings.end())
            throw InputError(format_text("unknown kind of finding '{}'{}", part, suggest(name, findings)));
        allow(static_cast<DiagnosticKind>(found - findings.begin()));
    }
    return *this;
}

Policy& Policy::forbid(DiagnosticKind kind) {
    forbidden |= bit_of(kind);
    return *this;
}

Policy& Policy::operator|=(const Policy& other) {
    allowed |= other.allowed;
    forbidden |= other.forbidden;
    return *this;
}

ExitCode Policy::exit_code(DiagnosticKind kind) const {
    const KindRow& row = kind_rows.at(static_cast<size_t>(kind));
    const bool fails = (row.fails_by_default || (forbidden & bit_of(kind)) != 0) && (allowed & bit_of(kind)) == 0;
    return fails ? row.code : ExitCode::ok;
}

Diagnostic Policy::judge(DiagnosticKind kind, std::string_view place, std::string_view cause) const {
    return {kind, std::string(place), std::string(cause), exit_code(kind)};
}

std::vector<Diagnostic> findings_of(std::vector<Diagnostic> diagnostics) {
    std::erase_if(diagnostics, [](const Diagnostic& one) { return !one.is_finding(); });
    return diagnostics;
}

ExitCode exit_code_of(std::span<const Diagnostic> diagnostics) {
    ExitCode highest = ExitCode::ok;
    for (const Diagnostic& diagnostic : diagnostics) highest = std::max(highest, diagnostic.code);
    return highest;
}

Error::Error(Diagnostic diagnostic)
    : std::runtime_error(diagnostic.text()), diagnostic_(std::make_shared<const Diagnostic>(std::move(diagnostic))) {}

Error::Error(ExitCode code, std::string_view place, std::string_view cause)
    : Error(Diagnostic{error_kind(code), std::string(place), std::string(cause), code}) {}

void throw_error(Diagnostic diagnostic) {
    switch (diagnostic.code) {
    case ExitCode::bad_input: throw InputError(std::move(diagnostic));
    case ExitCode::device_failure: throw DeviceError(std::move(diagnostic));
    case ExitCode::output_failure: throw OutputError(std::move(diagnostic));
    default: throw Error(std::move(diagnostic));
    }
}

Diagnostic diagnostic_of(const std::exception& exception) {
    if (const auto* error = dynamic_cast<const Error*>(&exception)) return error->diagnostic();
    if (dynamic_cast<const std::bad_alloc*>(&exception)) return DeviceError("out of memory").diagnostic();
    if (const auto* error = dynamic_cast<const std::system_error*>(&exception))
        return system_diagnostic("", error->code(), error->what());
    return Policy().judge(
        DiagnosticKind::internal, "",
        format_text("internal error: {}. This is a bug in frameproof, not in your input. Please report it with this "
                    "message, the command, its input files, and the output of `frameproof --version` and "
                    "`frameproof adapters`",
                    exception.what()));
}

Diagnostic system_diagnostic(std::string_view place, std::error_code error, std::string_view cause) {
    using enum std::errc;
    // Under a cap on memory, starting a thread is often the first thing to fail.
    if (error == resource_unavailable_try_again) cause = "out of memory or threads";
    const bool is_exhaustion = error == resource_unavailable_try_again || error == not_enough_memory ||
                               error == too_many_files_open || error == too_many_files_open_in_system;
    const bool is_fault = is_exhaustion || error == io_error;
    return Policy().judge(is_fault ? DiagnosticKind::device : DiagnosticKind::input, place, cause);
}

} // namespace frameproof
