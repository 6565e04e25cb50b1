// A small Direct3D 12 program that frameproof judges from outside. The lines that name `probe` are all that it takes.
// Usage: engine [--frames N] [--size PIXELS] [--loops N] [--async-loops N] [--color RRGGBB] [--strips N]

// clang-format off
#ifndef NOMINMAX
#define NOMINMAX
#endif
#define WIDL_EXPLICIT_AGGREGATE_RETURNS // MinGW's and vkd3d's headers then return structs as the runtime does
#ifdef _WIN32
#include <d3d12.h>
#include <d3dcompiler.h>
#else
#define typeof __typeof__ // vkd3d's headers use this extension
#include <vkd3d_utils.h>
#endif
#include <frameproof/probe.h>
// clang-format on

#include <chrono>
#include <cstdio>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>

namespace {

constexpr std::string_view shaders = R"(
cbuffer Constants : register(b0) { uint size; uint loops; uint color; uint async_loops; };

// Newton's method. More turns cost time, and leave the pictures as they are.
float root(float square, uint turns)
{
    float guess = 1;
    [loop] for (uint turn = 0; turn < turns; ++turn) guess = 0.5 * (guess + square / guess);
    return guess;
}

float4 vertex(uint id : SV_VertexID) : SV_Position { return float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0, 1); }

float4 sky(float4 position : SV_Position) : SV_Target
{
    return lerp(float4(0.1, 0.3, 0.7, 1), float4(0.7, 0.8, 0.9, 1), position.y / size);
}

struct Surface
{
    float4 shown : SV_Target0;
    float4 albedo : SV_Target1;
    float4 normal : SV_Target2;
    float4 light : SV_Target3;
    float depth : SV_Depth;
};

Surface sphere(float4 position : SV_Position)
{
    float2 p = 2.5 * (position.xy / size - 0.5);
    float3 normal = float3(p, root(max(1 - dot(p, p), 0.001), loops));
    if (dot(p, p) > 1) discard;
    float facing = saturate(dot(normal, float3(-0.48, -0.6, 0.64)));
    Surface surface;
    surface.albedo = float4(color >> 16, color >> 8 & 255, color & 255, 255) / 255;
    surface.shown = float4(surface.albedo.rgb * (0.2 + 0.8 * facing), 1);
    surface.normal = float4(0.5 + 0.5 * normal, 1);
    surface.light = float4(surface.shown.rgb + 16 * pow(facing, 40), 1);
    surface.depth = 0.5 - 0.25 * normal.z;
    return surface;
}

RWTexture2D<float> heights : register(u0);

[numthreads(8, 8, 1)]
void ripples(uint2 at : SV_DispatchThreadID)
{
    float2 p = (at + 0.5) / size - 0.5;
    float wave = 2 * frac(8 * root(dot(p, p) + 0.001, async_loops)) - 1;
    heights[at] = max(wave, -wave); // vkd3d 2.1's D3DCompile stores abs() wrongly
}
)";

void check(HRESULT result, const char* what) {
    if (FAILED(result)) throw std::runtime_error(std::string(what) + " failed");
}

/// WRL's ComPtr, as far as it is needed here.
template <class Interface>
struct Com {
    Com() = default;
    Com(const Com&) = delete;
    Com& operator=(const Com&) = delete;
    ~Com() {
        if (pointer) pointer->Release();
    }
    Interface* operator->() const { return pointer; }
    operator Interface*() const { return pointer; }

    Interface* pointer = nullptr;
};
#define OUT_ARGS(com) __uuidof(*(com).pointer), reinterpret_cast<void**>(&(com).pointer)

