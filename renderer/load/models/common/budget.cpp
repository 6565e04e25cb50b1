#include "renderer/load/models/common/budget.h"

#include "renderer/core/format.h"

namespace frameproof {

std::string Quota::refusal() const {
    return format_text("this brings the total past the limit of {} {}", limit_, unit_);
}

} // namespace frameproof
