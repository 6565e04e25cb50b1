#include "renderer/d3d/runtime.h" // first, for its Direct3D 12

#include "bench/judge/capture.h"
#include "bench/judge/samples.h"
#include "bench/probe/probe.h"
#include "renderer/core/format.h"
#include "renderer/image/png.h"
#include "renderer/os/system.h"
#include "renderer/testing/testing.h"

#include <algorithm>
#include <cmath>

namespace frameproof {
namespace {

using d3d::check;
using d3d::ComPtr;

/// A host with nothing but Direct3D 12, on the software device. It keeps every list, so that it never has to wait.
class ProbeHost : public testing::Test {
protected:
    ProbeHost() {
        const D3D12_COMMAND_QUEUE_DESC direct{};
        check(device->CreateCommandQueue(&direct, IID_PPV_ARGS(&queue)), "create a queue");
        check(device->CreateCommandAllocator(direct.Type, IID_PPV_ARGS(&allocator)), "create an allocator");
    }
    ~ProbeHost() override { drain(); }

    void frame(Probe& probe, const std::function<void(ID3D12GraphicsCommandList*)>& record) {
        ComPtr<ID3D12GraphicsCommandList>& list = lists.emplace_back();
        check(device->CreateCommandList(0, {}, allocator.Get(), nullptr, IID_PPV_ARGS(&list)), "create a list");
        probe.begin_frame(list.Get());
        record(list.Get());
        probe.end_frame(list.Get());
        check(list->Close(), "close a list");
        ID3D12CommandList* const closed = list.Get();
        queue->ExecuteCommandLists(1, &closed);
    }

    void frame_of_scopes(Probe& probe, int scopes) {
        frame(probe, [&](ID3D12GraphicsCommandList* list) {
            for (int index = 0; index < scopes; ++index) const auto scope = probe.scope(list, std::to_string(index));
        });
    }

    ComPtr<ID3D12Fence> new_fence() {
        ComPtr<ID3D12Fence> fence;
        check(device->CreateFence(0, D3D12_FENCE_FLAG_NONE, IID_PPV_ARGS(&fence)), "create a fence");
        return fence;
    }

    void drain() {
        const ComPtr<ID3D12Fence> fence = new_fence();
        EXPECT_EQ(queue->Signal(fence.Get(), 1), S_OK);
        EXPECT_EQ(fence->SetEventOnCompletion(1, nullptr), S_OK);
    }

    /// Captures a target of 200x100 whose last 3 columns are (1, 0.2, 0.4, 0), and the rest zero. Its rows are padded,
    /// and it is too large for one deflate block.
    void capture(DXGI_FORMAT format, bool keep_alpha) {
        const D3D12_HEAP_PROPERTIES heap{D3D12_HEAP_TYPE_DEFAULT};
        const D3D12_RESOURCE_DESC desc{D3D12_RESOURCE_DIMENSION_TEXTURE2D,     0, 200, 100, 1, 1, format, {1, 0}, {},
                                       D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET};
        ComPtr<ID3D12Resource> target;
        check(device->CreateCommittedResource(&heap, {}, &desc, D3D12_RESOURCE_STATE_RENDER_TARGET, nullptr,
                                              IID_PPV_ARGS(&target)),
              "create a target");
        const D3D12_DESCRIPTOR_HEAP_DESC one_view{D3D12_DESCRIPTOR_HEAP_TYPE_RTV, 1};
        ComPtr<ID3D12DescriptorHeap> views;
        check(device->CreateDescriptorHeap(&one_view, IID_PPV_ARGS(&views)), "create a heap");
        const D3D12_CPU_DESCRIPTOR_HANDLE view = d3d::cpu_start(views.Get());
        device->CreateRenderTargetView(target.Get(), nullptr, view);

        Probe probe(queue.Get(), folder / "shot.png");
        frame(probe, [&](ID3D12GraphicsCommandList* list) {
            const D3D12_RECT columns{197, 0, 200, 100};
            list->ClearRenderTargetView(view, std::array<float, 4>{}.data(), 0, nullptr);
            probe.capture(list, target.Get(), D3D12_RESOURCE_STATE_RENDER_TARGET, keep_alpha);
            list->ClearRenderTargetView(view, std::array{1.F, 0.2F, 0.4F, 0.F}.data(), 1, &columns);
            probe.capture(list, target.Get(), D3D12_RESOURCE_STATE_RENDER_TARGET, keep_alpha);
        });
    }

