#pragma once

#include "renderer/core/document.h"

#include <map>

namespace frameproof {

/// The most that each of `info`'s numbers may be, by name.
using AssetLimits = std::map<std::string, double>;

/// Adds a case's `limits` to those of the defaults. "none" lifts one. Throws InputError.
void read_asset_limits(const Field& object, AssetLimits& limits);

} // namespace frameproof
