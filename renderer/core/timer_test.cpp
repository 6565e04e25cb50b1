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
    EXPECT_EQ(timer.delta(), 0);
    ticks += 2;
    EXPECT_EQ(timer.tick(), 0.25);
    EXPECT_EQ(timer.delta(), 0.25);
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

TEST_F(TimerTest, PausesAreLeftOut) {
    ticks += 8;
    timer.stop();
    ticks += 800;
    EXPECT_EQ(timer.total(), 1);
    timer.start();
    ticks += 4;
    EXPECT_EQ(timer.total(), 1.5);
    EXPECT_EQ(timer.tick(), 1.5);
}

TEST_F(TimerTest, NoTimePassesBetweenTicksWhileStopped) {
    timer.stop();
    timer.tick();
    ticks += 80;
    EXPECT_EQ(timer.tick(), 0);
}

TEST_F(TimerTest, RepeatedStopsAndStartsChangeNothing) {
    ticks += 8;
    timer.start();
    ticks += 8;
    timer.stop();
    ticks += 8;
    timer.stop();
    EXPECT_EQ(timer.total(), 2);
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

TEST_F(TimerTest, ResetStartsAgainFromZeroEvenWhenStopped) {
    ticks += 80;
    timer.tick();
    timer.stop();
    timer.reset();
    EXPECT_EQ(timer.delta(), 0);
    ticks += 4;
    EXPECT_EQ(timer.tick(), 0.5);
    EXPECT_EQ(timer.total(), 0.5);
}

} // namespace
} // namespace frameproof
