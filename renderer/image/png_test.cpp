#include "renderer/image/png.h"

#include "renderer/core/document.h"
#include "renderer/core/text.h"
#include "renderer/image/decode.h"
#include "renderer/image/png_chunks.h"
#include "renderer/scene/math.h"
#include "renderer/testing/testing.h"

#include <cmath>

namespace frameproof {
namespace {

using namespace std::string_literals;

/// Noise with flat runs in it.
Image random_picture(SeededRandom& random, bool opaque) {
    Image image({1 + random.below(70), 1 + random.below(70)});
    const auto level = [&] { return static_cast<uint8_t>(random.below(256)); };
    Rgba8 color;
    for (Rgba8& pixel : image.pixels) {
        if (&pixel == image.pixels.data() || random.below(3) > 0)
            color = {level(), level(), level(), opaque ? uint8_t{255} : level()};
        pixel = color;
    }
    return image;
}

std::string four_bytes(uint32_t number) {
    return {static_cast<char>(number >> 24), static_cast<char>(number >> 16), static_cast<char>(number >> 8),
            static_cast<char>(number)};
}

std::string framed_chunk(const std::string& type, const std::string& data) {
    uint32_t crc = UINT32_MAX;
    for (const char byte : type + data) {
        crc ^= static_cast<uint8_t>(byte);
        for (int bit = 0; bit < 8; ++bit) crc = (crc & 1) != 0 ? crc >> 1 ^ 0xEDB88320 : crc >> 1;
    }
    return four_bytes(static_cast<uint32_t>(data.size())) + type + data + four_bytes(~crc);
}

/// IHDR's bytes after the size.
struct PngFormat {
    int depth = 8;
    int color = 2;
    int interlace = 0;
};

/// A PNG of filtered rows, stored without compression in two IDAT chunks, which follow the chunks `more`.
std::string png_of_rows(uint32_t width, uint32_t height, PngFormat format, const std::string& rows,
                        const std::string& more = "", uint32_t error_in_sum = 0) {
    uint32_t low = 1;
    uint32_t high = 0;
    for (const char byte : rows) {
        low = (low + static_cast<uint8_t>(byte)) % 65521;
        high = (high + low) % 65521;
    }
    const std::string length{static_cast<char>(rows.size()), static_cast<char>(rows.size() >> 8),
                             static_cast<char>(~rows.size()), static_cast<char>(~rows.size() >> 8)};
    const std::string header{static_cast<char>(format.depth), static_cast<char>(format.color), 0, 0,
                             static_cast<char>(format.interlace)};
    return std::string(png_signature) + framed_chunk("IHDR", four_bytes(width) + four_bytes(height) + header) + more +
           framed_chunk("IDAT", "\x78\x01\x01" + length) +
           framed_chunk("IDAT", rows + four_bytes((high << 16 | low) + error_in_sum)) + framed_chunk("IEND", "");
}

/// The five filters as the PNG specification defines them, a random one for each row.
std::string filtered_rows(const std::vector<std::string>& plain, size_t step, SeededRandom& random) {
    std::string rows;
    for (size_t y = 0; y < plain.size(); ++y) {
        const int filter = random.below(5);
        rows += static_cast<char>(filter);
        for (size_t i = 0; i < plain[y].size(); ++i) {
            const auto at = [&](size_t back, size_t up) {
                return i < back || y < up ? 0 : int{static_cast<uint8_t>(plain[y - up][i - back])};
            };
            const int a = at(step, 0);
            const int b = at(0, 1);
            const int c = at(step, 1);
            const auto off = [&](int value) { return std::abs(a + b - c - value); };
            const int nearest = off(a) <= off(b) && off(a) <= off(c) ? a : off(b) <= off(c) ? b : c;
            rows +=
                static_cast<char>(at(0, 0) - std::array{0, a, b, (a + b) / 2, nearest}[static_cast<size_t>(filter)]);
        }
    }
    return rows;
}

/// `samples` holds each pixel's own. The passes are told by the specification's picture of Adam7.
std::string encoded_rows(const std::vector<std::vector<int>>& samples, Size size, PngFormat format,
                         SeededRandom& random) {
    constexpr std::string_view adam7 = "1646264677777777565656567777777736463646777777775656565677777777";
    std::string rows;
    for (char pass = '1'; pass <= '7'; ++pass) {
        std::vector<std::string> plain;
        for (int y = 0; y < size.height; ++y) {
            std::string row;
            size_t bits = 0;
            for (int x = 0; x < size.width; ++x) {
                if (pass != (format.interlace != 0 ? adam7[y % 8 * 8 + x % 8] : '1')) continue;
                for (const int sample : samples[y * size.width + x])
                    for (int bit = format.depth - 1; bit >= 0; --bit, ++bits) {
                        row.resize(bits / 8 + 1);
                        row.back() = static_cast<char>(row.back() | (sample >> bit & 1) << (7 - bits % 8));
                    }
            }
            if (!row.empty()) plain.push_back(row);
        }
        rows += filtered_rows(plain, (samples[0].size() * format.depth + 7) / 8, random);
    }
    return rows;
}

void expect_random_png_decodes(PngFormat format, bool transparency, SeededRandom& random) {
    const Size size{1 + random.below(19), 1 + random.below(random.below(4) == 0 ? 100 : 19)};
    const int top = (1 << format.depth) - 1;
    const int spread = random.below(2) == 0 ? top + 1 : 2; // few levels make flat areas, and ties in Paeth's predictor
    std::vector<std::vector<int>> samples(size.area());
    for (std::vector<int>& pixel : samples)
        for (int i = 0; i < std::array{1, 0, 3, 1, 2, 0, 4}[format.color]; ++i) pixel.push_back(random.below(spread));

    std::string palette;
    std::string key;
    for (int i = 0; format.color == 3 && i < 3 * (top + 1); ++i) palette += static_cast<char>(random.below(256));
    for (const int sample : samples[0]) key += four_bytes(sample).substr(2);
    const std::string more = (format.color == 3 ? framed_chunk("PLTE", palette) : "") +
                             (transparency ? framed_chunk("tRNS", format.color == 3 ? "\x07" : key) : "");
    const std::string png =
        png_of_rows(size.width, size.height, format, encoded_rows(samples, size, format, random), more);

    std::vector<uint16_t> deep;
    Image shallow(size);
    for (size_t i = 0; i < samples.size(); ++i) {
        const std::vector<int>& pixel = samples[i];
        for (size_t c = 0; c < 3; ++c)
            deep.push_back(format.color == 3 ? 257 * static_cast<uint8_t>(palette[3 * pixel[0] + c])
                                             : 65535 / top * pixel[pixel.size() < 3 ? 0 : c]);
        deep.push_back(format.color >= 4                                          ? 65535 / top * pixel.back()
                       : transparency && format.color == 3 && pixel[0] == 0       ? 7 * 257
                       : transparency && format.color != 3 && pixel == samples[0] ? 0
                                                                                  : 65535);
        const auto level = [&](size_t c) { return static_cast<uint8_t>(deep[4 * i + c] >> 8); };
        shallow.pixels[i] = {level(0), level(1), level(2), level(3)};
    }
    EXPECT_EQ(decode_png(png, "a.png"), shallow);
    if (format.depth < 16) return;
    EXPECT_TRUE(decode_numbers(png, "a.png") ==
                make_pixels(PixelFormat::rgba16, size, {reinterpret_cast<const char*>(deep.data()), 2 * deep.size()}));
}

TEST(Png, RandomPicturesSurviveARoundTrip) {
    SeededRandom random(1);
    for (int round = 0; round < 200; ++round) {
        const Image image = random_picture(random, round % 2 == 0);
        ASSERT_EQ(decode_png(encode_png(image), "a.png"), image) << "round " << round;
    }
}

TEST(Png, EveryColourTypeDepthFilterAndInterlacingDecodes) {
    SeededRandom random(2);
    for (const int color : {0, 2, 3, 4, 6})
        for (int depth = color == 0 || color == 3 ? 1 : 8; depth <= (color == 3 ? 8 : 16); depth *= 2)
            for (int round = 0; round < 40; ++round) {
                SCOPED_TRACE(testing::Message() << "colour " << color << ", depth " << depth << ", round " << round);
                expect_random_png_decodes({depth, color, round % 2}, color < 4 && round % 4 >= 2, random);
            }
}

TEST(Png, EncodesAViewWithPaddedRowsAndUnusedAlpha) {
    const Image padded({5, 2}, {10, 20, 30, 40});
    const PixelView view(padded.pixels.data(), {3, 2}, 5, PixelView::Alpha::ignored);
    EXPECT_EQ(decode_png(encode_png(view), "a.png"), Image({3, 2}, {10, 20, 30, 255}));
}

TEST(Png, DecodesPngSuite) {
    SKIP_WITHOUT_TEST_DATA();
    int files = 0;
    for (const auto& entry : std::filesystem::directory_iterator(*test_data("pngsuite"))) {
        if (entry.path().extension() != ".png") continue;
        const std::string stem = to_utf8(entry.path().stem());
        const Document expected = Document::load(*test_data("pngsuite/expected/" + stem + ".json"));
        const std::vector<Field> samples = expected.root().items();
        const Image image = read_png(entry.path());
        ASSERT_EQ(samples.size(), 4 * image.pixels.size()) << stem;
        const auto level = [&](size_t i) {
            return static_cast<uint8_t>(samples[i].integer(0, 65535) >> (stem.ends_with("16") ? 8 : 0));
        };
        for (size_t i = 0; i < image.pixels.size(); ++i)
            ASSERT_EQ(image.pixels[i], (Rgba8{level(4 * i), level(4 * i + 1), level(4 * i + 2), level(4 * i + 3)}))
                << stem << ", pixel " << i;
        const Pixels deep = read_numbers(entry.path());
        for (int i = 0; i < static_cast<int>(samples.size()); ++i)
            ASSERT_EQ(std::lround(65535 * deep.at(i / 4 % deep.size.width, i / 4 / deep.size.width, i % 4)),
                      samples[i].integer(0, 65535) * (stem.ends_with("16") ? 1 : 257))
                << stem << ", sample " << i;
        ++files;
    }
    EXPECT_GT(files, 20);
}

TEST(Png, RefusesEveryCutAndEveryFlippedByte) {
    const std::string png = encode_png(Image({9, 7}, {1, 2, 3, 4}));
    for (size_t at = 0; at < png.size(); ++at) {
        std::string damaged = png;
        damaged[at] ^= 0x10;
        EXPECT_TRUE(fails_with(ExitCode::bad_input, {"a.png"}, [&] { decode_png(damaged, "a.png"); })) << at;
        EXPECT_TRUE(fails_with(ExitCode::bad_input, {"a.png", at < 8 ? "not a PNG" : "cut short"},
                               [&] { decode_png(png.substr(0, at), "a.png"); }));
    }
}

TEST(Png, NamesWhatIsWrong) {
    const auto refuses = [](const std::string& png, std::string_view cause) {
        return fails_with(ExitCode::bad_input, {"a.png", cause}, [&] { decode_png(png, "a.png"); });
    };
    const std::string png = encode_png(Image({2, 2}));
    EXPECT_TRUE(refuses(replace_all(png, "\r\n", "\n"), ".gitattributes"));
    EXPECT_TRUE(refuses(replace_all(png, "\n", "\r\n"), ".gitattributes"));
    EXPECT_TRUE(refuses(png_of_rows(UINT32_MAX, UINT32_MAX, {}, ""), "the limit is"));
    EXPECT_TRUE(refuses(png_of_rows(0, 1, {}, ""), "no pixels"));
    EXPECT_TRUE(refuses(png_of_rows(1, 1, {8, 5}, "\1rgb"), "damaged"));
    EXPECT_TRUE(refuses(png_of_rows(1, 1, {8, 2, 2}, "\1rgb"), "interlace method"));
    for (const PngFormat format : {PngFormat{8, 2}, PngFormat{8, 0}}) {
        EXPECT_TRUE(refuses(png_of_rows(1, 1, format, "\x09rgb"), "invalid filter"));
        EXPECT_TRUE(refuses(png_of_rows(1, 3, format, "\1rgb"), "not enough pixels"));
        EXPECT_TRUE(refuses(png_of_rows(16384, 8192, format, "\1rgb"), "not enough pixels"));
        EXPECT_TRUE(refuses(png_of_rows(1, 1, format, "\1rgb", "", 1), "damaged"));
        EXPECT_TRUE(refuses(png_of_rows(1, 1, format, "\1rgb", framed_chunk("ABCD", "")), "ABCD"));
        EXPECT_TRUE(refuses(png_of_rows(1, 1, format, "\1rgb", framed_chunk("tRNS", "1")), "tRNS"));
    }
    // A megabyte of pixel data behind the header of one pixel.
    const std::string large = encode_png(Image({512, 512}));
    EXPECT_TRUE(refuses(png_of_rows(1, 1, {}, "").substr(0, 33) + large.substr(33), "more pixel data"));
    EXPECT_TRUE(refuses(png_of_rows(1, 1, {8, 3}, "\1\1"), "no palette"));
    EXPECT_TRUE(refuses(png_of_rows(1, 1, {8, 3}, "\1\1", framed_chunk("PLTE", "rgbr")), "PLTE"));
    EXPECT_TRUE(
        refuses(png_of_rows(1, 1, {8, 3}, "\1\2", framed_chunk("PLTE", "rgbrgb")), "index 2 is past its palette of 2"));
}

TEST(Png, ForgivesWhatLeavesThePictureBeyondDoubt) {
    const Image expected({1, 1}, {'r', 'g', 'b', 255});
    EXPECT_EQ(decode_png(png_of_rows(1, 1, {}, "\1rgb", framed_chunk("abCd", "unknown")), "a.png"), expected);
    EXPECT_EQ(decode_png(png_of_rows(1, 1, {}, "\1rgb", framed_chunk("PLTE", "xyz")), "a.png"), expected);
    EXPECT_EQ(decode_png(png_of_rows(1, 1, {}, "\1rgb\0\0\0\0"s) + "after the end", "a.png"), expected);
    EXPECT_EQ(decode_png(png_of_rows(1, 1, {8, 6}, "\1rgb\xFF", framed_chunk("tRNS", "beside alpha")), "a.png"),
              expected);
    EXPECT_EQ(decode_png(png_of_rows(1, 1, {8, 3}, "\1\0"s,
                                     framed_chunk("PLTE", "rgb") + framed_chunk("tRNS", "\xFF too long")),
                         "a.png"),
              expected);
    // The bits that pad a row are no index.
    EXPECT_EQ(decode_png(png_of_rows(1, 1, {1, 3}, "\1\x7F", framed_chunk("PLTE", "rgb")), "a.png"), expected);
}

TEST(Png, CarriesText) {
    const Image image({3, 3}, {5, 6, 7, 255});
    const std::string plain = encode_png(image);
    const std::string noted = with_png_text(with_png_text(plain, "a", "note", "old"), "a", "note", "größer");
    EXPECT_EQ(find_png_text(noted, "a", "note"), "größer");
    EXPECT_EQ(noted, with_png_text(plain, "a", "note", "größer"));
    EXPECT_EQ(find_png_text(noted, "a", "other"), std::nullopt);
    EXPECT_EQ(decode_png(noted, "a"), image);
}

} // namespace
} // namespace frameproof