    bench::Run written_run() const { return bench::parse_capture(read_file(times), "times", {}).at(0).run; }

    /// Those that were timed in each frame.
    std::vector<std::vector<std::string>> written_passes(size_t first_frame) const {
        const bench::Run run = written_run();
        std::vector<std::vector<std::string>> passes(run.frame_count - first_frame);
        for (const auto& [measure, values] : run.times)
            for (size_t frame = first_frame; frame < run.frame_count; ++frame)
                if (measure.starts_with(bench::pass_prefix) && !std::isnan(values[frame]))
                    passes[frame - first_frame].push_back(measure);
        return passes;
    }

    d3d::Runtime runtime{false};
    ComPtr<ID3D12Device> device = runtime.create_device(runtime.adapters().size() - 1);
    ComPtr<ID3D12CommandQueue> queue;
    ComPtr<ID3D12CommandAllocator> allocator;
    std::vector<ComPtr<ID3D12GraphicsCommandList>> lists;
    TempFolder folder;
    Path times = folder / "时间.csv";
};

TEST_F(ProbeHost, ScopesNestAndTheirNamesStayText) {
    Probe probe(queue.Get(), times);
    for (int count = 0; count < 3; ++count)
        frame(probe, [&](ID3D12GraphicsCommandList* list) {
            const auto outer = probe.scope(list, "outer");
            const auto inner = probe.scope(list, "a, \"b\"");
        });
    probe.finish();
    const bench::Run run = written_run();
    ASSERT_EQ(run.frame_count, 3U);
    const auto is_within = [&](std::string_view part, std::string_view whole) {
        return std::ranges::equal(bench::frame_times(run, part), bench::frame_times(run, whole), std::less_equal());
    };
    EXPECT_TRUE(is_within("pass_ms/a, \"b\"", "pass_ms/outer"));
    EXPECT_TRUE(is_within("pass_ms/outer", "gpu_ms"));
    EXPECT_TRUE(is_within("cpu_ms", "frame_ms"));
    EXPECT_EQ(bench::frame_times(run, "gpu_ms").size(), 3U);
}

TEST_F(ProbeHost, ManyScopesTakeTurns) {
    Probe probe(queue.Get(), times);
    for (int count = 0; count < 40; ++count) frame_of_scopes(probe, 18);
    probe.finish();
    std::set<std::string> turns;
    for (const std::vector<std::string>& passes : written_passes(1)) {
        EXPECT_EQ(passes.size(), 6U);
        turns.insert(passes.begin(), passes.end());
    }
    EXPECT_EQ(turns.size(), 18U);
}

// If the probe waited, this would never end.
TEST_F(ProbeHost, BehindABlockedQueueFramesLoseTheirGpuTimesUntilItMovesAgain) {
    Probe probe(queue.Get(), times);
    probe.set_scopes_per_frame(SIZE_MAX);
    const ComPtr<ID3D12Fence> gate = new_fence();
    check(queue->Wait(gate.Get(), 1), "block the queue");
    for (int count = 0; count < 5; ++count) frame_of_scopes(probe, 1024); // each fills a batch of the four
    check(gate->Signal(1), "release the queue");
    drain();
    frame_of_scopes(probe, 2);
    probe.finish();
    std::vector<size_t> passes;
    for (const std::vector<std::string>& names : written_passes(0)) passes.push_back(names.size());
    EXPECT_EQ(passes, (std::vector<size_t>{1024, 1024, 1024, 1024, 0, 2}));
}

TEST_F(ProbeHost, TheLastCaptureIsThePictureInEachFormat) {
    for (const DXGI_FORMAT format :
         {DXGI_FORMAT_R8G8B8A8_UNORM, DXGI_FORMAT_B8G8R8A8_UNORM, DXGI_FORMAT_R10G10B10A2_UNORM})
        for (const uint8_t alpha : {0, 255}) {
            capture(format, alpha == 0);
            const Image picture = decode_png(read_file(folder / "shot.png"), "shot.png");
            EXPECT_EQ(picture.at(197, 99), (Rgba8{255, 51, 102, alpha})) << format;
            EXPECT_EQ(picture.at(196, 99), (Rgba8{0, 0, 0, alpha})) << format;
        }
}

TEST_F(ProbeHost, AfterAFailureOrWithNoOutputNothingIsWritten) {
    testing::internal::CaptureStderr();
    capture(DXGI_FORMAT_R32_FLOAT, false);
    for (const Path& output : {Path(), folder / "times.txt", folder / "absent/times.csv", folder / "uncaptured.png"}) {
        Probe probe(queue.Get(), output);
        frame_of_scopes(probe, 1);
    }
    Probe(queue.Get(), times).end_frame(nullptr);
    const std::string errors = testing::internal::GetCapturedStderr();
    EXPECT_EQ(std::ranges::count(errors, '\n'), 5);
    for (const char* cause : {"takes the formats", "must end in", "cannot write", "never called", "no begin_frame()"})
        EXPECT_TRUE(contains(errors, cause));
    EXPECT_TRUE(folder.files().empty());
}

/// docs/engine, which is built beside the tests, in a suite whose folder it is relative to.
class ExampleEngine : public testing::Test {
protected:
    /// Runs frameproof's `command` on a suite in which the engine has `more` arguments, and the case `keys`.
    os::ProcessResult judge(std::vector<std::string> command, std::string_view more, std::string_view keys = "") {
        const Path self = os::program_path();
        const Path engine = (self.parent_path() / "engine").replace_extension(self.extension());
        copy_file(engine, folder.path() / engine.filename(), std::filesystem::copy_options::skip_existing);
        const std::string suite = format_text(
            R"({{"version": 1, "cases": [{{"command": ["./engine", "--size", 32, "--loops", 20{}]{}}}]}})", more, keys);
        command.push_back(to_utf8(folder.write("suite.json", suite)));
        if (command.front() == "test") command.push_back("--results=" + folder.argument("results"));
        return run_frameproof(std::move(command));
    }

