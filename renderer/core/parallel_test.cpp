#include "renderer/core/parallel.h"

#include "renderer/testing/testing.h"

#include <atomic>
#include <future>
#include <thread>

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

TEST(Task, RunsBesideItsMaker) {
    std::promise<void> started;
    Task task([&] { started.set_value(); });
    EXPECT_EQ(started.get_future().wait_for(std::chrono::minutes(1)), std::future_status::ready);
}

TEST(Task, WithThePoolBusyItsWaiterRunsItOrItIsDropped) {
    std::promise<void> gate;
    const std::shared_future<void> opened = gate.get_future();
    std::vector<Task> blockers;
    while (blockers.size() < core_count()) blockers.emplace_back([opened] { opened.wait(); });
    std::thread::id runner;
    Task([&] { runner = std::this_thread::get_id(); }).wait();
    EXPECT_EQ(runner, std::this_thread::get_id());
    bool has_run = false;
    {
        const Task dropped([&] { has_run = true; });
    }
    gate.set_value();
    blockers.clear();
    Task([] {}).wait();
    EXPECT_FALSE(has_run);
}

TEST(Task, ItsFailureAndItsWarningsReachItsMaker) {
    const DiagnosticLog log(Policy().allow(DiagnosticKind::nan), DiagnosticLog::Mode::silent);
    Task task([] {
        warn(DiagnosticKind::nan, "a.hlsl", "it has one");
        throw OutputError("disk full");
    });
    EXPECT_TRUE(fails_with(ExitCode::output_failure, {"disk full"}, [&] { task.wait(); }));
    EXPECT_EQ(log.entries(), (std::vector<Diagnostic>{{DiagnosticKind::nan, "a.hlsl", "it has one", ExitCode::ok}}));
}

} // namespace
} // namespace frameproof
