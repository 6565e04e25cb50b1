#pragma once

#include "renderer/core/error.h"

namespace frameproof {

/// The exit code and the message with which to report any exception.
Error to_error(const std::exception& exception);

} // namespace frameproof
