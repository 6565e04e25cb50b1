#include "renderer/image/pixels.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/image/convert.h"

#include <glm/gtc/packing.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <set>
#include <stdexcept>

namespace frameproof {
namespace {

/// The value of a half, or of an unsigned 11- or 10-bit float. All have five bits of exponent.
float small_float(uint32_t code, int bits) {
    const int mantissa_bits = bits == 16 ? 10 : bits - 5;
    const uint32_t magnitude = (code & 0x7FFF) << (23 - mantissa_bits);
    constexpr uint32_t infinity = 0x1F << 23;
    // Scaling moves the exponent's bias from 15 to 127, and normalises denormals.
    const float value = magnitude >= infinity ? std::bit_cast<float>(magnitude | 0x7F800000)
                                              : std::bit_cast<float>(magnitude) * 0x1p112F;
    return (code & 0x8000) != 0 ? -value : value;
}

template <class Stored, NumberType Type>
void read_stored(const char* first, size_t stride, std::span<double> values) {
    for (double& value : values) {
        Stored stored{};
        std::memcpy(&stored, first, sizeof stored);
        first += stride;
        if constexpr (Type == NumberType::float16)
            value = small_float(stored, 16);
        else
            value = static_cast<double>(stored) / (is_unorm(Type) ? std::numeric_limits<Stored>::max() : 1);
    }
}

template <class Stored, NumberType Type>
void write_stored(char* first, size_t stride, std::span<const double> values) {
    for (double value : values) {
        if constexpr (Type == NumberType::float16) value = glm::packHalf1x16(static_cast<float>(value));
        if constexpr (is_unorm(Type))
            value = value > 0 ? std::rint(std::min(value, 1.0) * std::numeric_limits<Stored>::max()) : 0;
        const auto stored = static_cast<Stored>(value);
        std::memcpy(first, &stored, sizeof stored);
        first += stride;
    }
}

template <size_t Bytes>
void copy_stored(const char* from, size_t from_stride, char* to, size_t to_stride, size_t count) {
    for (size_t i = 0; i < count; ++i) std::memcpy(to + i * to_stride, from + i * from_stride, Bytes);
}

struct NumberTypeInfo {
    std::string_view name;
    size_t bytes;
    decltype(&read_stored<float, NumberType::float32>) read;
    decltype(&write_stored<float, NumberType::float32>) write;
    decltype(&copy_stored<4>) copy;
};

template <class Stored, NumberType Type>
constexpr NumberTypeInfo type_row(std::string_view name) {
    return {name, sizeof(Stored), read_stored<Stored, Type>, write_stored<Stored, Type>, copy_stored<sizeof(Stored)>};
}

const NumberTypeInfo& type_info(NumberType type) {
    using enum NumberType;
    static constexpr std::array rows{type_row<uint16_t, float16>("float16"), type_row<float, float32>("float32"),
                                     type_row<double, float64>("float64"),   type_row<uint8_t, unorm8>("unorm8"),
                                     type_row<uint16_t, unorm16>("unorm16"), type_row<uint8_t, uint8>("uint8"),
                                     type_row<uint16_t, uint16>("uint16"),   type_row<uint32_t, uint32>("uint32"),
                                     type_row<uint64_t, uint64>("uint64"),   type_row<int8_t, int8>("int8"),
                                     type_row<int16_t, int16>("int16"),      type_row<int32_t, int32>("int32"),
                                     type_row<int64_t, int64>("int64")};
    return rows.at(static_cast<size_t>(type));
}

/// The type as which a format's bytes can be read in place, if there is one.
std::optional<NumberType> stored_type(const FormatInfo& info) {
    using enum NumberType;
    const int bits = info.bits[0];
    if (info.blue_first || info.bits[info.channels - 1U] != bits || 8 * info.bytes != bits * info.channels)
        return std::nullopt;
    switch (info.kind) {
    case NumberKind::floating: return bits == 16 ? float16 : float32;
    case NumberKind::snorm: return std::nullopt;
    case NumberKind::unsigned_integer: return bits == 8 ? uint8 : bits == 16 ? uint16 : uint32;
    case NumberKind::signed_integer: return bits == 8 ? int8 : bits == 16 ? int16 : int32;
    default: return bits == 8 ? unorm8 : unorm16;
    }
}

/// By Direct3D's data conversion rules.
double unpack_channel(const FormatInfo& info, const char* pixel, int channel) {
    if (info.blue_first && channel < 3) channel = 2 - channel;
    int offset = 0;
    for (int before = 0; before < channel; ++before) offset += info.bits[before];
    const int bits = info.bits[channel];
    uint64_t word = 0;
    std::memcpy(&word, pixel + offset / 8, static_cast<size_t>(offset % 8 + bits + 7) / 8);
    const uint64_t most = (uint64_t{1} << bits) - 1;
    const auto code = static_cast<uint32_t>(word >> offset % 8 & most);
    const int32_t extended = static_cast<int32_t>(code << (32 - bits)) >> (32 - bits);
    switch (info.kind) {
    case NumberKind::floating: return bits == 32 ? std::bit_cast<float>(code) : small_float(code, bits);
    case NumberKind::snorm: return std::max(-1.0, extended / static_cast<double>(most >> 1));
    case NumberKind::unsigned_integer: return code;
    default: return code / static_cast<double>(most);
    }
}

} // namespace

size_t size_of(NumberType type) {
    return type_info(type).bytes;
}

std::string_view name_of(NumberType type) {
    return type_info(type).name;
}

NumberType word_type(NumberKind kind) {
    if (kind == NumberKind::signed_integer) return NumberType::int32;
    return kind == NumberKind::unsigned_integer ? NumberType::uint32 : NumberType::float32;
}

size_t Pixels::offset_of(size_t channel) const {
    size_t offset = 0;
    for (size_t before = 0; before < channel; ++before) offset += size_of(channels[before].type);
    return offset;
}

double Pixels::at(size_t element, size_t channel) const {
    double value = 0;
    read(element, channel, {&value, 1});
    return value;
}

void Pixels::read(size_t first_element, size_t channel, std::span<double> values) const {
    const size_t stride = element_bytes();
    if ((first_element + values.size()) * stride > bytes.size()) throw std::out_of_range("Pixels::read");
    type_info(channels.at(channel).type).read(&bytes[first_element * stride + offset_of(channel)], stride, values);
}

bool Pixels::is_all(NumberType type) const {
    return std::ranges::count(channels, type, &Channel::type) == std::ssize(channels);
}

bool Pixels::is_rgba() const {
    return !is_buffer && channels.size() == 4 && (is_all(NumberType::unorm8) || is_all(NumberType::unorm16));
}

Pixels convert(const Pixels& pixels, std::span<const ChannelSource> channels, const ValueFilter& filter) {
    Pixels result{.size = pixels.size, .is_buffer = pixels.is_buffer};
    for (const ChannelSource& channel : channels) result.channels.push_back(channel.channel);
    const size_t from_stride = pixels.element_bytes();
    const size_t stride = result.element_bytes();
    result.bytes.resize(pixels.count() * stride);
    std::array<double, 1024> run{}; // short enough to stay in the cache from one channel to the next
    for (size_t first = 0; first < pixels.count(); first += run.size()) {
        const std::span values(run.data(), std::min(run.size(), pixels.count() - first));
        char* to = &result.bytes[first * stride];
        for (size_t c = 0; c < channels.size(); to += size_of(channels[c++].channel.type)) {
            const auto& [channel, source, constant] = channels[c];
            const NumberTypeInfo& type = type_info(channel.type);
            if (source && !filter && pixels.channels.at(*source).type == channel.type) { // even the bits of a NaN stay
                type.copy(&pixels.bytes[first * from_stride + pixels.offset_of(*source)], from_stride, to, stride,
                          values.size());
                continue;
            }
            source ? pixels.read(first, *source, values) : void(std::ranges::fill(values, constant));
            if (filter) filter(first, c, values);
            type.write(to, stride, values);
        }
    }
    return result;
}

Pixels make_pixels(PixelFormat format, Size size, std::string bytes) {
    const FormatInfo& info = format_info(format);
    const std::optional<NumberType> stored = stored_type(info);
    Pixels pixels{.size = size};
    for (const char name : std::string_view("RGBA", info.channels))
        pixels.channels.push_back({{name}, stored.value_or(word_type(info.kind))});
    (stored ? pixels.bytes : pixels.packed) = std::move(bytes);
    if (stored) return pixels;
    pixels.bytes.resize(pixels.count() * pixels.element_bytes());
    const auto write = type_info(word_type(info.kind)).write;
    std::array<double, 4> values{};
    for (size_t i = 0; i < pixels.count(); ++i) {
        for (int c = 0; c < info.channels; ++c) values[c] = unpack_channel(info, &pixels.packed[i * info.bytes], c);
        write(&pixels.bytes[i * info.channels * 4], 4, std::span(values).first(info.channels));
    }
    return pixels;
}

Pixels make_buffer(std::vector<Pixels::Channel> fields, std::string bytes) {
    Pixels buffer{.is_buffer = true, .channels = std::move(fields), .bytes = std::move(bytes)};
    // What is left over after the last whole element must still be seen.
    if (buffer.bytes.size() % buffer.element_bytes() != 0) buffer.channels = {{"", buffer.channels.front().type}};
    buffer.size = {static_cast<int>(buffer.bytes.size() / buffer.element_bytes()), 1};
    return buffer;
}

Pixels float_pixels(Size size, std::span<const float> values) {
    constexpr std::array formats{PixelFormat::r32f, PixelFormat::rg32f, PixelFormat::rgb32f, PixelFormat::rgba32f};
    return make_pixels(formats.at(values.size() / size.area() - 1), size,
                       {reinterpret_cast<const char*>(values.data()), values.size_bytes()});
}

Pixels to_numbers(const PixelView& picture) {
    const Image image = to_image(picture);
    return make_pixels(PixelFormat::rgba8, image.size,
                       {reinterpret_cast<const char*>(image.pixels.data()), image.pixels.size() * sizeof(Rgba8)});
}

std::vector<float> to_floats(const Pixels& pixels) {
    std::vector<ChannelSource> sources(pixels.channels.size());
    for (size_t c = 0; c < sources.size(); ++c) sources[c].source = c;
    const Pixels converted = convert(pixels, sources);
    return {converted.floats().begin(), converted.floats().end()};
}

Pixels select_channels(const Pixels& pixels, std::span<const size_t> channels) {
    std::vector<ChannelSource> sources;
    for (const size_t channel : channels) sources.push_back({pixels.channels.at(channel), channel});
    return convert(pixels, sources);
}

Pixels select_layer(Pixels pixels, std::string_view layer) {
    const std::string prefix = format_text("{}.", layer);
    std::vector<ChannelSource> members;
    std::set<std::string_view> layers;
    for (size_t c = 0; c < pixels.channels.size(); ++c) {
        const auto& [name, type] = pixels.channels[c];
        if (name.starts_with(prefix)) members.push_back({{name.substr(prefix.size()), type}, c});
        if (const size_t dot = name.rfind('.'); dot != std::string::npos) layers.emplace(name.data(), dot);
    }
    if (layers.empty()) return pixels;
    if (members.empty())
        throw InputError(
            format_text("there is no layer '{}'{}", layer, suggest(layer, std::vector(layers.begin(), layers.end()))));
    return convert(pixels, members);
}

} // namespace frameproof
