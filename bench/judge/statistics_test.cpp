#include "bench/judge/statistics.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

namespace frameproof::bench {
namespace {

TEST(Statistics, MomentsOfASmallSample) {
    const std::vector<double> values{2, 4, 4, 4, 5, 5, 7, 9};
    EXPECT_DOUBLE_EQ(mean(values), 5);
    EXPECT_DOUBLE_EQ(variance(values), 32.0 / 7);
    EXPECT_DOUBLE_EQ(relative_deviation(values), std::sqrt(32.0 / 7) / 5);
    EXPECT_EQ(variance(std::vector{3.0}), 0);
}

TEST(Statistics, QuantilesInterpolateBetweenRanks) {
    std::vector<double> values{40, 10, 30, 20};
    EXPECT_DOUBLE_EQ(quantile(values, 0), 10);
    EXPECT_DOUBLE_EQ(median(values), 25);
    EXPECT_DOUBLE_EQ(quantile(values, 0.95), 38.5);
    EXPECT_DOUBLE_EQ(quantile(values, 1), 40);
    EXPECT_DOUBLE_EQ(mean_of_largest(values, 0.5), 35);
    EXPECT_DOUBLE_EQ(mean_of_largest(values, 0.01), 40);
}

TEST(Statistics, StudentsTMatchesItsClosedForms) {
    for (const double tail : {0.25, 0.025, 1e-3, 1e-7}) {
        const double cauchy = 1 / std::tan(std::numbers::pi * tail);
        const double two_degrees = (1 - 2 * tail) / std::sqrt(2 * tail * (1 - tail));
        EXPECT_NEAR(student_t_critical(tail, 1) / cauchy, 1, 1e-6);
        EXPECT_NEAR(student_t_critical(tail, 2) / two_degrees, 1, 1e-6);
    }
}

TEST(Statistics, StudentsTMatchesPrintedTables) {
    EXPECT_NEAR(student_t_critical(0.025, 10), 2.228, 1e-3);
    EXPECT_NEAR(student_t_critical(0.005, 5), 4.032, 1e-3);
    EXPECT_NEAR(student_t_critical(0.001, 30), 3.385, 1e-3);
    EXPECT_NEAR(student_t_critical(0.025, 20'000), 1.960, 1e-3);
}

} // namespace
} // namespace frameproof::bench
