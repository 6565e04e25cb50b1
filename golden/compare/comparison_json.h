#pragma once

#include "golden/compare/compare.h"
#include "renderer/core/json.h"

namespace frameproof {

Json to_json(const Metrics& metrics);
/// Their values are numbers, or else "NaN", "Infinity" or "-Infinity", which JSON lacks.
Json to_json(std::span<const WrongValue> values);
/// [X, Y, WIDTH, HEIGHT], as a suite spells it.
Json to_json(const Region& region);

} // namespace frameproof
