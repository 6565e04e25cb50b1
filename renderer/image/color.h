#pragma once

#include "renderer/image/image.h"

#include <optional>
#include <string_view>

namespace frameproof {

/// The sRGB transfer function of IEC 61966-2-1.
float srgb_to_linear(float encoded);

/// The same and its inverse, through tables. to_srgb8 clamps, and rounds to the nearest level.
float from_srgb8(uint8_t level);
uint8_t to_srgb8(float linear);

/// "#RRGGBB" or "#RRGGBBAA", or the short "#RGB" or "#RGBA".
std::optional<Rgba8> parse_hex_color(std::string_view text);
/// The same, or one of the basic colour names of CSS, such as "white".
std::optional<Rgba8> parse_color(std::string_view text);

} // namespace frameproof
