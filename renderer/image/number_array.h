#pragma once

#include "renderer/image/pixels.h"

#include <filesystem>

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

/// A picture or a buffer as plain numbers, whichever frame or file it came from.
struct NumberArray {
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
    /// Every value is exact as a double.
    [[nodiscard]] double at(size_t element, size_t channel) const;
    /// One channel of consecutive elements.
    void read(size_t first_element, size_t channel, std::span<double> values) const;
    /// Whether it is what a PNG holds: RGBA, in unorm8 or unorm16.
    [[nodiscard]] bool is_rgba() const;
    bool operator==(const NumberArray&) const = default;

    Size size; // a buffer is one row
    bool is_buffer = false;
    std::vector<Channel> channels;
    std::string bytes; // element after element, top row first, with no padding
};

NumberArray to_numbers(const PixelView& picture);
/// Snorm and packed formats become float32, or uint32 if they hold integers. sRGB stays encoded.
NumberArray to_numbers(Pixels pixels);
NumberArray to_numbers(BufferData buffer);
NumberArray to_numbers(FrameOutput output);

/// Those channels, in that order.
NumberArray select_channels(const NumberArray& array, std::span<const size_t> channels);
/// The channels whose names start with "LAYER.", without that prefix. An array that has no layers is returned whole.
/// Throws InputError, with the cause alone, when it has layers and that is none of them.
NumberArray select_layer(NumberArray array, std::string_view layer);

/// A PNG at its full depth, an EXR or a .npy file, told apart by their contents. Throws InputError.
NumberArray decode_numbers(std::string_view bytes, std::string_view name);
NumberArray read_numbers(const std::filesystem::path& path);
/// The bytes of a file with that extension: ".bin", ".npy", ".exr" or ".png". A PNG clamps floats to 0..1, and has 16
/// bits if the array has unorm16 or uint16, or if `bit_depth` asks for them. Throws InputError, with the cause alone,
/// when that kind of file cannot hold the array.
std::string encode_numbers(const NumberArray& array, std::string_view extension, int bit_depth = 8);
/// In the format that the extension names. Replaces the file atomically. Throws InputError and OutputError.
void write_numbers(const std::filesystem::path& path, const NumberArray& array);

} // namespace frameproof
