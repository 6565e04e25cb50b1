#pragma once

#include <string>
#include <vector>

namespace frameproof::cli {

/// Parses the arguments, runs their command, reports any failure, and returns the exit code.
int run_program(std::vector<std::string> arguments);

} // namespace frameproof::cli
