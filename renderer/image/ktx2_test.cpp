// The samples are basisu's, from a picture of 14x10 pixels in four flat colours.
#include "renderer/image/decode.h"
#include "renderer/testing/testing.h"

#include <cstring>

namespace frameproof {
namespace {

std::string ktx2_sample(const std::string& name) {
    return read_file(source_path("renderer/load/fuzz/samples/numbers/" + name + ".ktx2"));
}

uint32_t word_at(const std::string& file, size_t at) {
    uint32_t word = 0;
    std::memcpy(&word, &file.at(at), sizeof word);
    return word;
}

std::string with_word(std::string file, size_t at, uint32_t word) {
    std::memcpy(&file.at(at), &word, sizeof word);
    return file;
}

/// With that entry over the one that names the writer.
std::string with_entry(std::string file, std::string_view key, std::string_view value) {
    const std::string entry = std::string(key) + '\0' + std::string(value) + '\0';
    return file.replace(file.find("KTXwriter"), entry.size(), entry);
}

// Places in the data format descriptor.
constexpr size_t model_byte = 12;
constexpr size_t transfer_byte = 14;
constexpr size_t flags_byte = 15;
constexpr size_t channel_byte = 31;

std::string described(std::string file, size_t at, char value) {
    file.at(word_at(file, 48) + at) = value;
    return file;
}

constexpr std::array<Rgba8, 4> quadrants{
    {{200, 40, 40, 255}, {40, 200, 40, 255}, {40, 40, 200, 128}, {128, 128, 128, 255}}};

TEST(Ktx2, EachEncodingGivesThePictureThatWasEncoded) {
    for (const auto& [name, loss] : {std::pair{"uastc", 0}, {"uastc_zstd", 0}, {"etc1s", 6}}) {
        const Image image = decode_image(ktx2_sample(name), name);
        ASSERT_EQ(image.size, (Size{14, 10}));
        for (int y = 0; y < 10; ++y)
            for (int x = 0; x < 14; ++x)
                ASSERT_TRUE(is_near(image.at(x, y), quadrants.at(x / 8 + (y < 4 ? 0 : 2)), loss)) << name;
    }
}

TEST(Ktx2, FollowsItsOrientationSwizzleAndChannels) {
    const std::string file = ktx2_sample("uastc");
    const auto corner = [](const std::string& bytes) { return decode_image(bytes, "a.ktx2").at(0, 0); };
    EXPECT_EQ(corner(with_entry(file, "KTXorientation", "ru")), quadrants[2]);
    EXPECT_EQ(corner(with_entry(file, "KTXorientation", "ld")), quadrants[1]);
    EXPECT_EQ(corner(with_entry(file, "KTXswizzle", "0r1g")), (Rgba8{0, 200, 255, 40}));
    // As the two channels of a normal, 200 and 40 are 0.569 and -0.686, which leave 0.453 for Z.
    EXPECT_EQ(corner(described(file, channel_byte, 6)), (Rgba8{200, 40, 185, 255})); // KHR_DF_CHANNEL_UASTC_RG
}

TEST(Ktx2, AlphaIsAsItsDescriptorSays) {
    const auto half_clear = [](const std::string& bytes) { return decode_image(bytes, "a.ktx2").at(0, 9); };
    const std::string premultiplied = described(ktx2_sample("uastc"), flags_byte, 1);
    // 40 / (128 / 255) is 80. As sRGB, 40 is 0.0212 of the light, and 0.0423 is 58.
    EXPECT_EQ(half_clear(described(premultiplied, transfer_byte, 1)), (Rgba8{80, 80, 255, 128}));
    EXPECT_EQ(half_clear(described(premultiplied, transfer_byte, 2)), (Rgba8{58, 58, 255, 128}));
    EXPECT_EQ(half_clear(described(premultiplied, channel_byte, 0)), (Rgba8{40, 40, 200, 255})); // RGB alone
}

TEST(Ktx2, RefusesWithTheCause) {
    const auto refuses = [](const std::string& bytes, std::string_view cause) {
        return fails_with(ExitCode::bad_input, {"a.ktx2", cause}, [&] { decode_image(bytes, "a.ktx2"); });
    };
    const std::string file = ktx2_sample("uastc_zstd");
    EXPECT_TRUE(refuses(with_word(file, 12, 145), "VkFormat 145"));
    EXPECT_TRUE(refuses(with_word(file, 20, 16385), "the limit is"));
    EXPECT_TRUE(refuses(with_word(file, 20, 16000), "does not match its 16000x10 pixels"));
    EXPECT_TRUE(refuses(with_word(file, 36, 6), "a cube"));
    EXPECT_TRUE(refuses(with_word(file, 48, UINT32_MAX - 20), "cut short"));
    EXPECT_TRUE(refuses(with_word(file, word_at(file, 80), 0), "damaged"));
    EXPECT_TRUE(refuses(with_word(ktx2_sample("uastc"), 80, 190), "not aligned"));
    EXPECT_TRUE(refuses(described(file, model_byte, '\xA9'), "colour model 169")); // XUASTC
    EXPECT_TRUE(refuses(described(file, transfer_byte, 3), "transfer function"));
    EXPECT_TRUE(refuses("\xABKTX 11\xBB\r\n\x1A\n", "KTX 1"));
    for (size_t length = 8; length < file.size(); length += 5)
        EXPECT_TRUE(refuses(file.substr(0, length), "cut short"));
}

} // namespace
} // namespace frameproof
