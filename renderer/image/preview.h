#pragma once

#include "renderer/image/number_array.h"

namespace frameproof {

/// A picture's first four channels as RGBA, in the type of the first, which is a float or a unorm. One channel becomes
/// grey, a missing blue is 0, and a missing alpha 1.
NumberArray to_rgba(const NumberArray& picture);
/// RGBA in unorm8 or unorm16, with the values clamped to 0..1 and otherwise as they are. Integers are kept, and one
/// that does not fit throws InputError with the cause alone.
NumberArray to_unorm(const NumberArray& picture, NumberType type);
/// The pixels of an array that is RGBA in unorm8.
PixelView rgba8_view(const NumberArray& picture);

/// How a display would show a picture. A 16-bit PNG gives its high bytes. Anything else is opaque: floats are clamped
/// and encoded as sRGB, and integers are scaled by the largest.
Image to_preview(const NumberArray& picture);

} // namespace frameproof
