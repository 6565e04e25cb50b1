#include "renderer/image/png.h"

#include "renderer/core/document.h"
#include "renderer/core/text.h"
#include "renderer/image/png_chunks.h"
#include "renderer/scene/random.h"
#include "renderer/testing/testing.h"

#include <cmath>

namespace frameproof {
namespace {

using namespace std::string_literals;

/// Noise with flat runs in it, which the decoder treats apart.
Image random_picture(SeededRandom& random, bool opaque) {
    Image image({1 + random.below(70), 1 + random.below(70)});
    const int spread = random.below(2) == 0 ? 256 : 3; // few levels make ties in the Paeth predictor
    const auto level = [&] { return static_cast<uint8_t>(random.below(spread)); };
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

/// A PNG of filtered rows, stored without compression in two IDAT chunks.
std::string png_of_rows(uint32_t width, uint32_t height, int channels, const std::string& rows) {
    uint32_t low = 1;
    uint32_t high = 0;
    for (const char byte : rows) {
        low = (low + static_cast<uint8_t>(byte)) % 65521;
        high = (high + low) % 65521;
    }
    const std::string length{static_cast<char>(rows.size()), static_cast<char>(rows.size() >> 8),
                             static_cast<char>(~rows.size()), static_cast<char>(~rows.size() >> 8)};
    const std::string format = channels == 3 ? "\x08\x02\0\0\0"s : "\x08\x06\0\0\0"s;
    return std::string(png_signature) + framed_chunk("IHDR", four_bytes(width) + four_bytes(height) + format) +
           framed_chunk("IDAT", "\x78\x01\x01" + length) + framed_chunk("IDAT", rows + four_bytes(high << 16 | low)) +
           framed_chunk("IEND", "");
}

/// The five filters as the PNG specification defines them, a random one for each row.
std::string filtered_rows(const Image& image, int channels, SeededRandom& random) {
    std::string rows;
    for (int y = 0; y < image.size.height; ++y) {
        const int filter = random.below(5);
        rows += static_cast<char>(filter);
        for (int i = 0; i < image.size.width * channels; ++i) {
            const auto at = [&](int back, int up) {
                if (i / channels < back || y < up) return 0;
                const Rgba8 pixel = image.at(i / channels - back, y - up);
                return std::array<int, 4>{pixel.r, pixel.g, pixel.b, pixel.a}[static_cast<size_t>(i % channels)];
            };
            const int a = at(1, 0);
            const int b = at(0, 1);
            const int c = at(1, 1);
            const auto off = [&](int value) { return std::abs(a + b - c - value); };
            const int paeth = off(a) <= off(b) && off(a) <= off(c) ? a : off(b) <= off(c) ? b : c;
            rows += static_cast<char>(at(0, 0) - std::array{0, a, b, (a + b) / 2, paeth}[static_cast<size_t>(filter)]);
        }
    }
    return rows;
}

TEST(Png, RandomPicturesSurviveARoundTrip) {
    SeededRandom random(1);
    for (int round = 0; round < 200; ++round) {
        const Image image = random_picture(random, round % 2 == 0);
        ASSERT_EQ(decode_png(encode_png(image), "a.png"), image) << "round " << round;
    }
}

TEST(Png, EveryFilterDecodesAtEverySize) {
    SeededRandom random(2);
    for (int round = 0; round < 200; ++round) {
        const int channels = 3 + round % 2;
        const Image image = random_picture(random, channels == 3);
        const std::string png =
            png_of_rows(image.size.width, image.size.height, channels, filtered_rows(image, channels, random));
        ASSERT_EQ(decode_png(png, "a.png"), image) << "round " << round;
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
    EXPECT_TRUE(refuses(png_of_rows(UINT32_MAX, UINT32_MAX, 3, ""), "the limit is"));
    EXPECT_TRUE(refuses(png_of_rows(0, 1, 3, ""), "no pixels"));
    EXPECT_TRUE(refuses(png_of_rows(1, 1, 3, "\x09rgb"), "cannot decode"));
    EXPECT_TRUE(refuses(png_of_rows(1, 2, 3, "\x01rgb"), "cannot decode"));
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
