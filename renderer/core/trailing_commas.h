#pragma once

#include <string>

namespace frameproof {

/// For JSON that people write by hand: a space in place of each comma that follows a last item or member.
std::string without_trailing_commas(std::string json);

} // namespace frameproof
