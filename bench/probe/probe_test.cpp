#include "renderer/d3d/runtime.h" // first, for its Direct3D 12

#include "bench/judge/capture.h"
#include "bench/judge/samples.h"
#include "bench/probe/probe.h"
#include "renderer/core/document.h"
#include "renderer/core/format.h"
#include "renderer/core/text.h"
#include "renderer/d3d/hlsl_compiler.h"
#include "renderer/image/number_array.h"
#include "renderer/image/png.h"
#include "renderer/os/system.h"
#include "renderer/testing/testing.h"

#include <algorithm>
#include <cmath>

namespace frameproof {
namespace {

using d3d::check;
using d3d::ComPtr;
using List = ID3D12GraphicsCommandList;
using Values = std::vector<double>;

/// A host with nothing but Direct3D 12, on the device of the tests. It keeps every list, so that it never has to wait.
class ProbeHost : public testing::Test {
protected:
    ~ProbeHost() override {
        drain();
        EXPECT_EQ(runtime.report_debug_messages(), 0U);
    }

    ComPtr<ID3D12CommandQueue> new_queue(D3D12_COMMAND_LIST_TYPE type) {
        const D3D12_COMMAND_QUEUE_DESC desc{type};
        ComPtr<ID3D12CommandQueue> made;
        check(device->CreateCommandQueue(&desc, IID_PPV_ARGS(&made)), "create a queue");
        return made;
    }

    List* new_list(D3D12_COMMAND_LIST_TYPE type = D3D12_COMMAND_LIST_TYPE_DIRECT) {
        ComPtr<ID3D12CommandAllocator> allocator;
        ComPtr<List> list;
        check(device->CreateCommandAllocator(type, IID_PPV_ARGS(&allocator)), "create an allocator");
        check(device->CreateCommandList(0, type, allocator.Get(), nullptr, IID_PPV_ARGS(&list)), "create a list");
        kept.insert(kept.end(), {allocator, list});
        return list.Get();
    }

    void submit(List* list) {
        check(list->Close(), "close a list");
        ID3D12CommandList* const closed = list;
        (list->GetType() == D3D12_COMMAND_LIST_TYPE_DIRECT ? queue : compute)->ExecuteCommandLists(1, &closed);
    }

    void frame(Probe& probe, const std::function<void(List*)>& record) {
        List* const list = new_list();
        probe.begin_frame(list);
        record(list);
        probe.end_frame(list);
        submit(list);
    }

