#pragma once

#include "golden/run/check.h"

namespace frameproof {

/// The picture of a case's `image`, or one that its `command` has left.
CaseValues values_from_program(const Case& item);

/// Adds the limits that `numbers` break to those of `made`. `word` is what the suite calls one.
void hold_to_limits(const AssetLimits& limits, const Json& numbers, std::string_view word, CaseValues& made);

} // namespace frameproof
