#pragma once

#include "renderer/image/image.h"

#include <span>
#include <string>

namespace frameproof {

/// The bytes of a WebP. `quality` is from 1 to 100, and 100 is lossless; alpha always is. Safe on any thread. Throws
/// InputError, with the cause alone, for a picture that is too large or a build without WebP.
std::string encode_webp(const PixelView& view, int quality);

/// Joins results of encode_webp, all of that size, into an animation that loops for ever. Throws InputError, with the
/// cause alone, when a WebP cannot hold it.
std::string join_webp_frames(std::span<const std::string> frames, Size size, double frames_per_second);

} // namespace frameproof
