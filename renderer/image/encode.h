#pragma once

#include "renderer/image/number_array.h"

namespace frameproof {

/// These are safe on any thread, and throw InputError with the cause alone. `quality` is from 1 to 100.

/// A baseline JPEG, of opaque pixels. Above a quality of 90, colour keeps its full resolution.
std::string encode_jpeg(const PixelView& view, int quality);
/// Throws when a WebP cannot have that size, so that a caller can find out before it draws.
void check_webp_size(Size size);
/// A quality of 100 is lossless; alpha always is.
std::string encode_webp(const PixelView& view, int quality);
/// Joins results of encode_webp, all of that size, into an animation that loops for ever.
std::string join_webp_frames(std::span<const std::string> frames, Size size, double frames_per_second);

} // namespace frameproof
