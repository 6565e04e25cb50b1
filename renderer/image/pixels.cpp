#include "renderer/image/pixels.h"

#include "renderer/image/small_float.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace frameproof {
namespace {

double decode_channel(const FormatInfo& info, const char* pixel, int channel) {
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
    case NumberKind::signed_integer: return extended;
    default: return code / static_cast<double>(most);
    }
}

} // namespace

double Pixels::at(int x, int y, int channel) const {
    const FormatInfo& info = format_info(format);
    return decode_channel(info, &bytes.at((static_cast<size_t>(y) * size.width + x) * info.bytes), channel);
}

std::vector<float> to_floats(const Pixels& pixels) {
    const FormatInfo& info = format_info(pixels.format);
    std::vector<float> values(pixels.size.area() * info.channels);
    if (info.kind == NumberKind::floating && info.bytes == sizeof(float) * info.channels) {
        std::copy_n(pixels.bytes.data(), sizeof(float) * values.size(), reinterpret_cast<char*>(values.data()));
        return values;
    }
    auto value = values.begin();
    for (size_t pixel = 0; pixel < pixels.size.area(); ++pixel)
        for (int channel = 0; channel < info.channels; ++channel)
            *value++ = static_cast<float>(decode_channel(info, &pixels.bytes[pixel * info.bytes], channel));
    return values;
}

Pixels float_pixels(Size size, std::span<const float> values) {
    constexpr std::array formats{PixelFormat::r32f, PixelFormat::rg32f, PixelFormat::rgb32f, PixelFormat::rgba32f};
    return {formats.at(values.size() / size.area() - 1), size,
            std::string(reinterpret_cast<const char*>(values.data()), values.size_bytes())};
}

} // namespace frameproof
