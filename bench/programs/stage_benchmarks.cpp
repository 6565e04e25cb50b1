// The stages between a loaded scene and a checked picture, one at a time.

#include "bench/programs/harness.h"
#include "golden/compare/compare.h"
#include "renderer/image/png.h"

namespace frameproof::bench {
namespace {

using benchmark::State;

constexpr const char* typical_scene = "land_and_waves.json";

Input full_hd(const Harness& harness, Options options = {}) {
    return harness.load(typical_scene, options.add("size", "1920x1080"));
}

void count_pixels(State& state, Size size) {
    state.SetBytesProcessed(state.iterations() * static_cast<int64_t>(size.area() * sizeof(Rgba8)));
}

/// The CPU's part alone, with a moving camera. The picture is small, since every iteration also waits for the GPU.
void submit_draws(Harness& harness, State& state) {
    const Options options{
        {"size", "64x64"}, {"turntable", "36"}, {"no-batching", state.range(0) != 0 ? "false" : "true"}};
    Shot shot = harness.renderer().prepare(harness.load("stress/draw_calls.json", options));
    state.counters["draws"] = static_cast<double>(shot.submit({.counters = true}).wait().counters.draws);
    for (int view = 1; state.KeepRunning(); ++view) {
        const FrameStats stats = shot.submit({.index = view, .readback = false}).wait();
        state.SetIterationTime(stats.record_seconds + stats.submit_seconds);
    }
}

/// Until a first, tiny frame is done, since only that shows that the copies have arrived.
void upload(Harness& harness, State& state, const char* scene) {
    const Input input = harness.load(scene, {{"size", "8x8"}, {"msaa", "1"}});
    harness.renderer().prepare(input).submit().wait(); // makes the pipelines, which the renderer keeps
    while (state.KeepRunning()) harness.renderer().prepare(input).submit({.readback = false}).wait();
}

void read_back(Harness& harness, State& state) {
    const Input input = harness.load("stress/loop.hlsl", {{"size", "1920x1080"}, {"define", "LOOPS=0"}});
    Shot shot = harness.renderer().prepare(input);
    shot.submit().wait();
    while (state.KeepRunning())
        state.SetIterationTime(gpu_seconds(shot.submit({.timestamps = true}).wait(), "readback"));
    count_pixels(state, input.settings.size);
}

void encode(Harness& harness, State& state) {
    const Image image = harness.renderer().render(full_hd(harness));
    while (state.KeepRunning()) state.counters["png_bytes"] = static_cast<double>(encode_png(image).size());
    count_pixels(state, image.size);
}

void compare(Harness& harness, State& state, const char* exposure, const CompareOptions& options) {
    const Image reference = harness.renderer().render(full_hd(harness));
    const Image test = harness.renderer().render(full_hd(harness, {{"exposure", exposure}}));
    while (state.KeepRunning()) benchmark::DoNotOptimize(compare_images(reference, test, options));
    count_pixels(state, reference.size);
}

void add_stages(Harness& harness) {
    const auto add = [&](const char* name, auto body, const auto&... arguments) {
        return harness.add(name, [=, &harness](State& state) { body(harness, state, arguments...); });
    };
    // Left to itself, Google Benchmark would go on until these short times added up, however long the frames took.
    add("submit_draws", submit_draws)->ArgName("batching")->Arg(0)->Arg(1)->UseManualTime()->Iterations(10);
    add("readback", read_back)->UseManualTime()->Iterations(50);
    add("upload/meshes", upload, "stress/triangles.json")->UseRealTime();
    add("upload/textures", upload, "stress/texture_bandwidth.json")->UseRealTime();
    add("encode_png", encode)->UseRealTime();
    add("compare/equal", compare, "0", CompareOptions{})->UseRealTime();
    add("compare/different", compare, "0.2", CompareOptions{})->UseRealTime();
    add("compare/flip", compare, "0.2", CompareOptions{.flip = true})->UseRealTime();
}

} // namespace
} // namespace frameproof::bench

int main(int argc, char** argv) {
    return frameproof::bench::run_benchmarks(argc, argv, frameproof::bench::add_stages);
}
