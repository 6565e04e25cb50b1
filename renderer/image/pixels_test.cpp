#include "renderer/image/number_array.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace frameproof {
namespace {

std::vector<float> decoded_pixel(std::string_view format, uint64_t word) {
    const FormatInfo& info = *std::ranges::find(pixel_formats(), format, &FormatInfo::name);
    return to_floats(make_pixels(info.format, {1, 1}, std::string(reinterpret_cast<const char*>(&word), info.bytes)));
}

TEST(PixelFormats, EachRowIsConsistentAndUnique) {
    for (const FormatInfo& info : pixel_formats()) {
        EXPECT_EQ(&format_info(info.format), &info) << info.name;
        EXPECT_EQ(std::ranges::count(pixel_formats(), info.name, &FormatInfo::name), 1) << info.name;
        EXPECT_LE(std::accumulate(info.bits.begin(), info.bits.end(), 0), 8 * info.bytes) << info.name;
        EXPECT_EQ(4 - std::ranges::count(info.bits, 0), info.is_compressed() ? 0 : info.channels) << info.name;
    }
    EXPECT_EQ(find_format(71)->image_bytes({5, 9}), 2U * 3 * 8); // BC1, in whole blocks
}

// The codes follow Direct3D's data conversion rules.
TEST(Pixels, ChannelsDecodeAsDirect3DDefinesThem) {
    using Floats = std::vector<float>;
    EXPECT_EQ(decoded_pixel("rgba16f", 0x7BFF'0001'C000'3C00), (Floats{1, -2, 0x1p-24F, 65504}));
    EXPECT_EQ(decoded_pixel("r16f", 0xFC00), Floats{-INFINITY});
    EXPECT_TRUE(std::isnan(decoded_pixel("r16f", 0x7E00)[0]));
    EXPECT_EQ(decoded_pixel("r11g11b10f", 0x3C0U | 0x420U << 11 | 0x1C0U << 22), (Floats{1, 3, 0.5}));
    EXPECT_EQ(decoded_pixel("rgb10a2", 1023U | 1023U << 20 | 3U << 30), (Floats{1, 0, 1, 1}));
    EXPECT_EQ(decoded_pixel("rg8_snorm", 0x7F80), (Floats{-1, 1}));
    EXPECT_EQ(decoded_pixel("rg16i", 0x0007'FFFE), (Floats{-2, 7}));
    EXPECT_EQ(decoded_pixel("bgra8", 0x000000FF), (Floats{0, 0, 1, 0}));
    EXPECT_EQ(decoded_pixel("b5g6r5", 0xFFE0), (Floats{1, 1, 0}));
    EXPECT_EQ(make_pixels(PixelFormat::r32u, {1, 1}, "\xFF\xFF\xFF\xFF").at(0, 0, 0), 4294967295.0);
}

TEST(Pixels, ABinFileHoldsTheDevicesOwnBytes) {
    const Pixels pixels = make_pixels(find_format("rgb10a2")->format, {1, 1}, "\1\2\3\4");
    EXPECT_EQ(pixels.element_bytes(), 16U);
    EXPECT_EQ(encode_numbers(pixels, ".bin"), "\1\2\3\4");
}

} // namespace
} // namespace frameproof
