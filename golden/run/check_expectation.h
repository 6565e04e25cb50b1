#pragma once

#include "golden/run/results.h"

namespace frameproof {

/// Adds to the result's reasons and values if the expectation is broken. Returns a warning if it checks less than it
/// seems to. Throws InputError for one that does not fit the values.
std::optional<std::string> check_expectation(const Expectation& expected, const Operand& found,
                                             const Tolerance& tolerance, CaseResult& result);

} // namespace frameproof
