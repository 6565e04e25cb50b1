#include "renderer/image/pack.h"

#include "renderer/core/error.h"
#include "renderer/core/format.h"
#include "renderer/image/color.h"
#include "renderer/image/convert.h"

#include <algorithm>
#include <bit>
#include <cfloat>
#include <cmath>
#include <cstring>

namespace frameproof {
namespace {

double whole_within(double value, double least, double most, std::string_view holder) {
    if (!(value >= least && value <= most) || value != std::trunc(value))
        throw InputError(format_text("it has the value {}, which {} cannot hold", value, holder));
    return value;
}

/// A float, a half, or an unsigned 11- or 10-bit float, rounded to the nearest.
uint32_t float_code(double value, int bits) {
    if (bits == 32)
        return std::bit_cast<uint32_t>(
            static_cast<float>(std::isfinite(value) ? std::clamp<double>(value, -FLT_MAX, FLT_MAX) : value));
    const int mantissa_bits = bits == 16 ? 10 : bits - 5;
    const uint32_t infinity = 31U << mantissa_bits;
    if (std::isnan(value)) return infinity | 1U << (mantissa_bits - 1);
    if (value < 0 && bits != 16) return 0;
    const uint32_t sign = bits == 16 && std::signbit(value) ? 0x8000 : 0;
    if (std::isinf(value)) return sign | infinity;
    const int exponent = value == 0 ? -14 : std::max(std::ilogb(value), -14); // denormals have the least
    const double code =
        std::rint(std::ldexp(std::abs(value), mantissa_bits - exponent)) + ((exponent + 14) << mantissa_bits);
    return sign | static_cast<uint32_t>(std::min<double>(code, infinity - 1));
}

uint32_t channel_code(const FormatInfo& format, int bits, double value, NumberType type) {
    const bool is_signed = format.kind == NumberKind::snorm || format.kind == NumberKind::signed_integer;
    const auto most = static_cast<double>((uint64_t{1} << (is_signed ? bits - 1 : bits)) - 1);
    if (format.kind == NumberKind::floating) return float_code(value, bits);
    if (format.kind == NumberKind::srgb && is_float(type)) return to_srgb8(static_cast<float>(value));
    if (format.is_integer() && is_unorm(type)) value = std::rint(value * (type == NumberType::unorm8 ? 255 : 65535));
    if (format.is_integer() || is_integer(type))
        value = whole_within(value, is_signed ? -most - 1 : 0, most, format.name);
    else
        value = std::isnan(value) ? 0 : std::rint(std::clamp(value, is_signed ? -1.0 : 0.0, 1.0) * most);
    return static_cast<uint32_t>(static_cast<int64_t>(value));
}

} // namespace

PixelFormat natural_format(const Pixels& picture) {
    const size_t channels = picture.channels.size();
    const NumberType type = picture.channels.front().type;
    if (channels > 4)
        throw InputError(format_text("it has {} channels, along its last axis; a texture has at most 4", channels));
    if (!picture.is_all(type)) throw InputError("its fields have several types; a texture has one");
    const bool is_signed = type >= NumberType::int8;
    const size_t bits = 8 * std::min<size_t>(size_of(type), 4);
    return find_format(format_text("{}{}{}", std::string_view("rgba").substr(0, channels == 3 ? 4 : channels), bits,
                                   is_float(type) ? "f"
                                   : is_signed    ? "i"
                                   : bits == 32   ? "u"
                                                  : ""))
        ->format;
}

std::string pack_pixels(const Pixels& pixels, PixelFormat format) {
    const FormatInfo& info = format_info(format);
    std::string bytes(pixels.count() * info.bytes + sizeof(uint64_t), '\0'); // with room to merge a whole word
    std::array<double, 1024> run{};
    for (size_t first = 0; first < pixels.count(); first += run.size())
        for (size_t stored = 0, offset = 0; stored < info.channels; offset += info.bits[stored++]) {
            const size_t channel = info.blue_first && stored < 3 ? 2 - stored : stored;
            const std::span values(run.data(), std::min(run.size(), pixels.count() - first));
            const bool is_given = channel < pixels.channels.size();
            is_given ? pixels.read(first, channel, values) : void(std::ranges::fill(values, channel == 3 ? 1 : 0));
            const NumberType type = is_given ? pixels.channels[channel].type : NumberType::float32;
            const int bits = info.bits[stored];
            for (size_t index = 0; index < values.size(); ++index) {
                // Alpha is never encoded.
                const bool is_linear = channel == 3 && info.kind == NumberKind::srgb && is_float(type);
                const uint32_t code = channel_code(info, bits, values[index], is_linear ? NumberType::unorm8 : type);
                char* at = &bytes[(first + index) * info.bytes + offset / 8];
                uint64_t word = 0;
                std::memcpy(&word, at, sizeof word);
                word |= (code & ((uint64_t{1} << bits) - 1)) << offset % 8;
                std::memcpy(at, &word, sizeof word);
            }
        }
    bytes.resize(pixels.count() * info.bytes);
    return bytes;
}

std::string pack_elements(Pixels array, PixelFormat format) {
    const FormatInfo& info = format_info(format);
    const NumberType type = array.channels.front().type;
    if (!array.is_all(type) || array.count() * array.channels.size() % info.channels != 0)
        throw InputError(format_text("{} needs values of one type, in groups of {}", info.name, info.channels));
    return pack_pixels(make_buffer({info.channels, {"", type}}, std::move(array.bytes)), format);
}

std::string pack_elements(std::span<const double> values, PixelFormat format) {
    std::string bytes(reinterpret_cast<const char*>(values.data()), values.size_bytes());
    return pack_elements(make_buffer({{"", NumberType::float64}}, std::move(bytes)), format);
}

std::string pack_words(const Pixels& array) {
    if (std::ranges::all_of(array.channels, [](const Pixels::Channel& field) { return size_of(field.type) == 4; }))
        return array.bytes;
    std::vector<ChannelSource> sources(array.channels.size());
    for (size_t channel = 0; channel < sources.size(); ++channel) {
        const NumberType type = array.channels[channel].type;
        sources[channel] = {{"", is_integer(type) ? NumberType::uint32 : NumberType::float32}, channel};
    }
    const auto wrap = [&](size_t /*first*/, size_t channel, std::span<double> values) {
        for (double& value : values)
            value = is_integer(array.channels[channel].type)
                        ? whole_within(value, INT32_MIN, UINT32_MAX, "32 bits") + (value < 0 ? 0x1p32 : 0)
                        : std::bit_cast<float>(float_code(value, 32));
    };
    return convert(array, sources, wrap).bytes;
}

} // namespace frameproof
