#include "renderer/image/encode.h"

#include "renderer/image/decode.h"
#include "renderer/image/png.h"
#include "renderer/testing/testing.h"

#include <libdeflate.h>

#include <cstring>
#include <memory>

namespace frameproof {
namespace {

Image smooth_ramp(uint8_t alpha) {
    Image image({37, 21});
    for (int y = 0; y < 21; ++y)
        for (int x = 0; x < 37; ++x)
            image.at(x, y) = {static_cast<uint8_t>(40 + 3 * x), static_cast<uint8_t>(200 - 3 * y), 90, alpha};
    return image;
}

testing::AssertionResult is_all_near(const Image& actual, const Image& expected, int levels) {
    if (actual.size != expected.size) return testing::AssertionFailure() << "the sizes differ";
    for (size_t index = 0; index < actual.pixels.size(); ++index)
        if (auto result = is_near(actual.pixels[index], expected.pixels[index], levels); !result) return result;
    return testing::AssertionSuccess();
}

TEST(PngEncode, FlatAndBusyStripsMakeOneStreamWithItsChecksum) {
    Image image({300, 300});
    for (int y = 0; y < 300; ++y)
        for (int x = 0; x < 300; ++x)
            image.at(x, y) = {static_cast<uint8_t>(y > 150 ? x * y : 7), static_cast<uint8_t>(y > 150 ? y : 8), 9, 255};
    const std::string png = encode_png(image);
    EXPECT_TRUE(decode_png(png, "a.png") == image);

    const std::string_view stream = std::string_view(png).substr(png.find("IDAT") + 4);
    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> other_library(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    std::string rows(size_t{300} * (1 + 3 * 300), '\0');
    EXPECT_EQ(libdeflate_zlib_decompress(other_library.get(), stream.data(), stream.size(), rows.data(), rows.size(),
                                         nullptr),
              LIBDEFLATE_SUCCESS);
}

TEST(JpegEncode, KeepsThePictureAndShrinksWithQuality) {
    const Image image = smooth_ramp(255);
    EXPECT_TRUE(is_all_near(decode_image(encode_jpeg(image, 95), "a.jpg"), image, 4));
    EXPECT_LT(encode_jpeg(image, 20).size(), encode_jpeg(image, 95).size());
}

TEST(JpegEncode, RefusesTransparency) {
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"transparent"}, [] { encode_jpeg(smooth_ramp(254), 90); }));
}

uint32_t riff_number_at(std::string_view bytes, size_t offset, size_t length) {
    uint32_t number = 0;
    std::memcpy(&number, bytes.substr(offset, length).data(), length);
    return number;
}

TEST(WebpEncode, IsExactAtFullQualityAndNearBelowIt) {
    for (const uint8_t alpha : std::initializer_list<uint8_t>{0, 77, 255})
        EXPECT_EQ(decode_image(encode_webp(smooth_ramp(alpha), 100), "a.webp"), smooth_ramp(alpha));
    const Image lossy = decode_image(encode_webp(smooth_ramp(77), 95), "a.webp");
    EXPECT_TRUE(is_all_near(lossy, smooth_ramp(77), 8));
    EXPECT_EQ(centre_of(lossy).a, 77);
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"16383"}, [] { encode_webp(Image({16384, 1}), 90); }));
}

TEST(WebpEncode, AnAnimationHasEachFrameAndKeepsTime) {
    const std::vector stills{encode_webp(smooth_ramp(255), 90), encode_webp(smooth_ramp(77), 90),
                             encode_webp(smooth_ramp(9), 100)};
    const std::string bytes = join_webp_frames(stills, {37, 21}, 30);
    EXPECT_EQ(riff_number_at(bytes, 4, 4) + 8, bytes.size());
    std::vector<uint32_t> durations;
    for (size_t at = 12; at < bytes.size(); at += 8 + riff_number_at(bytes, at + 4, 4)) {
        if (bytes.substr(at, 4) != "ANMF") continue;
        const std::string pixels = bytes.substr(at + 24, riff_number_at(bytes, at + 4, 4) - 16);
        EXPECT_TRUE(pixels.starts_with(std::vector{"VP8 ", "ALPH", "VP8L"}.at(durations.size())));
        EXPECT_TRUE(stills.at(durations.size()).ends_with(pixels));
        EXPECT_EQ(riff_number_at(bytes, at + 14, 3), 36U);
        durations.push_back(riff_number_at(bytes, at + 20, 3));
    }
    EXPECT_EQ(durations, (std::vector<uint32_t>{33, 34, 33}));
}

} // namespace
} // namespace frameproof
