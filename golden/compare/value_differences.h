#pragma once

#include "golden/compare/differences.h"
#include "golden/compare/value_tolerance.h"

namespace frameproof {

inline constexpr size_t most_listed_values = 100;

struct ValueDifferences {
    ValueMetrics values;
    size_t compared_pixels = 0;
    size_t differing_pixels = 0;
    size_t nans_in_both = 0;
    double squared_error = 0;
    WrongPixels wrong;
    std::vector<WrongValue> listed; // the first of the wrong values
    std::vector<uint8_t> wrong_map; // 1 for each wrong pixel
    std::vector<uint8_t> error_map; // each pixel's relative error, from 0 for none to 254; then not_finite_error
    std::vector<uint8_t> ignored;   // may be empty
};
inline constexpr uint8_t not_finite_error = 255;

/// The arrays have the same size, and the same number of channels.
ValueDifferences find_value_differences(const Pixels& reference, const Pixels& test, const CompareOptions& options);
/// The first values of an array, as a list of wrong ones has them, with nothing expected.
std::vector<WrongValue> first_values(const Pixels& array);

} // namespace frameproof
