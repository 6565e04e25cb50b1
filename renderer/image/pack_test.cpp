#include "renderer/image/pack.h"

#include "renderer/testing/testing.h"

#include <cmath>
#include <random>

namespace frameproof {
namespace {

TEST(PackPixels, UndoesMakePixelsInEveryFormat) {
    std::mt19937 random(1);
    for (const FormatInfo& format : pixel_formats()) {
        // The last unpacks to floats, which are encoded again.
        if (format.is_compressed() || format.name == "d32f_s8" || format.name == "bgra8_srgb") continue;
        std::string bytes(format.image_bytes({64, 32}), '\0');
        for (char& byte : bytes) byte = static_cast<char>(random());
        const Pixels before = make_pixels(format.format, {64, 32}, bytes);
        const Pixels after = make_pixels(format.format, {64, 32}, pack_pixels(before, format.format));
        size_t different = 0;
        for (size_t index = 0; index < before.count(); ++index)
            for (size_t channel = 0; channel < format.channels; ++channel) {
                const double one = before.at(index, channel);
                const double other = after.at(index, channel);
                different += one != other && !(std::isnan(one) && std::isnan(other));
            }
        EXPECT_EQ(different, 0U) << format.name;
    }
}

TEST(PackPixels, ConvertsFloatsAsDirect3DDoesAndRefusesIntegersThatDoNotFit) {
    const auto packed = [](std::vector<float> values, std::string_view format) {
        return pack_pixels(float_pixels({1, 1}, values), find_format(format)->format);
    };
    EXPECT_EQ(packed({0.5F, 2, -1, 0.5F}, "rgba8_srgb"), std::string("\xBC\xFF\0\x80", 4));
    EXPECT_EQ(packed({1}, "bgra8"), std::string("\0\0\xFF\xFF", 4));
    EXPECT_EQ(packed({1 + 0x1p-11F, 1 + 0x3p-11F}, "rg16f"), std::string("\0\x3C\2\x3C", 4)) << "ties go to even";
    EXPECT_EQ(packed({-1e9F, 0x1p-24F}, "rg16f"), std::string("\xFF\xFB\1\0", 4));
    for (const float value : {0.5F, 256.0F, -1.0F, NAN})
        EXPECT_TRUE(fails_with(ExitCode::bad_input, {"r8u cannot hold"}, [&] { packed({value}, "r8u"); }));
}

} // namespace
} // namespace frameproof
