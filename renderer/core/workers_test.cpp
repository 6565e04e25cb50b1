#include "renderer/core/workers.h"

#include "renderer/testing/testing.h"

#include <atomic>
#include <future>

namespace frameproof {
namespace {

TEST(ParallelFor, VisitsEachIndexOnce) {
    for (const size_t count : {0U, 1U, 1000U}) {
        std::vector<int> visits(count);
        parallel_for(count, [&](size_t index) { ++visits.at(index); });
        EXPECT_EQ(visits, std::vector<int>(count, 1));
    }
}

TEST(ParallelFor, ReportsTheEarliestFailureWhicheverThreadMetIt) {
    const auto fail_from_7 = [](size_t index) {
        if (index >= 7) throw InputError("item " + std::to_string(index) + '.');
    };
    for (int trial = 0; trial < 50; ++trial)
        ASSERT_TRUE(fails_with(ExitCode::bad_input, {"item 7."}, [&] { parallel_for(100, fail_from_7); }));
}

TEST(JobQueue, RunsEveryJobAndHoldsTheProducerBack) {
    constexpr int threads = 2;
    std::atomic<int> done = 0;
    JobQueue queue(threads);
    for (int pushed = 1; pushed <= 200; ++pushed) {
        queue.push([&] { ++done; });
        ASSERT_LE(pushed - done, threads + 1);
    }
    queue.finish();
    EXPECT_EQ(done, 200);
}

TEST(JobQueue, JobsOverlap) {
    std::promise<void> second_started;
    std::future_status seen{};
    JobQueue queue(2);
    queue.push([&] { seen = second_started.get_future().wait_for(std::chrono::minutes(1)); });
    queue.push([&] { second_started.set_value(); });
    queue.finish();
    EXPECT_EQ(seen, std::future_status::ready);
}

TEST(JobQueue, AFailureReachesTheProducer) {
    JobQueue queue(1);
    queue.push([] { throw OutputError("disk full"); });
    EXPECT_TRUE(fails_with(ExitCode::output_failure, {"disk full"}, [&] { queue.finish(); }));
    EXPECT_TRUE(fails_with(ExitCode::output_failure, {"disk full"}, [&] { queue.push([] {}); }));
}

} // namespace
} // namespace frameproof
