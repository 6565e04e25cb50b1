#include "renderer/core/failure.h"

#include "renderer/core/format.h"

#include <new>
#include <system_error>

namespace frameproof {

Error to_error(const std::exception& exception) {
    if (const auto* error = dynamic_cast<const Error*>(&exception)) return *error;
    if (dynamic_cast<const std::bad_alloc*>(&exception)) return {ExitCode::device_failure, "out of memory"};
    if (const auto* error = dynamic_cast<const std::system_error*>(&exception)) {
        // Under a cap on memory, starting a thread is often the first thing to fail.
        if (error->code() == std::errc::resource_unavailable_try_again)
            return {ExitCode::device_failure, "out of memory or threads"};
        return {ExitCode::bad_input, error->what()};
    }
    return {
        ExitCode::internal_error,
        format_text(
            "internal error: {}. This is a bug in frameproof, not in your input. Please report it with this "
            "message, the command, its input files, and the output of `frameproof --version` and `frameproof adapters`",
            exception.what())};
}

} // namespace frameproof
