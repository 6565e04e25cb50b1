#pragma once

#include <string>
#include <string_view>

namespace frameproof {

/// The text with U+FFFD in place of whatever is not UTF-8, such as a Latin-1 letter in a file name.
std::string to_valid_utf8(std::string_view text);

} // namespace frameproof
