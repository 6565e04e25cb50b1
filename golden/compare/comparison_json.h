#pragma once

#include "golden/compare/compare.h"
#include "renderer/core/json.h"

namespace frameproof {

Json to_json(const Metrics& metrics);
/// [X, Y, WIDTH, HEIGHT], as a suite spells it.
Json to_json(const Region& region);

} // namespace frameproof
