#include "renderer/image/deflate.h"

#include "renderer/core/parallel.h"
#include "renderer/image/huffman.h"
#include "renderer/testing/testing.h"

#include <algorithm>
#include <random>

namespace frameproof {
namespace {

/// The decompressor is another project's, and checks the sum.
void expect_inflates_to_itself(const std::string& bytes) {
    std::string back(bytes.size() + 1, '\0');
    ASSERT_EQ(zlib_decompress(zlib_compress(bytes), back), bytes.size());
    back.pop_back();
    EXPECT_TRUE(back == bytes) << bytes.size() << " bytes";
}

/// Noise, runs and copies, of lengths and at distances that reach past Deflate's limits.
std::string repetitive_bytes(std::mt19937& random, size_t size) {
    const auto any_scale = [&](unsigned bits) { return 1 + random() % (2U << random() % bits); };
    std::string bytes(1, '\0');
    while (bytes.size() < size) {
        const size_t distance = std::min<size_t>(any_scale(17), bytes.size());
        const bool copies = random() % 2 == 0;
        for (size_t left = any_scale(10); left > 0; --left)
            bytes += copies ? bytes[bytes.size() - distance] : static_cast<char>(any_scale(8));
    }
    bytes.resize(size);
    return bytes;
}

TEST(Deflate, EverySizeSurvivesARoundTrip) {
    std::mt19937 random(1);
    for (size_t size = 0; size < 300; ++size) {
        expect_inflates_to_itself(std::string(size, '\xFF'));
        expect_inflates_to_itself(repetitive_bytes(random, size));
    }
    for (const size_t size : {131'071, 131'072, 131'073, 600'000}) {
        expect_inflates_to_itself(std::string(size, '\xFF'));
        expect_inflates_to_itself(repetitive_bytes(random, size));
    }
}

TEST(Deflate, ReachesBackExactlyAsFarAsTheFormatAllows) {
    std::mt19937 random(2);
    for (const size_t period : {32'768, 32'769, 65'536}) {
        std::string once(period, '\0');
        std::generate_n(once.begin(), 2000, [&] { return static_cast<char>(random()); });
        expect_inflates_to_itself(once + once);
        EXPECT_EQ(zlib_compress(once + once).size() < 3000, period == 32'768) << period;
    }
}

TEST(Deflate, ComesCloseToTheEntropy) {
    std::mt19937 random(3);
    std::string bytes(300'000, '\0');
    for (const unsigned bits : {4, 8}) {
        for (char& byte : bytes) byte = static_cast<char>(random() % (1U << bits));
        EXPECT_LT(zlib_compress(bytes).size(), bytes.size() * bits / 8 * 103 / 100);
    }
    // Deflate's best is two bits for 258 bytes.
    EXPECT_LT(zlib_compress(std::string(1'032'000, '\0')).size(), 1300U);
}

TEST(Deflate, GivesTheSameBytesOnOneCoreAsOnAll) {
    std::mt19937 random(4);
    const std::string bytes = repetitive_bytes(random, 400'000);
    const std::string on_all = zlib_compress(bytes);
    parallel_for(core_count(), [&](size_t) { EXPECT_TRUE(zlib_compress(bytes) == on_all); });
}

TEST(Huffman, GivesTheCodesOfTheSpecification) {
    // RFC 1951, 3.2.2: 010 011 100 101 110 00 1110 1111, here with the first bit lowest.
    const std::vector<uint32_t> counts{2, 2, 2, 2, 2, 4, 1, 1};
    const std::vector<std::pair<int, int>> wanted{{0b010, 3}, {0b110, 3}, {0b001, 3},  {0b101, 3},
                                                  {0b011, 3}, {0b00, 2},  {0b0111, 4}, {0b1111, 4}};
    std::vector<std::pair<int, int>> codes;
    for (const HuffmanCode code : huffman_codes(counts, 15)) codes.emplace_back(code.bits, code.length);
    EXPECT_EQ(codes, wanted);
}

TEST(Huffman, StaysCompleteWithinTheLongestLength) {
    std::vector<uint32_t> fibonacci{1, 1}; // the counts with the deepest tree
    while (fibonacci.size() < 30) fibonacci.push_back(fibonacci.back() + fibonacci[fibonacci.size() - 2]);
    for (const unsigned longest : {5, 7, 15}) {
        unsigned kraft_sum = 0;
        for (const HuffmanCode code : huffman_codes(fibonacci, longest)) {
            ASSERT_LE(code.length, longest);
            kraft_sum += 1U << (longest - code.length);
        }
        EXPECT_EQ(kraft_sum, 1U << longest);
    }
}

} // namespace
} // namespace frameproof
