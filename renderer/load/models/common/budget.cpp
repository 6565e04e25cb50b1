#include "renderer/load/models/common/budget.h"

#include "renderer/core/format.h"

namespace frameproof {

std::string Quota::refusal() const {
    return format_text("the model passes the limit of {} {}", limit_, unit_);
}

} // namespace frameproof
