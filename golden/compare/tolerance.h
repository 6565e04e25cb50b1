#pragma once

#include "golden/compare/compare.h"

namespace frameproof {

/// Sets one number of a tolerance from its text. Throws InputError with the cause alone.
void adjust_tolerance(Tolerance& tolerance, std::string_view key, std::string_view value);

/// Text from which Tolerance::parse makes the same tolerance.
std::string to_text(const Tolerance& tolerance);

/// With this many levels, no finite value is wrong by itself.
inline constexpr int all_levels = 255;
/// A level is 257 steps of 16 bits. But a single level stands for rounding, which is one step at any depth.
inline int forgiven_steps(const Tolerance& tolerance, bool is_16_bit) {
    return tolerance.levels * (is_16_bit && tolerance.levels > 1 ? 257 : 1);
}
/// Whether it sets `absolute`, `relative` or `ulps`.
bool has_float_limit(const Tolerance& tolerance);
/// The same tolerance, with its preset's limits for floats if it sets none.
Tolerance with_float_limits(Tolerance tolerance);

/// Whether the region has pixels, all of them in a picture of that size.
bool lies_within(const Region& region, Size size);
/// "8x4 at (10, 20)".
std::string to_text(const Region& region);
/// "#RRGGBB", or "#RRGGBBAA" unless it is opaque.
std::string to_text(Rgba8 color);

} // namespace frameproof