    TempFolder folder;
};

TEST_F(ExampleEngine, FailsItsGoldenOnlyWhenAColourChanges) {
    // The top row's centre is 1/64 of the way from (0.1, 0.3, 0.7) to (0.7, 0.8, 0.9).
    const auto first =
        judge({"test", "--update"}, "", R"(, "expect": {"at": [0, 0], "color": [28, 78, 179], "within": 1})");
    ASSERT_EQ(first.exit_code, 0) << first.output << first.errors;
    EXPECT_TRUE(exists(folder / "goldens/engine.png"));
    EXPECT_EQ(judge({"test"}, "").exit_code, 0);
    EXPECT_EQ(judge({"test"}, R"(, "--color", "E08030")").exit_code, 1);
}

TEST_F(ExampleEngine, TheSameSuiteTimesItsPasses) {
    const auto result = judge({"bench", "--runs=1", "--warm-up-frames=2", "--label=a1b2", "--json"},
                              R"(, "--frames", 5)", R"(, "budget": {"pass_ms/sphere": 0})");
    EXPECT_EQ(result.exit_code, 1) << result.errors;
    for (const char* part :
         {R"("pass_ms/sky")", R"("gpu_ms")", R"("iterations": 3)", R"("label": "a1b2")", "over its budget"})
        EXPECT_TRUE(contains(result.output, part));
}

TEST_F(ExampleEngine, ItsFailureIsTheCasesErrorAndConfineRefusesIt) {
    for (const char* command : {"test", "bench"}) {
        const auto failed = judge({command}, R"(, "--unknown")");
        EXPECT_EQ(failed.exit_code, 2);
        EXPECT_TRUE(contains(failed.output + failed.errors, "engine: bad usage"));
        const auto confined = judge({command, "--confine", to_utf8(folder.path())}, "");
        EXPECT_EQ(confined.exit_code, 2);
        EXPECT_TRUE(contains(confined.output + confined.errors, "--confine refuses commands"));
    }
}

} // namespace
} // namespace frameproof
