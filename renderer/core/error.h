#pragma once

#include "renderer/core/diagnostic.h"

#include <memory>
#include <stdexcept>
#include <string>
#include <system_error>
#include <utility>

namespace frameproof {

/// Every failure that the library reports. The message names the file, the place in it and the cause.
class Error : public std::runtime_error {
public:
    explicit Error(Diagnostic diagnostic);
    Error(ExitCode code, std::string_view place, std::string_view cause);
    Error(ExitCode code, std::string_view cause) : Error(code, "", cause) {}

    [[nodiscard]] ExitCode code() const { return diagnostic_->code; }
    [[nodiscard]] const Diagnostic& diagnostic() const { return *diagnostic_; }

private:
    std::shared_ptr<const Diagnostic> diagnostic_; // copying an exception must not throw
};

template <ExitCode Code>
struct ErrorWith : Error {
    explicit ErrorWith(Diagnostic diagnostic) : Error(std::move(diagnostic)) {}
    explicit ErrorWith(std::string_view cause) : Error(Code, cause) {}
    ErrorWith(std::string_view place, std::string_view cause) : Error(Code, place, cause) {}
};

/// Bad usage, or bad, unsupported or oversized input.
using InputError = ErrorWith<ExitCode::bad_input>;
/// No such device, device lost, GPU timeout, or a system that is out of memory or files.
using DeviceError = ErrorWith<ExitCode::device_failure>;
/// Output could not be written.
using OutputError = ErrorWith<ExitCode::output_failure>;

/// Throws the type of Error that has its code.
[[noreturn]] void throw_error(Diagnostic diagnostic);
/// How to report any exception.
Diagnostic diagnostic_of(const std::exception& exception);
/// A failed call on an input's file. It is the input's fault, unless the system has run out of something or is broken.
Diagnostic system_diagnostic(std::string_view place, std::error_code error, std::string_view cause);

} // namespace frameproof
