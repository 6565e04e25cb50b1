#pragma once

#include "renderer/image/pixels.h"

namespace frameproof {

// From a file's numbers to a device's. These throw InputError with the cause alone.

/// The format that holds a picture's values: 8- and 16-bit unsigned integers are unorms, as in a saved output, and
/// three channels get a fourth. Doubles become floats.
PixelFormat natural_format(const Pixels& picture);

/// The inverse of make_pixels. Floats are converted as a shader's writes are, so an _srgb format encodes them. Unorms
/// are taken as they are stored. An integer is the code of a unorm or a snorm, and must fit. Channels that the format
/// lacks are left out; those that the pixels lack are 0, and alpha is 1.
std::string pack_pixels(const Pixels& pixels, PixelFormat format);

/// The same for a list of values, which are taken as many at a time as the format has channels.
std::string pack_elements(Pixels array, PixelFormat format);
std::string pack_elements(std::span<const double> values, PixelFormat format);

/// Every value as a float, an int or a uint. An integer must fit in 32 bits.
std::string pack_words(const Pixels& array);

} // namespace frameproof
