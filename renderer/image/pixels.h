#pragma once

#include "renderer/image/pixel_format.h"

#include <string>
#include <variant>

namespace frameproof {

/// A picture in any uncompressed format: top row first, with no padding between rows.
struct Pixels {
    /// One channel in RGBA order, exactly. Normalised formats give 0 or -1 to 1, and sRGB stays encoded.
    [[nodiscard]] double at(int x, int y, int channel) const;
    bool operator==(const Pixels&) const = default;

    PixelFormat format = PixelFormat::rgba32f;
    Size size;
    std::string bytes;
};

/// As Pixels::at gives them, with as many for each pixel as the format has channels.
std::vector<float> to_floats(const Pixels& pixels);
/// `values` holds 1 to 4 channels for each pixel.
Pixels float_pixels(Size size, std::span<const float> values);

/// The contents of a buffer: elements that each consist of 32-bit fields.
struct BufferData {
    struct Field {
        std::string name; // such as "position.x"; empty when an element is one number
        NumberKind kind = NumberKind::unsigned_integer;

        bool operator==(const Field&) const = default;
    };
    bool operator==(const BufferData&) const = default;

    std::string bytes;
    std::vector<Field> fields;
};

/// What a frame's target or buffer holds.
using FrameOutput = std::variant<Pixels, BufferData>;

} // namespace frameproof