struct Options {
    Options(int argc, char** argv) {
        const std::map<std::string, UINT*> known{{"--frames", &frames}, {"--size", &size},
                                                 {"--loops", &loops},   {"--async-loops", &async_loops},
                                                 {"--color", &color},   {"--strips", &strips}};
        for (int index = 1; index < argc; index += 2) {
            const auto option = known.find(argv[index]);
            if (option == known.end() || index + 1 == argc) throw std::runtime_error("bad usage; see engine.cpp");
            *option->second =
                static_cast<UINT>(std::stoul(argv[index + 1], nullptr, option->second == &color ? 16 : 10));
        }
    }

    UINT frames = 20;
    UINT size = 128;
    UINT loops = 1000;
    UINT async_loops = 100;
    UINT color = 0xE07030;
    UINT strips = 1; // the sphere is drawn in this many passes
};

/// A queue, with one list that it records again in each frame.
class Queue {
public:
    Queue(ID3D12Device* device, D3D12_COMMAND_LIST_TYPE type) {
        const D3D12_COMMAND_QUEUE_DESC desc{type, 0, {}, 0};
        check(device->CreateCommandQueue(&desc, OUT_ARGS(queue)), "CreateCommandQueue");
        for (Com<ID3D12CommandAllocator>& allocator : allocators_)
            check(device->CreateCommandAllocator(type, OUT_ARGS(allocator)), "CreateCommandAllocator");
        check(device->CreateCommandList(0, type, allocators_[0], nullptr, OUT_ARGS(list)), "CreateCommandList");
        check(list->Close(), "Close");
        check(device->CreateFence(0, D3D12_FENCE_FLAG_NONE, OUT_ARGS(fence_)), "CreateFence");
    }

    /// Until no more than so many lists are unfinished.
    void wait(UINT in_flight) {
        if (submitted_ > in_flight) check(fence_->SetEventOnCompletion(submitted_ - in_flight, nullptr), "Wait");
    }

    void begin() {
        ID3D12CommandAllocator* const allocator = allocators_[submitted_ % frames_in_flight];
        check(allocator->Reset(), "Reset");
        check(list->Reset(allocator, nullptr), "Reset");
    }

    void submit() {
        check(list->Close(), "Close");
        ID3D12CommandList* const closed = list.pointer;
        queue->ExecuteCommandLists(1, &closed);
        check(queue->Signal(fence_, ++submitted_), "Signal");
    }

    static constexpr UINT frames_in_flight = 2;
    Com<ID3D12CommandQueue> queue;
    Com<ID3D12GraphicsCommandList> list;

private:
    Com<ID3D12CommandAllocator> allocators_[frames_in_flight];
    Com<ID3D12Fence> fence_;
    UINT submitted_ = 0;
};

class Engine {
public:
    Engine(ID3D12Device* device, const Options& options)
        : device_(device), options_(options), direct_(device, D3D12_COMMAND_LIST_TYPE_DIRECT),
          compute_(device, D3D12_COMMAND_LIST_TYPE_COMPUTE) {
        create_textures();
        create_root_signature(1, graphics_root_);
        create_root_signature(2, compute_root_);
        create_pipeline("sky", 1, sky_);
        create_pipeline("sphere", target_count, sphere_);
        Com<ID3DBlob> code;
        const D3D12_COMPUTE_PIPELINE_STATE_DESC desc{compute_root_, compile("ripples", "cs_5_0", code), 0, {}, {}};
        check(device_->CreateComputePipelineState(&desc, OUT_ARGS(ripples_)), "CreateComputePipelineState");
    }