    void frame_of_scopes(Probe& probe, int scopes) {
        frame(probe, [&](List* list) {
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

    ID3D12Resource* new_resource(const D3D12_RESOURCE_DESC& desc, D3D12_RESOURCE_STATES state,
                                 D3D12_HEAP_TYPE type = D3D12_HEAP_TYPE_DEFAULT) {
        const D3D12_HEAP_PROPERTIES heap{type};
        ComPtr<ID3D12Resource> resource;
        check(device->CreateCommittedResource(&heap, {}, &desc, state, nullptr, IID_PPV_ARGS(&resource)),
              "create a resource");
        kept.emplace_back(resource);
        return resource.Get();
    }

    D3D12_CPU_DESCRIPTOR_HANDLE new_view(D3D12_DESCRIPTOR_HEAP_TYPE type) {
        const D3D12_DESCRIPTOR_HEAP_DESC one_view{type, 1};
        ComPtr<ID3D12DescriptorHeap> views;
        check(device->CreateDescriptorHeap(&one_view, IID_PPV_ARGS(&views)), "create a heap");
        kept.emplace_back(views);
        return d3d::cpu_start(views.Get());
    }

    /// Of 200x100, so that its rows are padded, and it is too large for one deflate block.
    static D3D12_RESOURCE_DESC texture_desc(DXGI_FORMAT format, UINT samples = 1, bool is_depth = false) {
        return {D3D12_RESOURCE_DIMENSION_TEXTURE2D,
                0,
                200,
                100,
                1,
                1,
                format,
                {samples, 0},
                {},
                is_depth ? D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL : D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET};
    }

    /// A target whose last 3 columns have that colour, and the rest zero.
    ID3D12Resource* striped(List* list, DXGI_FORMAT format, std::array<float, 4> colour = {1, 0.2F, 0.4F, 0}) {
        ID3D12Resource* const target = new_resource(texture_desc(format), drawn);
        const D3D12_CPU_DESCRIPTOR_HANDLE view = new_view(D3D12_DESCRIPTOR_HEAP_TYPE_RTV);
        device->CreateRenderTargetView(target, nullptr, view);
        list->ClearRenderTargetView(view, std::array<float, 4>{}.data(), 0, nullptr);
        list->ClearRenderTargetView(view, colour.data(), 1, &last_columns);
        return target;
    }

    /// Draws (8, 4, 2, 1) at a depth of 0.25 into the last 3 columns of the bound targets, but only their first sample.
    void draw_first_sample(List* list, DXGI_FORMAT colour, DXGI_FORMAT depth, UINT samples) {
        constexpr std::string_view source = R"(
            float4 vs(uint id : SV_VertexID) : SV_Position { return float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0.25, 1); }
            float4 ps() : SV_Target { return float4(8, 4, 2, 1); })";
        const std::string vertex = d3d::compile_hlsl({source, "test", "vs", "vs_5_0"}).bytecode;
        const std::string pixel = d3d::compile_hlsl({source, "test", "ps", "ps_5_0"}).bytecode;
        const ComPtr<ID3DBlob> blob = d3d::serialize_root_signature({});
        ComPtr<ID3D12RootSignature> root;
        check(device->CreateRootSignature(0, blob->GetBufferPointer(), blob->GetBufferSize(), IID_PPV_ARGS(&root)),
              "create a root signature");
        D3D12_GRAPHICS_PIPELINE_STATE_DESC desc{
            .pRootSignature = root.Get(),
            .VS = {vertex.data(), vertex.size()},
            .PS = {pixel.data(), pixel.size()},
            .SampleMask = 1,
            .RasterizerState = {D3D12_FILL_MODE_SOLID, D3D12_CULL_MODE_NONE},
            .DepthStencilState = {TRUE, D3D12_DEPTH_WRITE_MASK_ALL, D3D12_COMPARISON_FUNC_ALWAYS},
            .PrimitiveTopologyType = D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE,
            .NumRenderTargets = 1,
            .RTVFormats = {colour},
            .DSVFormat = depth,
            .SampleDesc = {samples, 0}};
        desc.BlendState.RenderTarget[0].RenderTargetWriteMask = D3D12_COLOR_WRITE_ENABLE_ALL;
        ComPtr<ID3D12PipelineState> pipeline;
        check(device->CreateGraphicsPipelineState(&desc, IID_PPV_ARGS(&pipeline)), "create a pipeline");
        kept.insert(kept.end(), {root, pipeline});
        const D3D12_VIEWPORT viewport{0, 0, 200, 100, 0, 1};
        list->RSSetViewports(1, &viewport);
        list->RSSetScissorRects(1, &last_columns);
        list->SetGraphicsRootSignature(root.Get());
        list->SetPipelineState(pipeline.Get());
        list->IASetPrimitiveTopology(D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
        list->DrawInstanced(3, 1, 0, 0);
    }

    /// A run of one frame that is asked for named pictures.
    void capture(const std::function<void(Probe&, List*)>& record) {
        for (const std::string& file : folder.files()) remove(folder / file);
        Probe probe(queue.Get(), {}, folder.path());
        frame(probe, [&](List* list) { record(probe, list); });
    }

    /// Every channel of a pixel of what was captured.
    std::vector<double> pixel_of(std::string_view file, int x = 197, int y = 99) const {
        const Pixels pixels = read_numbers(folder / file);
        std::vector<double> values(pixels.channels.size());
        for (size_t channel = 0; channel < values.size(); ++channel) values[channel] = pixels.at(x, y, channel);
        return values;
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

    static constexpr D3D12_RESOURCE_STATES drawn = D3D12_RESOURCE_STATE_RENDER_TARGET;
    static constexpr D3D12_RECT last_columns{197, 0, 200, 100};
    d3d::Runtime runtime{os::environment_variable("FRAMEPROOF_TEST_DEBUG") != "0"};
    ComPtr<ID3D12Device> device = runtime.create_device(
        os::environment_variable("FRAMEPROOF_TEST_ADAPTER").value_or("warp") == "warp" ? runtime.adapters().size() - 1
                                                                                       : 0);
    ComPtr<ID3D12CommandQueue> queue = new_queue(D3D12_COMMAND_LIST_TYPE_DIRECT);
    ComPtr<ID3D12CommandQueue> compute = new_queue(D3D12_COMMAND_LIST_TYPE_COMPUTE);
    std::vector<ComPtr<IUnknown>> kept;
    TempFolder folder;
    Path times = folder / "时间.csv";
};

TEST_F(ProbeHost, ScopesNestAndTheirNamesStayText) {
    Probe probe(queue.Get(), times);
    for (int count = 0; count < 3; ++count)
        frame(probe, [&](List* list) {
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

TEST_F(ProbeHost, ManyScopesTakeTurnsWithTheirNeighbours) {
    Probe probe(queue.Get(), times);
    for (int count = 0; count < 40; ++count) frame_of_scopes(probe, 18);
    probe.finish();
    std::set<std::string> turns;
    for (const std::vector<std::string>& passes : written_passes(1)) {
        ASSERT_EQ(passes.size(), 6U);
        turns.insert(passes.begin(), passes.end());
        std::set<double> numbers;
        for (const std::string& pass : passes) numbers.insert(*parse_number(pass.substr(bench::pass_prefix.size())));
        EXPECT_EQ(*numbers.rbegin() - *numbers.begin(), 5);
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

TEST_F(ProbeHost, CountersAddUpWithinAFrame) {
    Probe probe(queue.Get(), times);
    frame(probe, [&](List*) { probe.count("draws"); });
    frame(probe, [&](List*) {
        for (const int amount : {2, 3}) probe.count("draws", amount);
        probe.count("a,\"b\"", 5'000'000'000);
    });
    frame(probe, [](List*) {});
    probe.finish();
    EXPECT_EQ(bench::frame_times(written_run(), "counter/draws"), (Values{1, 5, 0}));
    EXPECT_EQ(bench::frame_times(written_run(), "counter/a,\"b\""), (Values{0, 5e9, 0}));
}

HRESULT STDMETHODCALLTYPE one_tick_a_second(ID3D12CommandQueue* /*queue*/, UINT64* frequency) {
    *frequency = 1;
    return S_OK;
}

TEST_F(ProbeHost, AComputeQueueIsTimedByItsOwnFrequency) {
    // The compute queue alone gets another GetTimestampFrequency, which is the 17th of its 19 methods.
    void**& table = *reinterpret_cast<void***>(compute.Get());
    std::vector<void*> methods(table, table + 19);
    methods[16] = reinterpret_cast<void*>(one_tick_a_second);
    void** const original = std::exchange(table, methods.data());
    Probe probe(queue.Get(), times);
    probe.add_queue(compute.Get());
    table = original;

    const D3D12_RESOURCE_DESC desc = probe_detail::buffer_desc(1 << 22);
    ID3D12Resource* const from = new_resource(desc, D3D12_RESOURCE_STATE_GENERIC_READ, D3D12_HEAP_TYPE_UPLOAD);
    List* const list = new_list(D3D12_COMMAND_LIST_TYPE_COMPUTE);
    {
        const auto scope = probe.scope(list, "async"); // before its frame
        list->CopyResource(new_resource(desc, D3D12_RESOURCE_STATE_COMMON), from);
    }
    submit(list);
    frame_of_scopes(probe, 1);
    probe.finish();
    const std::string csv = read_file(times); // too long a time for parse_capture
    const auto cells = split(split(csv, '\n').at(1), ',');
    EXPECT_TRUE(contains(csv, R"(gpu_ms,"pass_ms/async","pass_ms/0")"));
    EXPECT_TRUE(cells.at(3).ends_with("000.000000")) << csv;
    EXPECT_GE(parse_number(cells.at(2)), parse_number(cells.at(3))) << csv;
    EXPECT_LT(parse_number(cells.at(4)), 1000.0) << csv;
}

TEST(Probe, TimeInWhichTwoQueuesAreBusyCountsOnce) {
    // The direct queue draws from 0 to 10 and from 11 to 20. Compute work runs within the first frame, across the gap
    // between the two, and after the second.
    const Values busy =
        probe_detail::busy_times({{1, 0, 11, 9}, {0, 0, 0, 10}, {0, 0, 2, 3}, {0, 0, 8, 4}, {1, 0, 25, 2}}, 2);
    EXPECT_EQ(busy, (Values{12, 10}));
}

TEST_F(ProbeHost, TheLastCaptureWithNoNameIsThePictureInEachFormat) {
    for (const DXGI_FORMAT format :
         {DXGI_FORMAT_R8G8B8A8_UNORM, DXGI_FORMAT_B8G8R8A8_UNORM, DXGI_FORMAT_R10G10B10A2_UNORM})
        for (const uint8_t alpha : {0, 255}) {
            Probe probe(queue.Get(), folder / "shot.png");
            frame(probe, [&](List* list) {
                probe.capture(list, striped(list, format, {}), drawn, alpha == 0);
                probe.capture(list, striped(list, format), drawn, alpha == 0);
                probe.capture(list, "unwanted", striped(list, format, {}), drawn);
            });
            probe.finish();
            EXPECT_EQ(folder.files(), std::vector<std::string>{"shot.png"});
            const Image picture = decode_png(read_file(folder / "shot.png"), "shot.png");
            EXPECT_EQ(picture.at(197, 99), (Rgba8{255, 51, 102, alpha})) << format;
            EXPECT_EQ(picture.at(196, 99), (Rgba8{0, 0, 0, alpha})) << format;
        }
}

TEST_F(ProbeHost, NamedCapturesKeepTheLastBitOfEachFormat) {
    const float step = 1 + 0x1p-23F;
    capture([&](Probe& probe, List* list) {
        const auto add = [&](const char* name, DXGI_FORMAT format, std::array<float, 4> colour) {
            probe.capture(list, name, striped(list, format, colour), drawn);
        };
        add("bytes", DXGI_FORMAT_B8G8R8A8_UNORM, {1, 0.2F, 0.4F, 0});
        add("floats", DXGI_FORMAT_R32G32B32A32_FLOAT, {step, -1e30F, 0x1p-100F, 0.5F});
        add("halves", DXGI_FORMAT_R16G16B16A16_FLOAT, {1 + 0x1p-10F, -65504, 0x1p-14F, 0.5F});
        add("packed", DXGI_FORMAT_R11G11B10_FLOAT, {1 + 0x1p-6F, 65024, 1 + 0x1p-5F, 0});
        add("ten bits", DXGI_FORMAT_R10G10B10A2_UNORM, {1 / 1023.F, 513 / 1023.F, 1022 / 1023.F, 0});
        add("ids", DXGI_FORMAT_R16G16_UINT, {65535, 7, 0, 0});
    });
    EXPECT_EQ(pixel_of("bytes.png"), (Values{1, 0.2, 0.4, 1}));
    EXPECT_EQ(pixel_of("floats.dds"), (Values{step, -1e30F, 0x1p-100, 0.5}));
    EXPECT_EQ(pixel_of("floats.dds", 196), Values(4));
    EXPECT_EQ(pixel_of("halves.dds"), (Values{1 + 0x1p-10, -65504, 0x1p-14, 0.5}));
    EXPECT_EQ(pixel_of("packed.dds"), (Values{1 + 0x1p-6, 65024, 1 + 0x1p-5}));
    EXPECT_EQ(pixel_of("ids.dds"), (Values{65535, 7}));
    Values levels = pixel_of("ten bits.dds");
    for (double& level : levels) level = std::round(1023 * level);
    EXPECT_EQ(levels, (Values{1, 513, 1022, 1023}));
}

TEST_F(ProbeHost, SamplesAreAveragedAndDepthIsTheFirstSamples) {
    struct Depth {
        DXGI_FORMAT resource, view;
        double step;
    };
    for (const UINT samples : {1, 4})
        for (const Depth& depth : {Depth{DXGI_FORMAT_D16_UNORM, DXGI_FORMAT_D16_UNORM, 0x1p-16},
                                   {DXGI_FORMAT_R24G8_TYPELESS, DXGI_FORMAT_D24_UNORM_S8_UINT, 0x1p-23},
                                   {DXGI_FORMAT_R32_TYPELESS, DXGI_FORMAT_D32_FLOAT, 0},
                                   {DXGI_FORMAT_D32_FLOAT_S8X24_UINT, DXGI_FORMAT_D32_FLOAT_S8X24_UINT, 0}}) {
            SCOPED_TRACE(format_text("{} samples of format {}", samples, static_cast<int>(depth.view)));
            constexpr DXGI_FORMAT halves = DXGI_FORMAT_R16G16B16A16_FLOAT;
            constexpr D3D12_RESOURCE_STATES written = D3D12_RESOURCE_STATE_DEPTH_WRITE;
            ID3D12Resource* const colour =
                new_resource(texture_desc(DXGI_FORMAT_R16G16B16A16_TYPELESS, samples), drawn);
            ID3D12Resource* const depths = new_resource(texture_desc(depth.resource, samples, true), written);
            const auto target = new_view(D3D12_DESCRIPTOR_HEAP_TYPE_RTV);
            const auto depth_target = new_view(D3D12_DESCRIPTOR_HEAP_TYPE_DSV);
            const D3D12_RENDER_TARGET_VIEW_DESC view{halves, samples > 1 ? D3D12_RTV_DIMENSION_TEXTURE2DMS
                                                                         : D3D12_RTV_DIMENSION_TEXTURE2D};
            const D3D12_DEPTH_STENCIL_VIEW_DESC depth_view{depth.view, samples > 1 ? D3D12_DSV_DIMENSION_TEXTURE2DMS
                                                                                   : D3D12_DSV_DIMENSION_TEXTURE2D};
            device->CreateRenderTargetView(colour, &view, target);
            device->CreateDepthStencilView(depths, &depth_view, depth_target);
            capture([&](Probe& probe, List* list) {
                list->ClearRenderTargetView(target, std::array{0.F, 0.F, 2.F, 1.F}.data(), 0, nullptr);
                list->ClearDepthStencilView(depth_target, D3D12_CLEAR_FLAG_DEPTH | D3D12_CLEAR_FLAG_STENCIL, 0.7F, 0xAB,
                                            0, nullptr);
                list->OMSetRenderTargets(1, &target, FALSE, &depth_target);
                draw_first_sample(list, halves, depth.view, samples);
                probe.capture(list, "colour", colour, drawn, {halves});
                probe.capture(list, "depth", depths, written);
                list->ClearDepthStencilView(depth_target, D3D12_CLEAR_FLAG_DEPTH, 0, 0, 0, nullptr); // too late to show
            });
            EXPECT_EQ(pixel_of("colour.dds"), (Values{8. / samples, 4. / samples, 2, 1}));
            EXPECT_EQ(pixel_of("colour.dds", 196), (Values{0, 0, 2, 1}));
            EXPECT_NEAR(pixel_of("depth.dds").at(0), 0.25, depth.step);
            EXPECT_NEAR(pixel_of("depth.dds", 196).at(0), 0.7F, depth.step);
        }
}

TEST_F(ProbeHost, TheLayersOfAMipAreStacked) {
    D3D12_RESOURCE_DESC desc = texture_desc(DXGI_FORMAT_R16_FLOAT);
    desc.Height = 50; // 25 rows of 256 bytes would misalign the second layer
    desc.DepthOrArraySize = 3;
    desc.MipLevels = 2;
    ID3D12Resource* const array = new_resource(desc, drawn);
    capture([&](Probe& probe, List* list) {
        for (UINT layer = 0; layer < 3; ++layer) {
            D3D12_RENDER_TARGET_VIEW_DESC view{desc.Format, D3D12_RTV_DIMENSION_TEXTURE2DARRAY};
            view.Texture2DArray = {1, layer, 1};
            const auto target = new_view(D3D12_DESCRIPTOR_HEAP_TYPE_RTV);
            device->CreateRenderTargetView(array, &view, target);
            list->ClearRenderTargetView(target, std::array<float, 4>{1.F + layer}.data(), 0, nullptr);
        }
        probe.capture(list, "cascades", array, drawn, {.mip = 1});
    });
    const Pixels pixels = read_numbers(folder / "cascades.dds");
    ASSERT_EQ(pixels.size, (Size{100, 75}));
    for (int y = 0; y < 75; ++y) EXPECT_EQ(static_cast<int>(pixels.at(99, y, 0)), 1 + y / 25) << y;
}

TEST_F(ProbeHost, ABufferIsItsNumbersOnEitherQueue) {
    constexpr D3D12_RESOURCE_STATES state = D3D12_RESOURCE_STATE_GENERIC_READ;
    const std::array<float, 4> numbers{1, -2, 0.1F, 0};
    ID3D12Resource* const buffer = new_resource(probe_detail::buffer_desc(16), state, D3D12_HEAP_TYPE_UPLOAD);
    ASSERT_TRUE(probe_detail::write_buffer(buffer, numbers.data(), 16));
    capture([&](Probe& probe, List* list) {
        probe.add_queue(compute.Get());
        probe.capture_buffer<float>(list, "all", buffer, state);
        List* const async = new_list(D3D12_COMMAND_LIST_TYPE_COMPUTE);
        probe.capture_buffer<int16_t>(async, "part", buffer, state, 1, 3);
        submit(async);
    });
    EXPECT_TRUE(std::ranges::equal(read_numbers(folder / "all.npy").floats(), numbers));
    EXPECT_EQ(to_floats(read_numbers(folder / "part.npy")), (std::vector<float>{0x3F80, 0, -0x4000}));
}

TEST_F(ProbeHost, CapturesLeaveMemoryAsTheRunGoesOn) {
    Probe probe(queue.Get(), {}, folder.path());
    for (int count = 0; count < 20; ++count) {
        frame(probe, [&](List* list) {
            probe.capture(list, std::to_string(count), striped(list, DXGI_FORMAT_R32_FLOAT, {1.F * count}), drawn);
        });
        drain();
    }
    EXPECT_GE(folder.files().size(), 16U);
    probe.finish();
    for (int count = 0; count < 20; ++count) EXPECT_EQ(pixel_of(format_text("{}.dds", count)), Values{1. * count});
}

TEST_F(ProbeHost, ACaptureThatWouldBeLostFailsTheRun) {
    testing::internal::CaptureStderr();
    const auto fails = [&](std::string_view cause, const std::function<void(Probe&, List*, ID3D12Resource*)>& record) {
        capture([&](Probe& probe, List* list) {
            ID3D12Resource* const target = striped(list, DXGI_FORMAT_R8G8B8A8_UNORM);
            probe.capture(list, "first", target, drawn);
            record(probe, list, target);
        });
        ASSERT_EQ(folder.files(), std::vector<std::string>{"error.txt"}) << cause;
        EXPECT_TRUE(contains(read_file(folder / "error.txt"), cause));
    };
    const auto name_fails = [&](std::string_view cause, std::string_view name) {
        fails(cause, [&](Probe& probe, List* list, auto* target) { probe.capture(list, name, target, drawn); });
    };
    name_fails("'First': an earlier capture has that name", "First");
    for (const char* name : {"", "../up", "a/b", "a\\b", "c:", ".hidden", "end.", "é"}) name_fails("a name has", name);
    name_fails("a name has", std::string(101, 'a'));
    for (const char* name : {"aux", "NUL.old", "com1"}) name_fails("for a device", name);
    fails("is null", [&](Probe& probe, List* list, auto*) { probe.capture(list, "a", nullptr, drawn); });
    fails("no such mip",
          [&](Probe& probe, List* list, auto* one) { probe.capture(list, "a", one, drawn, {.mip = 1}); });
    fails("family",
          [&](Probe& probe, List* list, auto* one) { probe.capture(list, "a", one, drawn, {DXGI_FORMAT_R8_UNORM}); });
    fails("is a texture",
          [&](Probe& probe, List* list, auto* one) { probe.capture_buffer<int>(list, "a", one, drawn); });
    fails("past the end", [&](Probe& probe, List* list, auto*) {
        probe.capture_buffer<int>(list, "a", new_resource(probe_detail::buffer_desc(16), {}), {}, 1, 4);
    });
    fails("is typeless", [&](Probe& probe, List* list, auto*) {
        probe.capture(list, "a", new_resource(texture_desc(DXGI_FORMAT_R32_TYPELESS), drawn), drawn);
    });
    fails("cannot be resolved", [&](Probe& probe, List* list, auto*) {
        probe.capture(list, "a", new_resource(texture_desc(DXGI_FORMAT_R32_UINT, 4), drawn), drawn);
    });
    fails("add_queue()", [&](Probe& probe, List*, auto* one) {
        probe.capture(new_list(D3D12_COMMAND_LIST_TYPE_COMPUTE), "a", one, {});
    });
    fails("needs a direct list", [&](Probe& probe, List*, auto* one) {
        probe.add_queue(compute.Get());
        probe.capture(new_list(D3D12_COMMAND_LIST_TYPE_COMPUTE), "a", one, drawn);
    });
    fails("readback heap", [&](Probe& probe, List* list, auto*) {
        constexpr auto state = D3D12_RESOURCE_STATE_COPY_DEST;
        probe.capture_buffer<int>(list, "a",
                                  new_resource(probe_detail::buffer_desc(16), state, D3D12_HEAP_TYPE_READBACK), state);
    });
    fails("never submitted", [&](Probe& probe, List*, auto* one) { probe.capture(new_list(), "a", one, drawn); });
    testing::internal::GetCapturedStderr();
}

TEST_F(ProbeHost, AfterAFailureOrWithNoOutputNothingIsWritten) {
    testing::internal::CaptureStderr();
    for (const Path& output : {Path(), folder / "times.txt", folder / "absent/times.csv", folder / "uncaptured.png"}) {
        Probe probe(queue.Get(), output);
        frame_of_scopes(probe, 1);
    }
    Probe(queue.Get(), folder / "shot.png")
        .capture(new_list(), new_resource(texture_desc(DXGI_FORMAT_R32_FLOAT), drawn), drawn);
    Probe(queue.Get(), times).end_frame(nullptr);
    (void)Probe(queue.Get(), times).scope(new_list(D3D12_COMMAND_LIST_TYPE_COMPUTE), "async");
    Probe(queue.Get(), times).add_queue(queue.Get());
    const std::string errors = testing::internal::GetCapturedStderr();
    EXPECT_EQ(std::ranges::count(errors, '\n'), 7);
    for (const char* cause : {"takes the formats", "must end in", "cannot write", "never called", "no begin_frame()",
                              "call add_queue() first", "takes a compute queue"})
        EXPECT_TRUE(contains(errors, cause));
    EXPECT_TRUE(folder.files().empty());
}

/// docs/engine, which is built beside the tests, in a suite whose folder it is relative to.
class ExampleEngine : public testing::Test {
protected:
    ExampleEngine() {
        const Path self = os::program_path();
        const Path engine = (self.parent_path() / "engine").replace_extension(self.extension());
        copy_file(engine, folder.path() / engine.filename());
    }

    /// The engine has `more` arguments, and its case has `keys`.
    static std::string suite(std::string_view more, std::string_view keys = "") {
        return format_text(
            R"({{"version": 1, "cases": [{{"command": ["./engine", "--size", 32, "--loops", 20{}]{}}}]}})", more, keys);
    }

    /// Runs frameproof's `command` on such a suite.
    os::ProcessResult judge(std::vector<std::string> command, std::string_view more, std::string_view keys = "") {
        command.push_back(to_utf8(folder.write("suite.json", suite(more, keys))));
        if (command.front() == "test") command.push_back("--results=" + folder.argument("results"));
        return run_frameproof(std::move(command));
    }

    TempFolder folder;
};

TEST_F(ExampleEngine, OneLaunchGivesSixNamedPicturesWithTheirValuesAndTheAdapter) {
    // Pixel (16, 16) of 32 is 5/128 from the sphere's centre on both axes, so its normal is (0.0391, 0.0391, 0.9985).
    // The highlight of 16 times white is at (-0.48, -0.6), and pixel (9, 8) is within 0.04 of that.
    // The top row's centre is 1/64 of the way from (0.1, 0.3, 0.7) to (0.7, 0.8, 0.9).
    const std::string_view keys = R"(, "overrides": {
        "sky": {"expect": {"at": [0, 0], "color": [28, 78, 179], "within": 1}},
        "albedo": {"expect": {"at": [16, 16], "color": "#E07030"}},
        "normals": {"expect": {"at": [16, 16], "floats": [0.51953, 0.51953, 0.99924], "within": 0.001}},
        "depth": {"expect": {"at": [16, 16], "floats": [0.2503818], "within": 0.000001}},
        "light": {"expect": {"at": [9, 8], "floats": [16.55], "within": 0.02}},
        "ripples": {"expect": {"at": [16, 16], "floats": [0.38275], "within": 0.0001}}})";
    const auto first = judge({"test", "--update"}, "", keys);
    ASSERT_EQ(first.exit_code, 0) << first.output << first.errors;
    std::vector<std::string> goldens = folder.files();
    std::erase_if(goldens, [](const std::string& file) { return !file.starts_with("goldens/engine/"); });
    EXPECT_EQ(replace_all(join(goldens, " "), "goldens/engine/", ""),
              "albedo.png depth.exr light.exr normals.png ripples.exr sky.png");
    EXPECT_TRUE(contains(judge({"test"}, "", keys).output, "7 passed"));

    const auto changed = judge({"test"}, R"(, "--color", "E08030")");
    for (const char* part : {"engine/albedo", "engine/light", "3 failed, 4 passed"})
        EXPECT_TRUE(contains(changed.output, part));

    // The engine takes the system's default adapter, whose driver on Linux need not be our own lavapipe.
    const Document results = Document::load(folder / "results/results.json");
    const Field adapter = results.root().at("cases").items().at(1).at("adapter");
    const std::vector<AdapterInfo> known = d3d::Runtime(false).adapters();
    const auto same = std::ranges::find(known, adapter.at("name").text(), &AdapterInfo::name);
    ASSERT_NE(same, known.end()) << adapter.at("name").text();
    EXPECT_EQ(adapter.at("vendor_id").number(), same->vendor_id);
    EXPECT_EQ(adapter.at("kind").text() == "software", same->kind == AdapterInfo::Kind::software);
    EXPECT_EQ(split(adapter.at("driver").text(), ' ').front(), split(same->driver, ' ').front());
}

TEST_F(ExampleEngine, ItsOwnSuiteKeepsGoldensForItsAdapter) {
    const std::string own = to_utf8(folder.write("own.json", read_file(source_path("docs/engine/suite.json"))));
    const std::string results = "--results=" + folder.argument("results");
    const auto first = run_frameproof({"test", own, results, "--update", "--per-adapter"});
    ASSERT_EQ(first.exit_code, 0) << first.output << first.errors;
    EXPECT_EQ(std::ranges::count_if(folder.files(), [](const auto& file) { return file.starts_with("goldens/@"); }), 7);
    EXPECT_EQ(run_frameproof({"test", own, results}).exit_code, 0);
}

TEST_F(ExampleEngine, TheSameSuiteTimesItsPasses) {
    const auto result = judge({"bench", "--runs=1", "--warm-up-frames=2", "--label=a1b2", "--json"},
                              R"(, "--frames", 5)", R"(, "budget": {"counter/draws": 1})");
    EXPECT_EQ(result.exit_code, 1) << result.errors;
    for (const char* part : {R"("pass_ms/sky")", R"("pass_ms/ripples")", R"("gpu_ms")", R"("iterations": 3)",
                             R"("label": "a1b2")", "counter/draws is 2, which is over its budget of 1"})
        EXPECT_TRUE(contains(result.output, part));
}

TEST_F(ExampleEngine, EightTimesTheAsyncWorkIsAGpuRegressionInItsPass) {
    const Path before = folder.write("before.json", suite(R"(, "--frames", 4, "--async-loops", 2000)"));
    const auto result = judge({"bench", "--against", to_utf8(before), "--metric=gpu", "--warm-up-frames=1", "--json"},
                              R"(, "--frames", 4, "--async-loops", 16000)");
    EXPECT_EQ(result.exit_code, 1) << result.errors;
    for (const char* part : {R"("verdict": "regression")", R"("culprit": "ripples")"})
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
