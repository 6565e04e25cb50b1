#pragma once

#include "golden/suite/suite.h"

namespace frameproof {

/// Runs a case's `command`, and returns the bytes of the PNG that it wrote. Safe on any thread. Throws InputError.
std::string run_case_command(const Case& item);

} // namespace frameproof