    void run() {
        frameproof::Probe probe(direct_.queue);
        probe.add_queue(compute_.queue);
        const UINT frames = probe.wants_picture() ? 1 : options_.frames;
        Clock::duration recording{};
        const Clock::time_point start = Clock::now();
        for (UINT frame = 0; frame < frames; ++frame) {
            for (Queue* queue : {&direct_, &compute_}) queue->wait(Queue::frames_in_flight - 1);
            recording -= Clock::now().time_since_epoch();
            for (Queue* queue : {&direct_, &compute_}) queue->begin();
            probe.begin_frame(direct_.list);
            compute_ripples(probe, compute_.list);
            draw_scene(probe, direct_.list);
            probe.end_frame(direct_.list);
            for (Queue* queue : {&direct_, &compute_}) queue->submit();
            recording += Clock::now().time_since_epoch();
        }
        for (Queue* queue : {&direct_, &compute_}) queue->wait(0);
        using Milliseconds = std::chrono::duration<double, std::milli>;
        std::printf("%.4f ms a frame, %.4f ms of recording\n", Milliseconds(Clock::now() - start).count() / frames,
                    Milliseconds(recording).count() / frames);
    }

private:
    using Clock = std::chrono::steady_clock;
    enum Target : UINT { shown, albedo, normals, light, target_count };
    static constexpr DXGI_FORMAT formats[target_count]{DXGI_FORMAT_R8G8B8A8_UNORM, DXGI_FORMAT_R8G8B8A8_UNORM,
                                                       DXGI_FORMAT_R10G10B10A2_UNORM, DXGI_FORMAT_R16G16B16A16_FLOAT};

    void compute_ripples(frameproof::Probe& probe, ID3D12GraphicsCommandList* list) {
        const UINT constants[]{options_.size, 0, 0, options_.async_loops};
        list->SetDescriptorHeaps(1, &heights_view_.pointer);
        list->SetComputeRootSignature(compute_root_);
        list->SetComputeRoot32BitConstants(0, 4, constants, 0);
        list->SetComputeRootDescriptorTable(1, heights_view_->GetGPUDescriptorHandleForHeapStart());
        list->SetPipelineState(ripples_);
        // The frame before wrote the same texture.
        D3D12_RESOURCE_BARRIER barrier{D3D12_RESOURCE_BARRIER_TYPE_UAV, {}, {}};
        barrier.UAV.pResource = heights_;
        list->ResourceBarrier(1, &barrier);
        {
            const auto scope = probe.scope(list, "ripples");
            list->Dispatch((options_.size + 7) / 8, (options_.size + 7) / 8, 1);
        }
        probe.capture(list, "ripples", heights_, D3D12_RESOURCE_STATE_UNORDERED_ACCESS);
    }

    void draw_scene(frameproof::Probe& probe, ID3D12GraphicsCommandList* list) {
        const auto side = static_cast<float>(options_.size);
        const D3D12_VIEWPORT viewport{0, 0, side, side, 0, 1};
        const UINT constants[]{options_.size, options_.loops, options_.color, 0};
        const D3D12_CPU_DESCRIPTOR_HANDLE depth_view = depth_view_->GetCPUDescriptorHandleForHeapStart();
        const float black[4]{};
        for (const Target target : {albedo, normals, light})
            list->ClearRenderTargetView(views_[target], black, 0, nullptr);
        list->ClearDepthStencilView(depth_view, D3D12_CLEAR_FLAG_DEPTH, 1, 0, 0, nullptr);
        list->RSSetViewports(1, &viewport);
        list->SetGraphicsRootSignature(graphics_root_);
        list->SetGraphicsRoot32BitConstants(0, 4, constants, 0);
        list->IASetPrimitiveTopology(D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST);

        const auto draw = [&](const std::string& pass, ID3D12PipelineState* pipeline, UINT top, UINT bottom) {
            const auto scope = probe.scope(list, pass);
            const D3D12_RECT rows{0, static_cast<LONG>(top), static_cast<LONG>(side), static_cast<LONG>(bottom)};
            list->RSSetScissorRects(1, &rows);
            list->SetPipelineState(pipeline);
            list->DrawInstanced(3, 1, 0, 0);
            probe.count("draws");
        };
        list->OMSetRenderTargets(1, views_, FALSE, nullptr);
        draw("sky", sky_, 0, options_.size);
        probe.capture(list, "sky", targets_[shown], D3D12_RESOURCE_STATE_RENDER_TARGET);
        list->OMSetRenderTargets(target_count, views_, FALSE, &depth_view);
        for (UINT strip = 0; strip < options_.strips; ++strip)
            draw(strip == 0 ? "sphere" : "sphere " + std::to_string(strip), sphere_,
                 options_.size * strip / options_.strips, options_.size * (strip + 1) / options_.strips);

        probe.capture(list, "albedo", targets_[albedo], D3D12_RESOURCE_STATE_RENDER_TARGET);
        probe.capture(list, "normals", targets_[normals], D3D12_RESOURCE_STATE_RENDER_TARGET);
        probe.capture(list, "light", targets_[light], D3D12_RESOURCE_STATE_RENDER_TARGET);
        probe.capture(list, "depth", depth_, D3D12_RESOURCE_STATE_DEPTH_WRITE);
        probe.capture(list, targets_[shown], D3D12_RESOURCE_STATE_RENDER_TARGET);
    }

