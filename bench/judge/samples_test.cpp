#include "bench/judge/samples.h"

#include <gtest/gtest.h>

namespace frameproof::bench {
namespace {

constexpr uint64_t late_tick = uint64_t{1} << 62;

/// A frame of one pass, with a GPU clock that ticks each microsecond.
TimedFrame frame_between(uint64_t begin, uint64_t end) {
    return {.stats = {.record_seconds = 0.002,
                      .submit_seconds = 0.001,
                      .gpu_ticks_per_second = 1'000'000,
                      .frame = {"", begin, end},
                      .passes = {{"opaque", begin + 100, end}}},
            .frame_seconds = 0.01};
}

TEST(Samples, TicksBecomeMillisecondsHoweverLateTheClock) {
    const std::vector<FrameSample> frames = to_samples(std::vector{frame_between(late_tick + 1, late_tick + 4002)});
    const Span gpu = frames[0].gpu.value_or(Span{});
    EXPECT_DOUBLE_EQ(gpu.length, 4.001);
    EXPECT_DOUBLE_EQ(gpu.start, frames[0].submit.start);
    EXPECT_DOUBLE_EQ(frames[0].passes[0].span.start, gpu.start + 0.1);
    const bench::Run run = summarise_run(frames);
    EXPECT_DOUBLE_EQ(run.measures.find("cpu_ms").value_or(0), 3);
    EXPECT_DOUBLE_EQ(run.measures.find("pass_ms/opaque").value_or(0), 3.901);
}

TEST(Samples, ZeroAndReversedTimestampsAreFlaggedAndLeftOut) {
    TimedFrame reversed_pass = frame_between(1000, 9000);
    reversed_pass.stats.passes[0].end = 1050;
    const bench::Run run = summarise_run(to_samples(
        std::vector{frame_between(0, 9000), frame_between(9000, 1000), reversed_pass, frame_between(1000, 3000)}));
    EXPECT_EQ(run.measures.find("flagged_frames"), 3);
    EXPECT_EQ(run.measures.find("gpu_ms"), 2);
    EXPECT_EQ(run.frame_count, 4U);
}

TEST(Samples, ARunWithNoSoundTimestampHasNoGpuTime) {
    const bench::Run run = summarise_run(to_samples(std::vector{frame_between(0, 0)}));
    EXPECT_FALSE(run.measures.find("gpu_ms"));
    EXPECT_EQ(run.measures.find("frame_ms"), 10);
}

TEST(Samples, TheTailComesFromAllFramesTogether) {
    std::vector<FrameSample> frames(100, {.frame_ms = 10});
    Benchmark benchmark{.runs = {summarise_run(frames)}};
    frames[0].frame_ms = 40;
    frames[1].frame_ms = 60;
    benchmark.runs.push_back(summarise_run(frames));
    summarise_benchmark(benchmark);
    EXPECT_EQ(benchmark.value("frame_ms"), 10);
    EXPECT_EQ(benchmark.value("p95_ms"), 10);
    EXPECT_EQ(benchmark.value("low_1_percent_fps"), 20);
    EXPECT_NEAR(benchmark.value("p99_ms").value_or(0), 10.3, 1e-9);
    EXPECT_NEAR(benchmark.value("fps").value_or(0), 200 / 2.08, 1e-9);
    EXPECT_EQ(benchmark.value("spread"), 0);
}

} // namespace
} // namespace frameproof::bench
