#define FMT_HEADER_ONLY
#include "renderer/core/format.h"

#include <fmt/format.h>

namespace frameproof {

std::string vformat_text(fmt::string_view pattern, fmt::format_args arguments) {
    return fmt::vformat(pattern, arguments);
}

} // namespace frameproof