    void create_textures() {
        const auto create = [&](DXGI_FORMAT format, D3D12_RESOURCE_FLAGS flags, D3D12_RESOURCE_STATES state,
                                Com<ID3D12Resource>& texture) {
            const D3D12_HEAP_PROPERTIES heap{D3D12_HEAP_TYPE_DEFAULT, {}, {}, 0, 0};
            const D3D12_RESOURCE_DESC desc{
                D3D12_RESOURCE_DIMENSION_TEXTURE2D, 0, options_.size, options_.size, 1, 1, format, {1, 0}, {}, flags};
            check(device_->CreateCommittedResource(&heap, {}, &desc, state, nullptr, OUT_ARGS(texture)),
                  "CreateCommittedResource");
        };
        const auto create_heap = [&](const D3D12_DESCRIPTOR_HEAP_DESC& desc, Com<ID3D12DescriptorHeap>& heap) {
            check(device_->CreateDescriptorHeap(&desc, OUT_ARGS(heap)), "CreateDescriptorHeap");
            return heap->GetCPUDescriptorHandleForHeapStart();
        };
        D3D12_CPU_DESCRIPTOR_HANDLE view =
            create_heap({D3D12_DESCRIPTOR_HEAP_TYPE_RTV, target_count, {}, 0}, target_views_);
        for (UINT target = 0; target < target_count; ++target) {
            create(formats[target], D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET, D3D12_RESOURCE_STATE_RENDER_TARGET,
                   targets_[target]);
            device_->CreateRenderTargetView(targets_[target], nullptr, views_[target] = view);
            view.ptr += device_->GetDescriptorHandleIncrementSize(D3D12_DESCRIPTOR_HEAP_TYPE_RTV);
        }
        create(DXGI_FORMAT_D32_FLOAT, D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL, D3D12_RESOURCE_STATE_DEPTH_WRITE,
               depth_);
        view = create_heap({D3D12_DESCRIPTOR_HEAP_TYPE_DSV, 1, {}, 0}, depth_view_);
        device_->CreateDepthStencilView(depth_, nullptr, view);
        create(DXGI_FORMAT_R32_FLOAT, D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS, D3D12_RESOURCE_STATE_UNORDERED_ACCESS,
               heights_);
        view = create_heap({D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, 1, D3D12_DESCRIPTOR_HEAP_FLAG_SHADER_VISIBLE, 0},
                           heights_view_);
        device_->CreateUnorderedAccessView(heights_, nullptr, nullptr, view);
    }

