#include "renderer/load/models/common/budget.h"

#include "renderer/core/format.h"

namespace frameproof {

Allowance::Allowance(uint64_t limit, std::string_view unit) : limit_(limit), unit_(unit) {
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
    // With small limits, whatever makes the fuzzer slow or large has escaped them.
    if (limit_ > 1'000'000) limit_ /= 1000;
#endif
}

std::string Allowance::refusal() const {
    return format_text("the model passes the limit of {} {}", limit_, unit_);
}

} // namespace frameproof
