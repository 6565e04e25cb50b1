#pragma once

#include <stdexcept>
#include <string>

namespace frameproof {

enum class ExitCode {
    ok = 0,
    check_failed = 1,
    bad_input = 2,
    device_failure = 3,
    output_failure = 4,
    internal_error = 5 // a bug in frameproof
};

/// Every failure that the library reports. The message names the file, the place in it and the cause.
class Error : public std::runtime_error {
public:
    Error(ExitCode code, const std::string& message) : std::runtime_error(message), code_(code) {}
    [[nodiscard]] ExitCode code() const { return code_; }

private:
    ExitCode code_;
};

/// Bad usage, or bad, unsupported or oversized input.
struct InputError : Error {
    explicit InputError(const std::string& message) : Error(ExitCode::bad_input, message) {}
};

/// No such device, device lost, GPU timeout or out of memory.
struct DeviceError : Error {
    explicit DeviceError(const std::string& message) : Error(ExitCode::device_failure, message) {}
};

/// Output could not be written.
struct OutputError : Error {
    explicit OutputError(const std::string& message) : Error(ExitCode::output_failure, message) {}
};

} // namespace frameproof
