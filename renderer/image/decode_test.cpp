#include "renderer/image/decode.h"

#include "renderer/image/encode.h"
#include "renderer/testing/testing.h"

#include <algorithm>

#include <algorithm>

namespace frameproof {
namespace {

using namespace std::string_literals;

TEST(Decode, ReadsTgaBottomRowFirst) {
    const Image image = decode_image("\0\0\2\0\0\0\0\0\0\0\0\0\1\0\2\0\x18\0\3\2\1\6\5\4"s, "a.tga");
    ASSERT_EQ(image.size, (Size{1, 2}));
    EXPECT_EQ(image.at(0, 0), (Rgba8{4, 5, 6, 255}));
    EXPECT_EQ(image.at(0, 1), (Rgba8{1, 2, 3, 255}));
}

TEST(Decode, ReadsJpegAndRefusesOneCutShort) {
    const std::string bytes = read_file(source_path("renderer/testing/cases/grass.jpg"));
    const Image image = decode_image(bytes, "grass.jpg");
    EXPECT_EQ(image.size, image_size(bytes, "grass.jpg"));
    EXPECT_TRUE(decode_numbers(bytes, "grass.jpg") == to_numbers(image));
    EXPECT_GT(centre_of(image).g, centre_of(image).b);
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"grass.jpg"},
                           [&] { decode_image(bytes.substr(0, bytes.size() - 40), "grass.jpg"); }));
}

TEST(Decode, GivesAJpegsRowsUntilItIsStoppedAndKnowsACutFromItsHeader) {
    Image blocks({64, 64}, {200, 100, 50, 255});
    std::fill(blocks.pixels.begin() + std::ssize(blocks.pixels) / 2, blocks.pixels.end(), Rgba8{10, 20, 240, 255});
    const std::string bytes = encode_jpeg(blocks, 90);
    DecodeBuffers buffers;
    int rows = 0;
    const auto check_row = [&](std::span<const Rgba8> row) {
        EXPECT_TRUE(rows / 2 == 15 || rows / 2 == 16 || is_near(row[63], blocks.at(63, rows), 2)) << rows;
        return ++rows < 50;
    };
    decode_rows(bytes, "a.jpg", check_row, buffers);
    EXPECT_EQ(rows, 50);
    const auto fail = [](std::span<const Rgba8> /*row*/) -> bool { throw InputError("from the sink"); };
    EXPECT_TRUE(
        fails_with(ExitCode::bad_input, {"from the sink"}, [&] { decode_rows(bytes, "a.jpg", fail, buffers); }));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"a.jpg", "cut short"},
                           [&] { image_size(bytes.substr(0, bytes.size() - 9), "a.jpg"); }));
}

TEST(Decode, ReadsWebp) {
    // Lossless, 1x1, with one symbol in each prefix code: green 20, red 10, blue 30, alpha 255, distance 0.
    const std::string webp = "RIFF\x18\0\0\0WEBPVP8L\x0C\0\0\0\x2F\0\0\0\0\x28\x45\x15\xEA\xD1\xFF\0"s;
    EXPECT_EQ(decode_image(webp, "a.webp"), Image({1, 1}, {10, 20, 30, 255}));
    EXPECT_TRUE(
        fails_with(ExitCode::bad_input, {"a.webp", "WebP"}, [&] { decode_image(webp.substr(0, 26), "a.webp"); }));
}

TEST(Decode, RefusesAWebpWithAFalseSize) {
    std::string webp = encode_webp(Image({16, 16}, {200, 100, 50, 255}), 80);
    webp.replace(webp.find("\x9D\x01\x2A") + 3, 4, "\x80\x3E\x40\x1F");
    EXPECT_TRUE(
        fails_with(ExitCode::bad_input, {"a.webp", "do not hold 16000x8000"}, [&] { decode_image(webp, "a.webp"); }));
}

TEST(Decode, ReadsRadiance) {
    // A mantissa of 128 with the exponent 129 is 1.
    const Pixels image = decode_hdr("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\x80\x40\x20\x81", "a.hdr");
    EXPECT_EQ(to_floats(image), (std::vector{1.0F, 0.5F, 0.25F}));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"a.hdr", "Radiance"}, [] { decode_hdr("text", "a.hdr"); }));
}

TEST(Decode, RefusesImagesThatAreCutShort) {
    const std::string header = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n";
    for (const std::string& hdr : {header + "-Y 2 +X 1\n\x80\x40\x20\x81", header + "-Y 2 +X 8\n\2\2\0\x08\x88\1"s})
        EXPECT_TRUE(fails_with(ExitCode::bad_input, {"a.hdr", "cut short"}, [&] { decode_hdr(hdr, "a.hdr"); }));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"a.tga", "cut short"},
                           [] { decode_image("\0\0\2\0\0\0\0\0\0\0\0\0\1\0\2\0\x18\0\3\2\1"s, "a.tga"); }));
}

TEST(Decode, AHeaderWithTooFewBytesBehindItIsRefusedUndecoded) {
    const std::string size_8192 = "\0\x20\0\0\0\x20\0\0"s;
    for (const std::string& header :
         {"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 8192 +X 8192\n"s, "\0\0\2\0\0\0\0\0\0\0\0\0\0\x20\0\x20\x18\0"s,
          "\0\0\x0A\0\0\0\0\0\0\0\0\0\0\x20\0\x20\x18\0"s,
          "BM\0\0\0\0\0\0\0\0\x36\0\0\0\x28\0\0\0"s + size_8192 + "\1\0\x18\0"s,
          "\xFF\xD8\xFF\xC0\0\x0B\x08\x20\0\x20\0\1\1\x11\0"s})
        EXPECT_TRUE(fails_with(ExitCode::bad_input, {"cut short", "8192x8192"},
                               [&] { image_size(header + std::string(1000, '\0'), "image"); }));
}

TEST(Decode, TheBestCompressedFilesAreLongEnough) {
    std::string tga = "\0\0\x0B\0\0\0\0\0\0\0\0\0\x80\0\0\4\x08\0"s;
    std::string hdr = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1024 +X 127\n";
    for (int row = 0; row < 1024; ++row) {
        tga += "\xFF\7";
        hdr += "\2\2\0\x7F\xFF\x80\xFF\x80\xFF\x80\xFF\x81"s;
    }
    // In Radiance's old coding, a pixel and two codes make a line of 8193.
    const std::string line = "\x80\x80\x80\x81\1\1\1\0\1\1\1\x20"s;
    EXPECT_EQ(image_size("#?RADIANCE\n\n-Y 1 +X 8193\n" + line, "a.hdr"), (Size{8193, 1}));
    EXPECT_EQ(decode_image(tga, "a.tga"), Image({128, 1024}, {7, 7, 7, 255}));
    EXPECT_EQ(to_floats(decode_hdr(hdr, "a.hdr")), std::vector(size_t{3} * 127 * 1024, 1.0F));
}

TEST(Decode, RefusesUnknownAndOversizedImages) {
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"a.gif", "a GIF file"}, [] { decode_image("GIF89a", "a.gif"); }));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"a.png", "not a PNG"}, [] { decode_image("<html>", "a.png"); }));
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"a.tga", "65535x65535", "limit"},
                           [] { decode_image("\0\0\2\0\0\0\0\0\0\0\0\0\xFF\xFF\xFF\xFF\x18\0"s, "a.tga"); }));
}

} // namespace
} // namespace frameproof
