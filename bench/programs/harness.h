#pragma once

#include "renderer/core/files.h"
#include "renderer/renderer.h"
#include "renderer/scene/options.h"

#include <benchmark/benchmark.h>

#include <functional>

namespace frameproof::bench {

/// What the benchmarks of a Google Benchmark program share: a device, and the render options of its command line.
class Harness {
public:
    using Body = std::function<void(benchmark::State&)>;

    explicit Harness(const Options& options) : options_(options), renderer_(options.settings().device) {}

    /// Registers a benchmark. An Error that it throws becomes its result, and the program's exit code.
    benchmark::internal::Benchmark* add(const std::string& name, Body body);

    /// One of the project's scenes, with the command line's options over `own`.
    [[nodiscard]] Input load(const Path& scene, const Options& own = {}) const;
    [[nodiscard]] Renderer& renderer() { return renderer_; }
    [[nodiscard]] int exit_code() const { return exit_code_; }

private:
    Options options_;
    Renderer renderer_;
    int exit_code_ = 0;
};

/// The GPU time of a frame, or of one of its passes. Throws DeviceError when the timestamps are zero or reversed.
double gpu_seconds(const FrameStats& stats, std::string_view pass = "");

/// The whole of main(). It takes Google Benchmark's flags, and render options as --NAME=VALUE.
int run_benchmarks(int argc, char** argv, void (*add_benchmarks)(Harness&));

} // namespace frameproof::bench
