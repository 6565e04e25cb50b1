#include "renderer/image/pixel_format.h"

#include <algorithm>
#include <stdexcept>

namespace frameproof {

std::span<const FormatInfo> pixel_formats() {
    using enum NumberKind;
    // DXGI number, name, kind, channels, bytes, bits; block side; blue first; typeless and sampled formats of depth.
    static constexpr FormatInfo formats[] = {
        {PixelFormat{28}, "rgba8", unorm, 4, 4, {8, 8, 8, 8}},
        {PixelFormat{29}, "rgba8_srgb", srgb, 4, 4, {8, 8, 8, 8}},
        {PixelFormat{30}, "rgba8u", unsigned_integer, 4, 4, {8, 8, 8, 8}},
        {PixelFormat{31}, "rgba8_snorm", snorm, 4, 4, {8, 8, 8, 8}},
        {PixelFormat{32}, "rgba8i", signed_integer, 4, 4, {8, 8, 8, 8}},
        {PixelFormat{49}, "rg8", unorm, 2, 2, {8, 8}},
        {PixelFormat{50}, "rg8u", unsigned_integer, 2, 2, {8, 8}},
        {PixelFormat{51}, "rg8_snorm", snorm, 2, 2, {8, 8}},
        {PixelFormat{52}, "rg8i", signed_integer, 2, 2, {8, 8}},
        {PixelFormat{61}, "r8", unorm, 1, 1, {8}},
        {PixelFormat{62}, "r8u", unsigned_integer, 1, 1, {8}},
        {PixelFormat{63}, "r8_snorm", snorm, 1, 1, {8}},
        {PixelFormat{64}, "r8i", signed_integer, 1, 1, {8}},
        {PixelFormat{10}, "rgba16f", floating, 4, 8, {16, 16, 16, 16}},
        {PixelFormat{11}, "rgba16", unorm, 4, 8, {16, 16, 16, 16}},
        {PixelFormat{12}, "rgba16u", unsigned_integer, 4, 8, {16, 16, 16, 16}},
        {PixelFormat{13}, "rgba16_snorm", snorm, 4, 8, {16, 16, 16, 16}},
        {PixelFormat{14}, "rgba16i", signed_integer, 4, 8, {16, 16, 16, 16}},
        {PixelFormat{34}, "rg16f", floating, 2, 4, {16, 16}},
        {PixelFormat{35}, "rg16", unorm, 2, 4, {16, 16}},
        {PixelFormat{36}, "rg16u", unsigned_integer, 2, 4, {16, 16}},
        {PixelFormat{37}, "rg16_snorm", snorm, 2, 4, {16, 16}},
        {PixelFormat{38}, "rg16i", signed_integer, 2, 4, {16, 16}},
        {PixelFormat{54}, "r16f", floating, 1, 2, {16}},
        {PixelFormat{56}, "r16", unorm, 1, 2, {16}},
        {PixelFormat{57}, "r16u", unsigned_integer, 1, 2, {16}},
        {PixelFormat{58}, "r16_snorm", snorm, 1, 2, {16}},
        {PixelFormat{59}, "r16i", signed_integer, 1, 2, {16}},
        {PixelFormat{2}, "rgba32f", floating, 4, 16, {32, 32, 32, 32}},
        {PixelFormat{3}, "rgba32u", unsigned_integer, 4, 16, {32, 32, 32, 32}},
        {PixelFormat{4}, "rgba32i", signed_integer, 4, 16, {32, 32, 32, 32}},
        {PixelFormat{6}, "rgb32f", floating, 3, 12, {32, 32, 32}},
        {PixelFormat{16}, "rg32f", floating, 2, 8, {32, 32}},
        {PixelFormat{17}, "rg32u", unsigned_integer, 2, 8, {32, 32}},
        {PixelFormat{18}, "rg32i", signed_integer, 2, 8, {32, 32}},
        {PixelFormat{41}, "r32f", floating, 1, 4, {32}},
        {PixelFormat{42}, "r32u", unsigned_integer, 1, 4, {32}},
        {PixelFormat{43}, "r32i", signed_integer, 1, 4, {32}},
        {PixelFormat{24}, "rgb10a2", unorm, 4, 4, {10, 10, 10, 2}},
        {PixelFormat{25}, "rgb10a2u", unsigned_integer, 4, 4, {10, 10, 10, 2}},
        {PixelFormat{26}, "r11g11b10f", floating, 3, 4, {11, 11, 10}},
        {PixelFormat{87}, "bgra8", unorm, 4, 4, {8, 8, 8, 8}, 1, true},
        {PixelFormat{91}, "bgra8_srgb", srgb, 4, 4, {8, 8, 8, 8}, 1, true},
        {PixelFormat{88}, "bgrx8", unorm, 3, 4, {8, 8, 8}, 1, true},
        {PixelFormat{85}, "b5g6r5", unorm, 3, 2, {5, 6, 5}, 1, true},
        {PixelFormat{55}, "d16", unorm, 1, 2, {16}, 1, false, 53, 56},
        {PixelFormat{40}, "d32f", floating, 1, 4, {32}, 1, false, 39, 41},
        {PixelFormat{20}, "d32f_s8", floating, 1, 8, {32}, 1, false, 19, 21},
        {PixelFormat{67}, "rgb9e5", floating, 3, 4, {}},
        {PixelFormat{71}, "bc1", unorm, 4, 8, {}, 4},
        {PixelFormat{72}, "bc1_srgb", srgb, 4, 8, {}, 4},
        {PixelFormat{74}, "bc2", unorm, 4, 16, {}, 4},
        {PixelFormat{75}, "bc2_srgb", srgb, 4, 16, {}, 4},
        {PixelFormat{77}, "bc3", unorm, 4, 16, {}, 4},
        {PixelFormat{78}, "bc3_srgb", srgb, 4, 16, {}, 4},
        {PixelFormat{80}, "bc4", unorm, 1, 8, {}, 4},
        {PixelFormat{81}, "bc4_snorm", snorm, 1, 8, {}, 4},
        {PixelFormat{83}, "bc5", unorm, 2, 16, {}, 4},
        {PixelFormat{84}, "bc5_snorm", snorm, 2, 16, {}, 4},
        {PixelFormat{95}, "bc6h", floating, 3, 16, {}, 4},
        {PixelFormat{96}, "bc6h_signed", floating, 3, 16, {}, 4},
        {PixelFormat{98}, "bc7", unorm, 4, 16, {}, 4},
        {PixelFormat{99}, "bc7_srgb", srgb, 4, 16, {}, 4},
    };
    return formats;
}

const FormatInfo* find_format(uint32_t number) {
    const auto formats = pixel_formats();
    const auto found = std::ranges::find_if(
        formats, [&](const FormatInfo& row) { return static_cast<uint32_t>(row.format) == number; });
    return found == formats.end() ? nullptr : &*found;
}

const FormatInfo* find_format(std::string_view name) {
    const auto formats = pixel_formats();
    const auto found = std::ranges::find(formats, name, &FormatInfo::name);
    return found == formats.end() ? nullptr : &*found;
}

const FormatInfo& format_info(PixelFormat format) {
    const FormatInfo* info = find_format(static_cast<uint32_t>(format));
    if (!info) throw std::logic_error("a pixel format is missing from the table");
    return *info;
}

} // namespace frameproof
