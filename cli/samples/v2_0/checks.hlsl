#include <frameproof/test.hlsli>
#include "gain.hlsli"

TEST_RANGE(Doubles, i, 8) { EXPECT_EQ(GAIN * i, i + i); }
TEST(Odd) { EXPECT(GAIN % 4 == 1); }
