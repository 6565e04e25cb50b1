#pragma once

#include "renderer/image/pixel_format.h"

#include <string>

namespace frameproof {

/// The value of a unorm runs from 0 to 1.
enum class NumberType : uint8_t {
    float16,
    float32,
    float64,
    unorm8,
    unorm16,
    uint8,
    uint16,
    uint32,
    uint64,
    int8,
    int16,
    int32,
    int64
};

constexpr bool is_float(NumberType type) {
    return type <= NumberType::float64;
}
constexpr bool is_unorm(NumberType type) {
    return type == NumberType::unorm8 || type == NumberType::unorm16;
}
constexpr bool is_integer(NumberType type) {
    return type >= NumberType::uint8;
}
size_t size_of(NumberType type);
/// "float32", "unorm8" and so on.
std::string_view name_of(NumberType type);
/// float32, uint32 or int32: what a shader reads from a format of that kind.
NumberType word_type(NumberKind kind);

/// A picture or a buffer as plain numbers, whichever frame or file it came from.
struct Pixels {
    /// A channel of a picture, or a field of a buffer.
    struct Channel {
        std::string name; // may be empty
        NumberType type = NumberType::float32;

        bool operator==(const Channel&) const = default;
    };

    /// Pixels, or elements of a buffer.
    [[nodiscard]] size_t count() const { return size.area(); }
    /// The offset of a channel in an element, in bytes.
    [[nodiscard]] size_t offset_of(size_t channel) const;
    [[nodiscard]] size_t element_bytes() const { return offset_of(channels.size()); }
    /// Every value is exact as a double. sRGB stays encoded.
    [[nodiscard]] double at(size_t element, size_t channel) const;
    [[nodiscard]] double at(int x, int y, int channel) const {
        return at(static_cast<size_t>(y) * size.width + x, static_cast<size_t>(channel));
    }
    /// One channel of consecutive elements.
    void read(size_t first_element, size_t channel, std::span<double> values) const;
    /// Whether every channel has that type.
    [[nodiscard]] bool is_all(NumberType type) const;
    /// Whether it is what a PNG holds: RGBA, in unorm8 or unorm16.
    [[nodiscard]] bool is_rgba() const;
    /// The values in place, when all are float32.
    [[nodiscard]] std::span<const float> floats() const {
        return {reinterpret_cast<const float*>(bytes.data()), bytes.size() / sizeof(float)};
    }
    bool operator==(const Pixels&) const = default;

    Size size; // a buffer is one row
    bool is_buffer = false;
    std::vector<Channel> channels;
    std::string bytes;  // element after element, top row first, with no padding
    std::string packed; // the device's own bytes, for a format that had to be unpacked
};

/// Its names for an array that was read from a file, and for a buffer.
using NumberArray = Pixels;
using BufferData = Pixels;

/// From the bytes of any uncompressed format. Snorm and packed formats become float32, or uint32 if they hold integers.
Pixels make_pixels(PixelFormat format, Size size, std::string bytes);
/// A buffer whose elements have those fields, or else are single values.
Pixels make_buffer(std::vector<Pixels::Channel> fields, std::string bytes);
/// `values` holds 1 to 4 channels for each pixel.
Pixels float_pixels(Size size, std::span<const float> values);
Pixels to_numbers(const PixelView& picture);
inline Pixels to_numbers(Pixels pixels) {
    return pixels;
}
/// As Pixels::at gives them.
std::vector<float> to_floats(const Pixels& pixels);

/// Those channels, in that order.
Pixels select_channels(const Pixels& pixels, std::span<const size_t> channels);
/// The channels whose names start with "LAYER.", without that prefix. Pixels that have no layers are returned whole.
/// Throws InputError, with the cause alone, when they have layers and that is none of them.
Pixels select_layer(Pixels pixels, std::string_view layer);

} // namespace frameproof
