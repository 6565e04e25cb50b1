#include "renderer/load/models/gltf/meshopt_codec.h"

#include "renderer/testing/testing.h"

#if FRAMEPROOF_HAS_MESHOPTIMIZER
#include <meshoptimizer.h>
#endif

#include <random>

namespace frameproof::gltf::meshopt {
namespace {

template <class T>
std::span<char> bytes_of(std::vector<T>& values) {
    return {reinterpret_cast<char*>(values.data()), values.size() * sizeof(T)};
}

template <class T>
std::vector<T> unfiltered(Filter filter, std::vector<T> values) {
    undo_filter(filter, bytes_of(values), 4 * sizeof(T));
    return values;
}

TEST(MeshoptCodec, ReadsEachControlAndChannelModeOfVersion1) {
    // clang-format off
    const std::vector<uint8_t> stream{
        0xA1, 0b10'11'01'00, 0b10'10'11'11, 0b10'10'10'11, // the version, and each byte's control mode
        1, 0b10, 0, 5,                                     // 1-bit deltas: 0, and a sentinel for 5, which is -3
        2, 0x21, 0, 0, 0, 0, 0, 0, 0,                      // 4-bit deltas: 2 and 1, which are 1 and -1
        4, 4,                                              // literal deltas: 2 and 2
        2, 0, 0, 2,                                        // 16-bit deltas, low bytes first: 1 and 256
        0x13, 0,                                           // an XOR that is rotated by 4
        0, 0, 0, 0, 0, 0, 0, 0, 0,                         // padding
        10, 20, 30, 40, 0xFF, 0, 7, 0, 0xFF, 0, 0, 0,      // the baseline
        0, 1, 0x42};                                       // the channel modes
    // clang-format on
    std::vector<uint8_t> out(24);
    decode_attributes(bytes_of(out), 12, {reinterpret_cast<const char*>(stream.data()), stream.size()});
    EXPECT_EQ(out, (std::vector<uint8_t>{10, 21, 32, 40, 0, 1, 7, 0, 0xFE, 0, 0, 0x30,
                                         7,  20, 34, 40, 0, 2, 7, 0, 0xFE, 0, 0, 0x30}));
}

TEST(MeshoptCodec, FiltersFollowTheSpecification) {
    EXPECT_EQ(unfiltered<int8_t>(Filter::octahedral, {127, 127, 127, 9, 3, -4, 7, 0}),
              (std::vector<int8_t>{0, 0, -127, 9, 76, -102, 0, 0}));
    EXPECT_EQ(unfiltered<int16_t>(Filter::quaternion, {2047, 0, 0, 2045}), (std::vector<int16_t>{0, 23170, 23170, 0}));
    // With 4 bits, Y = 8, Co = -2 and Cg = 3 are 3, 11 and 7 of 15, and an alpha of 5 is 11.
    EXPECT_EQ(unfiltered<uint8_t>(Filter::color, {8, 254, 3, 13}), (std::vector<uint8_t>{51, 187, 119, 187}));
}

TEST(MeshoptCodec, DecodesWhatTheReferenceEncoderWrites) {
#if FRAMEPROOF_HAS_MESHOPTIMIZER
    std::mt19937 random(1);
    std::vector<uint32_t> values(3000);
    for (size_t at = 0; at < values.size(); ++at)
        values[at] = static_cast<uint32_t>(at / 3 + random() % (at % 500 < 400 ? 4 : 900));
    std::vector<unsigned char> encoded(1 << 16);
    std::vector<uint32_t> decoded(values.size());
    const auto stream = [&](size_t size) {
        return std::string_view(reinterpret_cast<const char*>(encoded.data()), size);
    };

    for (const size_t stride : {4, 12, 120}) {
        decode_attributes(bytes_of(decoded), stride,
                          stream(meshopt_encodeVertexBuffer(encoded.data(), encoded.size(), values.data(),
                                                            4 * values.size() / stride, stride)));
        EXPECT_EQ(decoded, values);
    }
    decode_indices(bytes_of(decoded), 4,
                   stream(meshopt_encodeIndexSequence(encoded.data(), encoded.size(), values.data(), values.size())));
    EXPECT_EQ(decoded, values);
    for (const int version : {0, 1}) {
        meshopt_encodeIndexVersion(version);
        const size_t size = meshopt_encodeIndexBuffer(encoded.data(), encoded.size(), values.data(), values.size());
        std::vector<uint32_t> rotated(values.size()); // the codec may start a triangle at any corner
        ASSERT_EQ(meshopt_decodeIndexBuffer(rotated.data(), rotated.size(), 4, encoded.data(), size), 0);
        decode_triangles(bytes_of(decoded), 4, stream(size));
        EXPECT_EQ(decoded, rotated);
    }
#else
    GTEST_SKIP() << "meshoptimizer is not installed";
#endif
}

} // namespace
} // namespace frameproof::gltf::meshopt
