#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>

namespace frameproof {

std::string vformat_text(fmt::string_view pattern, fmt::format_args arguments);

/// fmt::format, with the library instantiated in one file rather than in every file that formats.
template <class... Args>
std::string format_text(fmt::format_string<const Args&...> pattern, const Args&... arguments) {
    return vformat_text(pattern, fmt::make_format_args(arguments...));
}

} // namespace frameproof
