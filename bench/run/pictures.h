#pragma once

#include <string>
#include <string_view>

namespace frameproof::bench {

/// How two PNGs differ, in a few words. Empty when a golden test with the default tolerance would pass them.
std::string describe_picture_difference(std::string_view baseline_png, std::string_view candidate_png);

} // namespace frameproof::bench
