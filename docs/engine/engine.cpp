// A small Direct3D 12 program that frameproof judges from outside. The lines that name `probe` are all that it takes.
// Usage: engine [--frames N] [--size PIXELS] [--loops N] [--color RRGGBB] [--strips N]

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
cbuffer Constants : register(b0) { uint size; uint loops; uint color; };

float4 vertex(uint id : SV_VertexID) : SV_Position { return float4(id == 1 ? 3 : -1, id == 2 ? 3 : -1, 0, 1); }

float4 sky(float4 position : SV_Position) : SV_Target
{
    return lerp(float4(0.1, 0.3, 0.7, 1), float4(0.7, 0.8, 0.9, 1), position.y / size);
}

// Newton's method finds the height of a sphere. More loops cost time, and leave the picture as it is.
float4 sphere(float4 position : SV_Position) : SV_Target
{
    float2 p = 2.5 * (position.xy / size - 0.5);
    float square = max(1 - dot(p, p), 0.001);
    float height = 1;
    [loop] for (uint turn = 0; turn < loops; ++turn) height = 0.5 * (height + square / height);
    if (dot(p, p) > 1) discard;
    float3 paint = float3(color >> 16, color >> 8 & 255, color & 255) / 255;
    return float4(paint * (0.2 + 0.8 * saturate(dot(float3(p, height), float3(-0.48, -0.6, 0.64)))), 1);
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
        const std::map<std::string, UINT*> known{
            {"--frames", &frames}, {"--size", &size}, {"--loops", &loops}, {"--color", &color}, {"--strips", &strips}};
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
    UINT color = 0xE07030;
    UINT strips = 1; // the sphere is drawn in this many passes
};

class Engine {
public:
    explicit Engine(const Options& options) : options_(options) {
        check(D3D12CreateDevice(nullptr, D3D_FEATURE_LEVEL_11_0, __uuidof(ID3D12Device),
                                reinterpret_cast<void**>(&device_.pointer)),
              "D3D12CreateDevice");
        const D3D12_COMMAND_QUEUE_DESC direct{};
        check(device_->CreateCommandQueue(&direct, OUT_ARGS(queue_)), "CreateCommandQueue");
        for (Com<ID3D12CommandAllocator>& allocator : allocators_)
            check(device_->CreateCommandAllocator(direct.Type, OUT_ARGS(allocator)), "CreateCommandAllocator");
        check(device_->CreateCommandList(0, direct.Type, allocators_[0], nullptr, OUT_ARGS(list_)),
              "CreateCommandList");
        check(list_->Close(), "Close");
        check(device_->CreateFence(0, D3D12_FENCE_FLAG_NONE, OUT_ARGS(fence_)), "CreateFence");
        create_target();
        create_root_signature();
        create_pipeline("sky", sky_);
        create_pipeline("sphere", sphere_);
    }

    void run() {
        frameproof::Probe probe(queue_);
        const UINT frames = probe.wants_picture() ? 1 : options_.frames;
        Clock::duration recording{};
        const Clock::time_point start = Clock::now();
        for (UINT frame = 0; frame < frames; ++frame) {
            if (frame >= frames_in_flight) wait_for(frame - frames_in_flight + 1);
            recording -= Clock::now().time_since_epoch();
            begin_list(allocators_[frame % frames_in_flight]);
            probe.begin_frame(list_);
            {
                const auto scope = probe.scope(list_, "sky");
                draw(sky_, 0, options_.size);
            }
            for (UINT strip = 0; strip < options_.strips; ++strip) {
                const auto scope = probe.scope(list_, strip == 0 ? "sphere" : "sphere " + std::to_string(strip));
                draw(sphere_, options_.size * strip / options_.strips, options_.size * (strip + 1) / options_.strips);
            }
            probe.capture(list_, target_, D3D12_RESOURCE_STATE_RENDER_TARGET);
            probe.end_frame(list_);
            submit_list(frame + 1);
            recording += Clock::now().time_since_epoch();
        }
        wait_for(frames);
        using Milliseconds = std::chrono::duration<double, std::milli>;
        std::printf("%.4f ms a frame, %.4f ms of recording\n", Milliseconds(Clock::now() - start).count() / frames,
                    Milliseconds(recording).count() / frames);
    }

private:
    using Clock = std::chrono::steady_clock;
    static constexpr UINT frames_in_flight = 2;
    static constexpr DXGI_FORMAT format = DXGI_FORMAT_R8G8B8A8_UNORM;

    void create_target() {
        D3D12_HEAP_PROPERTIES heap{};
        heap.Type = D3D12_HEAP_TYPE_DEFAULT;
        D3D12_RESOURCE_DESC desc{};
        desc.Dimension = D3D12_RESOURCE_DIMENSION_TEXTURE2D;
        desc.Width = desc.Height = options_.size;
        desc.DepthOrArraySize = desc.MipLevels = 1;
        desc.Format = format;
        desc.SampleDesc.Count = 1;
        desc.Flags = D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET;
        check(device_->CreateCommittedResource(&heap, D3D12_HEAP_FLAG_NONE, &desc, D3D12_RESOURCE_STATE_RENDER_TARGET,
                                               nullptr, OUT_ARGS(target_)),
              "CreateCommittedResource");
        D3D12_DESCRIPTOR_HEAP_DESC views{};
        views.Type = D3D12_DESCRIPTOR_HEAP_TYPE_RTV;
        views.NumDescriptors = 1;
        check(device_->CreateDescriptorHeap(&views, OUT_ARGS(views_)), "CreateDescriptorHeap");
        device_->CreateRenderTargetView(target_, nullptr, views_->GetCPUDescriptorHandleForHeapStart());
    }