    /// Draws take only the constants: below binding tier 3, a table of UAVs must be set even if no shader uses it.
    void create_root_signature(UINT parameter_count, Com<ID3D12RootSignature>& root) {
        const D3D12_DESCRIPTOR_RANGE one_view{D3D12_DESCRIPTOR_RANGE_TYPE_UAV, 1, 0, 0, 0};
        D3D12_ROOT_PARAMETER parameters[2]{};
        parameters[0].ParameterType = D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS;
        parameters[0].Constants.Num32BitValues = 4;
        parameters[1].ParameterType = D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE;
        parameters[1].DescriptorTable = {1, &one_view};
        const D3D12_ROOT_SIGNATURE_DESC desc{parameter_count, parameters, 0, nullptr, {}};
        Com<ID3DBlob> blob;
        check(D3D12SerializeRootSignature(&desc, D3D_ROOT_SIGNATURE_VERSION_1, &blob.pointer, nullptr), "Serialize");
        check(device_->CreateRootSignature(0, blob->GetBufferPointer(), blob->GetBufferSize(), OUT_ARGS(root)),
              "CreateRootSignature");
    }

    static D3D12_SHADER_BYTECODE compile(const char* entry, const char* profile, Com<ID3DBlob>& code) {
        check(D3DCompile(shaders.data(), shaders.size(), "engine", nullptr, nullptr, entry, profile, 0, 0,
                         &code.pointer, nullptr),
              "D3DCompile");
        return {code->GetBufferPointer(), code->GetBufferSize()};
    }

    /// One that writes every target writes depth too.
    void create_pipeline(const char* pixel_entry, UINT targets, Com<ID3D12PipelineState>& pipeline) {
        Com<ID3DBlob> vertex;
        Com<ID3DBlob> pixel;
        D3D12_GRAPHICS_PIPELINE_STATE_DESC desc{};
        desc.pRootSignature = graphics_root_;
        desc.VS = compile("vertex", "vs_5_0", vertex);
        desc.PS = compile(pixel_entry, "ps_5_0", pixel);
        desc.BlendState.RenderTarget[0].RenderTargetWriteMask = D3D12_COLOR_WRITE_ENABLE_ALL;
        desc.SampleMask = ~0U;
        desc.RasterizerState.FillMode = D3D12_FILL_MODE_SOLID;
        desc.RasterizerState.CullMode = D3D12_CULL_MODE_NONE;
        desc.PrimitiveTopologyType = D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE;
        desc.NumRenderTargets = targets;
        for (UINT target = 0; target < targets; ++target) desc.RTVFormats[target] = formats[target];
        if (targets == target_count) {
            desc.DSVFormat = DXGI_FORMAT_D32_FLOAT;
            desc.DepthStencilState = {TRUE, D3D12_DEPTH_WRITE_MASK_ALL, D3D12_COMPARISON_FUNC_LESS, FALSE, 0, 0, {},
                                      {}};
        }
        desc.SampleDesc.Count = 1;
        check(device_->CreateGraphicsPipelineState(&desc, OUT_ARGS(pipeline)), "CreateGraphicsPipelineState");
    }

    ID3D12Device* device_;
    Options options_;
    Queue direct_;
    Queue compute_;
    Com<ID3D12Resource> targets_[target_count];
    Com<ID3D12Resource> depth_;
    Com<ID3D12Resource> heights_;
    D3D12_CPU_DESCRIPTOR_HANDLE views_[target_count]{};
    Com<ID3D12DescriptorHeap> target_views_;
    Com<ID3D12DescriptorHeap> depth_view_;
    Com<ID3D12DescriptorHeap> heights_view_;
    Com<ID3D12RootSignature> graphics_root_;
    Com<ID3D12RootSignature> compute_root_;
    Com<ID3D12PipelineState> sky_;
    Com<ID3D12PipelineState> sphere_;
    Com<ID3D12PipelineState> ripples_;
};

} // namespace

int main(int argc, char** argv) {
    try {
        const Options options(argc, argv);
        Com<ID3D12Device> device;
        check(D3D12CreateDevice(nullptr, D3D_FEATURE_LEVEL_11_0, __uuidof(ID3D12Device),
                                reinterpret_cast<void**>(&device.pointer)),
              "D3D12CreateDevice");
        Engine(device, options).run();
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "engine: %s\n", error.what());
        return 1;
    }
}
