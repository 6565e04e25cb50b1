#pragma once

#include "renderer/image/image.h"

#include <string>
#include <string_view>

namespace frameproof::bench {

/// Of the pixels, as results store it.
std::string hash_picture(const Image& image);

/// How two PNGs differ, in a few words. Empty when a golden test with the default tolerance would pass them.
std::string describe_picture_difference(std::string_view baseline_png, std::string_view candidate_png);

} // namespace frameproof::bench
