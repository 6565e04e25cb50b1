#include "bench/judge/statistics.h"

#include <cmath>
#include <gtest/gtest.h>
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

std::vector<double> exponentials(std::vector<double> logs) {
    for (double& value : logs) value = std::exp(value);
    return logs;
}

// Student's own example (Biometrika, 1908): the hours of sleep that two drugs added for ten patients.
const std::vector<double> first_drug{0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0};
const std::vector<double> second_drug{1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4};

TEST(Ratio, FewPairsGiveTheTextbookInterval) {
    // Logarithms 0.1, 0.2 and 0.3 have a mean of 0.2 and a standard error of 0.1 / sqrt(3); t is 4.3027.
    const std::vector<double> baseline{1, 10, 100};
    const std::vector<double> candidate{std::exp(0.1), 10 * std::exp(0.2), 100 * std::exp(0.3)};
    const Interval interval = confidence_interval(paired_ratio(baseline, candidate), 0.025);
    EXPECT_NEAR(std::log(interval.ratio), 0.2, 1e-12);
    EXPECT_NEAR(std::log(interval.low), 0.2 - 0.24841, 1e-4);
    EXPECT_NEAR(std::log(interval.high), 0.2 + 0.24841, 1e-4);
}

TEST(Ratio, TenPairsAreTrimmedByAFifth) {
    // The sorted differences are 0, 0.8, 1, 1.2, 1.3, 1.3, 1.4, 1.8, 2.4 and 4.6. Winsorised, their squared
    // deviations add up to 1.004.
    const LogEstimate ratio = paired_ratio(exponentials(first_drug), exponentials(second_drug));
    EXPECT_NEAR(ratio.centre, 8.0 / 6, 1e-12);
    EXPECT_NEAR(ratio.variance, 1.004 / (6 * 5), 1e-12);
    EXPECT_EQ(ratio.degrees, 5);
}

TEST(Ratio, IndependentSidesGetWelchsInterval) {
    // The untrimmed means and variances of the same data, whose Welch interval is well known.
    const LogEstimate ratio = independent_ratio({0.75, 3.200556 / 10, 9, 10}, {2.33, 4.009 / 10, 9, 10});
    const Interval interval = confidence_interval(ratio, 0.025);
    EXPECT_NEAR(ratio.degrees, 17.776, 1e-3);
    EXPECT_NEAR(std::log(interval.low), -0.2055, 1e-4);
    EXPECT_NEAR(std::log(interval.high), 3.3655, 1e-4);
}

TEST(Ratio, AVerdictNeedsTheWholeInterval) {
    // With so many runs, the intervals reach 3.09 and 1.96 standard errors to each side.
    const auto verdict = [](double ratio, double error) {
        return test_ratio({std::log(ratio), error * error, 1000, 1001}, {0.05, 0.001, 0.025}).verdict;
    };
    EXPECT_EQ(verdict(1.09, 0.01), Verdict::regression);
    EXPECT_EQ(verdict(1.08, 0.01), Verdict::inconclusive);
    EXPECT_EQ(verdict(1.035, 0.01), Verdict::inconclusive);
    EXPECT_EQ(verdict(1.025, 0.01), Verdict::unchanged);
    EXPECT_EQ(verdict(0.96, 0.01), Verdict::not_slower);
    EXPECT_EQ(verdict(1.2, 0.1), Verdict::inconclusive);
    EXPECT_EQ(verdict(1 / 1.09, 0.01), Verdict::improvement);
}

TEST(Ratio, EstimatesTheRunsThatAVerdictNeeds) {
    // With a deviation of 10%, t * 0.1 / sqrt(n) falls below log(1.05) at n = 19.
    const auto runs = runs_needed({0, 0.01 / 5, 4, 5}, {0.05, 0.001, 0.025});
    EXPECT_GE(runs, 19U);
    EXPECT_LE(runs, 23U);
    EXPECT_FALSE(runs_needed({std::log(1.05), 0.01 / 5, 4, 5}, {0.05, 0.001, 0.025}));
}

TEST(Ratio, TheTimesOfPairsHaveThePairsRatio) {
    // Trimming each side by itself would leave out other runs.
    const std::vector<double> before = exponentials(first_drug), after = exponentials(second_drug);
    const std::vector<size_t> kept = kept_pairs(before, after);
    EXPECT_NEAR(std::log(geometric_mean(after, kept) / geometric_mean(before, kept)), 8.0 / 6, 1e-12);
}

} // namespace
} // namespace frameproof::bench
