#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>

namespace frameproof {

std::string vformat_text(fmt::string_view pattern, fmt::format_args arguments);

/// fmt::format, with the library instantiated in one file rather than in every file that formats.
template <class... Args>
std::string format_text(fmt::format_string<const Args&...> pattern, const Args&... arguments) {
#if FMT_VERSION >= 100000 // which adds get(); version 12 deprecates the conversion
    return vformat_text(pattern.get(), fmt::make_format_args(arguments...));
#else
    return vformat_text(pattern, fmt::make_format_args(arguments...));
#endif
}

} // namespace frameproof
