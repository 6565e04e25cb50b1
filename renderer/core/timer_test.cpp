#include "renderer/core/timer.h"

#include <gtest/gtest.h>

namespace frameproof {
namespace {

class TimerTest : public testing::Test {
protected:
    // Far from zero, as a real counter is. At 8 ticks a second, every time is exact in binary.
    int64_t ticks = int64_t{1} << 60;
    Timer timer{Counter{[this] { return ticks; }, 8}};
};

TEST_F(TimerTest, FirstDeltaCountsFromConstruction) {
    ticks += 2;
    EXPECT_EQ(timer.tick(), 0.25);
}

TEST_F(TimerTest, DeltasAddUpToTheTotal) {
    double sum = 0;
    for (const int step : {1, 0, 5, 18}) {
        ticks += step;
        sum += timer.tick();
    }
    EXPECT_EQ(sum, 3);
    EXPECT_EQ(timer.total(), 3);
}

TEST_F(TimerTest, CounterThatStepsBackGivesNoNegativeDelta) {
    ticks += 8;
    timer.tick();
    ticks -= 4;
    EXPECT_EQ(timer.tick(), 0);
    EXPECT_EQ(timer.total(), 1);
    ticks += 6;
    EXPECT_EQ(timer.tick(), 0.25);
}

} // namespace
} // namespace frameproof
