#pragma once

#include "renderer/image/pixels.h"

#include <functional>
#include <optional>

namespace frameproof {

/// A channel of a conversion's result: one of the source's, or else a constant.
struct ChannelSource {
    Pixels::Channel channel;
    std::optional<size_t> source;
    double constant = 0;
};
/// Sees, and may change, a run of one channel of the result, from the element `first` on.
using ValueFilter = std::function<void(size_t first, size_t channel, std::span<double> values)>;

/// The one conversion between types and orders of channels. Unorms are clamped and rounded; an integer must fit.
Pixels convert(const Pixels& pixels, std::span<const ChannelSource> channels, const ValueFilter& filter = {});

/// A picture's first four channels as RGBA. One channel becomes grey, a missing blue is 0, and a missing alpha 1.
std::array<ChannelSource, 4> rgba_sources(const Pixels& picture, NumberType type);
/// The same in the picture's own type, if that is a unorm or halves, and otherwise in float32.
Pixels to_rgba(const Pixels& picture);
/// RGBA in unorm8 or unorm16, with the values clamped to 0..1 and otherwise as they are. Integers are kept, and one
/// that does not fit throws InputError with the cause alone.
Pixels to_unorm(const Pixels& picture, NumberType type);
/// The pixels of a picture that is RGBA in unorm8.
PixelView rgba8_view(const Pixels& picture);

/// Divides colours by their alpha: the light if they are sRGB, and otherwise the levels.
void unpremultiply(Image& image, bool is_srgb);
/// Gives a normal map of two channels its third.
void restore_normal_z(Image& image);
/// From a format that FormatInfo calls compressed, with each layer below the one before. `bytes` must hold them all.
Pixels decompress(PixelFormat format, Size size, int layers, std::string_view bytes);

/// How a display would show a picture. A 16-bit PNG gives its high bytes. Anything else is opaque: floats are clamped
/// and encoded as sRGB, and integers are scaled by the largest.
Image to_preview(const Pixels& picture);

} // namespace frameproof
