#include "renderer/core/parallel.h"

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

TEST(ParallelFor, ReportsTheLowestFailureEvenWhenItComesLast) {
    if (core_count() < 2) GTEST_SKIP() << "one core runs the items in order";
    std::promise<void> second_fails;
    const auto fail_in_reverse = [&](size_t index) {
        if (index == 1) second_fails.set_value();
        if (index == 0) {
            second_fails.get_future().wait();
            std::this_thread::sleep_for(std::chrono::milliseconds(20)); // for that exception to be stored
        }
        throw InputError("item " + std::to_string(index));
    };
    EXPECT_TRUE(fails_with(ExitCode::bad_input, {"item 0"}, [&] { parallel_for(2, fail_in_reverse); }));
}

TEST(JobQueue, RunsEveryJobAndHoldsTheProducerBack) {
    std::promise<void> gate;
    std::atomic<int> done = 0;
    JobQueue queue(1);
    queue.push([&] { gate.get_future().wait(); });
    queue.push([&] { ++done; }); // this one may wait for the thread, and no other
    std::future<void> producer = std::async(std::launch::async, [&] {
        for (int job = 0; job < 3; ++job) queue.push([&] { ++done; });
    });
    EXPECT_EQ(producer.wait_for(std::chrono::milliseconds(50)), std::future_status::timeout);
    gate.set_value();
    producer.get();
    queue.finish();
    EXPECT_EQ(done, 4);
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
