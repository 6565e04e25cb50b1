#pragma once

#include "renderer/core/document.h"

#include <map>

namespace frameproof {

/// The most that each of `info`'s numbers may be, by name.
using AssetLimits = std::map<std::string, double>;

/// Adds a case's `limits` to those of the defaults. "none" lifts one. Throws InputError.
void read_asset_limits(const Field& object, AssetLimits& limits);

struct LimitCheck {
    std::vector<std::string> exceeded;  // a sentence for each
    std::vector<std::string> unchecked; // the names that are not among the numbers
};

/// `numbers` is an object, with the keys that `info` prints.
LimitCheck check_limits(const AssetLimits& limits, const Json& numbers);

} // namespace frameproof
