#include "bench/programs/harness.h"

#include "bench/judge/samples.h"
#include "renderer/core/error.h"
#include "renderer/load/load.h"

#include <iostream>

namespace frameproof::bench {
namespace {

Options render_options(std::span<char*> arguments) {
    Options options;
    for (std::string_view argument : arguments) {
        if (argument.starts_with("--")) argument.remove_prefix(2);
        const size_t equals = argument.find('=');
        options.add(argument.substr(0, equals),
                    equals == std::string_view::npos ? "true" : argument.substr(equals + 1));
    }
    return options;
}

} // namespace

benchmark::internal::Benchmark* Harness::add(const std::string& name, Body body) {
    const auto guarded = [this, body = std::move(body)](benchmark::State& state) {
        try {
            body(state);
        } catch (const Error& error) {
            state.SkipWithError(error.what());
            exit_code_ = static_cast<int>(error.code());
        }
    };
    return benchmark::RegisterBenchmark(name.c_str(), guarded)->Unit(benchmark::kMillisecond);
}

Input Harness::load(const Path& scene, const Options& own) const {
    return load_input(utf8_path(FRAMEPROOF_SOURCE_DIR) / "golden" / "scenes" / scene, own.under(options_));
}

double gpu_seconds(const FrameStats& stats, std::string_view pass) {
    const FrameSample sample = to_samples(std::array{TimedFrame{stats}}).front();
    if (!sample.gpu) throw DeviceError("a timestamp is zero or reversed");
    return (pass.empty() ? sample.gpu->length : sample.time(std::string(pass_prefix).append(pass)).value_or(0)) / 1000;
}

int run_benchmarks(int argc, char** argv, void (*add_benchmarks)(Harness&)) {
    try {
        benchmark::Initialize(&argc, argv);
        const Options options = render_options(std::span(argv, argc).subspan(1));
        Harness harness(options);
        harness.renderer().prefer_frame_rate();
        benchmark::AddCustomContext("adapter", harness.renderer().adapter().name);
        benchmark::AddCustomContext("driver", harness.renderer().adapter().driver);
        benchmark::AddCustomContext("runtime", harness.renderer().adapter().runtime);
        benchmark::AddCustomContext("compiler", harness.renderer().adapter().compiler);
        add_benchmarks(harness);
        benchmark::RunSpecifiedBenchmarks();
        benchmark::Shutdown();
        return harness.exit_code();
    } catch (const Error& error) {
        std::cerr << error.what() << '\n';
        return static_cast<int>(error.code());
    }
}

} // namespace frameproof::bench