    void create_root_signature() {
        D3D12_ROOT_PARAMETER constants{};
        constants.ParameterType = D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS;
        constants.Constants.Num32BitValues = 4;
        D3D12_ROOT_SIGNATURE_DESC desc{};
        desc.NumParameters = 1;
        desc.pParameters = &constants;
        Com<ID3DBlob> blob;
        check(D3D12SerializeRootSignature(&desc, D3D_ROOT_SIGNATURE_VERSION_1, &blob.pointer, nullptr), "Serialize");
        check(device_->CreateRootSignature(0, blob->GetBufferPointer(), blob->GetBufferSize(), OUT_ARGS(root_)),
              "CreateRootSignature");
    }

    void create_pipeline(const char* pixel_entry, Com<ID3D12PipelineState>& pipeline) {
        const auto compile = [](const char* entry, const char* profile, Com<ID3DBlob>& code) {
            check(D3DCompile(shaders.data(), shaders.size(), "engine", nullptr, nullptr, entry, profile, 0, 0,
                             &code.pointer, nullptr),
                  "D3DCompile");
            return D3D12_SHADER_BYTECODE{code->GetBufferPointer(), code->GetBufferSize()};
        };
        Com<ID3DBlob> vertex;
        Com<ID3DBlob> pixel;
        D3D12_GRAPHICS_PIPELINE_STATE_DESC desc{};
        desc.pRootSignature = root_;
        desc.VS = compile("vertex", "vs_5_0", vertex);
        desc.PS = compile(pixel_entry, "ps_5_0", pixel);
        desc.BlendState.RenderTarget[0].RenderTargetWriteMask = D3D12_COLOR_WRITE_ENABLE_ALL;
        desc.SampleMask = ~0U;
        desc.RasterizerState.FillMode = D3D12_FILL_MODE_SOLID;
        desc.RasterizerState.CullMode = D3D12_CULL_MODE_NONE;
        desc.PrimitiveTopologyType = D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE;
        desc.NumRenderTargets = 1;
        desc.RTVFormats[0] = format;
        desc.SampleDesc.Count = 1;
        check(device_->CreateGraphicsPipelineState(&desc, OUT_ARGS(pipeline)), "CreateGraphicsPipelineState");
    }

    void begin_list(ID3D12CommandAllocator* allocator) {
        check(allocator->Reset(), "Reset");
        check(list_->Reset(allocator, nullptr), "Reset");
        const auto side = static_cast<float>(options_.size);
        const D3D12_VIEWPORT viewport{0, 0, side, side, 0, 1};
        const UINT constants[]{options_.size, options_.loops, options_.color, 0};
        list_->RSSetViewports(1, &viewport);
        list_->SetGraphicsRootSignature(root_);
        list_->SetGraphicsRoot32BitConstants(0, 4, constants, 0);
        list_->IASetPrimitiveTopology(D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    }

    /// One pass, over the rows from `top` to `bottom`.
    void draw(ID3D12PipelineState* pipeline, UINT top, UINT bottom) {
        const D3D12_CPU_DESCRIPTOR_HANDLE view = views_->GetCPUDescriptorHandleForHeapStart();
        const D3D12_RECT rows{0, static_cast<LONG>(top), static_cast<LONG>(options_.size), static_cast<LONG>(bottom)};
        list_->OMSetRenderTargets(1, &view, FALSE, nullptr);
        list_->RSSetScissorRects(1, &rows);
        list_->SetPipelineState(pipeline);
        list_->DrawInstanced(3, 1, 0, 0);
    }

    void submit_list(UINT fence_value) {
        check(list_->Close(), "Close");
        ID3D12CommandList* const list = list_.pointer;
        queue_->ExecuteCommandLists(1, &list);
        check(queue_->Signal(fence_, fence_value), "Signal");
    }

    void wait_for(UINT fence_value) { check(fence_->SetEventOnCompletion(fence_value, nullptr), "Wait"); }

    Options options_;
    Com<ID3D12Device> device_;
    Com<ID3D12CommandQueue> queue_;
    Com<ID3D12CommandAllocator> allocators_[frames_in_flight];
    Com<ID3D12GraphicsCommandList> list_;
    Com<ID3D12Fence> fence_;
    Com<ID3D12Resource> target_;
    Com<ID3D12DescriptorHeap> views_;
    Com<ID3D12RootSignature> root_;
    Com<ID3D12PipelineState> sky_;
    Com<ID3D12PipelineState> sphere_;
};

} // namespace

int main(int argc, char** argv) {
    try {
        Engine(Options(argc, argv)).run();
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "engine: %s\n", error.what());
        return 1;
    }
}
