// The project's scenes, timed by the GPU's own timestamps.

#include "bench/judge/samples.h"
#include "bench/programs/harness.h"

namespace frameproof::bench {
namespace {

void time_scene(Harness& harness, const Path& scene, benchmark::State& state) {
    Shot shot = harness.renderer().prepare(harness.load(scene));
    // The first frame is also the one in which a driver finishes its pipelines.
    const Measures counters = counter_measures(shot.submit({.readback = false, .counters = true}).wait().counters);
    for (const auto& [name, value] : counters.entries()) state.counters[name] = value;
    while (state.KeepRunning())
        state.SetIterationTime(gpu_seconds(shot.submit({.readback = false, .timestamps = true}).wait()));
}

void add_scenes(Harness& harness) {
    for (const std::string name : {"land_and_waves.json", "stress/fill_rate.json", "stress/triangles.json",
                                   "stress/draw_calls.json", "stress/texture_bandwidth.json", "stress/loop.hlsl"}) {
        const auto body = [&harness, name](benchmark::State& state) { time_scene(harness, utf8_path(name), state); };
        harness.add(name.substr(0, name.rfind('.')), body)->UseManualTime();
    }
}

} // namespace
} // namespace frameproof::bench

int main(int argc, char** argv) {
    return frameproof::bench::run_benchmarks(argc, argv, frameproof::bench::add_scenes);
}
