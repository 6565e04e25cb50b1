#pragma once

#include <cstdint>

namespace frameproof {

/// A fuzzing build shrinks the large limits, so that whatever then makes it slow or large has escaped them.
constexpr uint64_t total_in_force(uint64_t limit) {
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
    if (limit > 1'000'000) return limit / 1000;
#endif
    return limit;
}

} // namespace frameproof
