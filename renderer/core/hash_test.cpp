#include "renderer/core/hash.h"

#include <gtest/gtest.h>

#include <set>

namespace frameproof {
namespace {

// Stored files hold these hashes, so they may never change.
TEST(Hash, IsTheSameEverywhereAndForEver) {
    EXPECT_EQ(hash_bytes(""), 0x48218226FF3CD4BFU);
    EXPECT_EQ(hash_bytes("frameproof\xFF", 7), 0x1566B53E480D1958U);
}

TEST(Hash, EveryBitTheLengthAndTheSeedCount) {
    std::set<uint64_t> hashes;
    const std::string zeros(21, '\0');
    for (size_t bit = 0; bit < 8 * zeros.size(); ++bit) {
        std::string bytes = zeros;
        bytes[bit / 8] = static_cast<char>(1 << bit % 8);
        EXPECT_TRUE(hashes.insert(hash_bytes(bytes)).second);
    }
    for (size_t length = 0; length <= zeros.size(); ++length)
        EXPECT_TRUE(hashes.insert(hash_bytes(zeros.substr(0, length))).second);
    EXPECT_TRUE(hashes.insert(hash_bytes(zeros, 1)).second);
}

} // namespace
} // namespace frameproof
