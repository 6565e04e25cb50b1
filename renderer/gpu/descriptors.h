#pragma once

#include "renderer/compiler/shader.h"
#include "renderer/gpu/resource.h"

#include <map>
#include <optional>
#include <span>
#include <variant>

namespace frameproof::gpu {

/// A descriptor heap that is filled once, from the start. It throws when full.
class DescriptorHeap {
public:
    DescriptorHeap(Device& device, D3D12_DESCRIPTOR_HEAP_TYPE type, UINT capacity);

    /// The index of the first of `count` new descriptors.
    UINT allocate(UINT count);
    [[nodiscard]] D3D12_CPU_DESCRIPTOR_HANDLE cpu(UINT index) const {
        return {cpu_start_.ptr + SIZE_T{index} * stride_};
    }
    [[nodiscard]] D3D12_GPU_DESCRIPTOR_HANDLE gpu(UINT index) const {
        return {gpu_start_.ptr + UINT64{index} * stride_};
    }
    [[nodiscard]] ID3D12DescriptorHeap* native() const { return heap_.Get(); }
    [[nodiscard]] UINT used() const { return used_; }
    [[nodiscard]] UINT room() const { return capacity_ - used_; }

private:
    ComPtr<ID3D12DescriptorHeap> heap_;
    D3D12_CPU_DESCRIPTOR_HANDLE cpu_start_{};
    D3D12_GPU_DESCRIPTOR_HANDLE gpu_start_{};
    UINT stride_;
    UINT capacity_;
    UINT used_ = 0;
};

struct TextureView {
    Texture* texture;
    std::optional<int> mip; // by default, all of them
    bool writable = false;
    /// As the shader declares it, since a cube is also an array and a flat texture an array of one.
    D3D_SRV_DIMENSION dimension = D3D_SRV_DIMENSION_UNKNOWN;
};

/// The dimension that shows the whole of a texture.
D3D_SRV_DIMENSION natural_dimension(const TextureDesc& texture);

/// It is structured, typed when it has a format, and otherwise raw.
struct BufferView {
    Buffer* buffer;
    UINT element_bytes = 4;
    bool structured = false;
    DXGI_FORMAT format = DXGI_FORMAT_UNKNOWN;
    bool writable = false;
    Buffer* counter = nullptr; // its first four bytes
};

using View = std::variant<TextureView, BufferView>;

inline Resource& resource_of(const View& view) {
    if (const auto* texture = std::get_if<TextureView>(&view)) return *texture->texture;
    return *std::get<BufferView>(view).buffer;
}

inline bool is_writable(const View& view) {
    return std::visit([](const auto& one) { return one.writable; }, view);
}

/// A render-target or depth-stencil view.
struct TargetView {
    Texture* texture = nullptr;
    int mip = 0;
    std::optional<int> layer; // by default, all of them
    D3D12_CPU_DESCRIPTOR_HANDLE handle{};
    D3D12_CPU_DESCRIPTOR_HANDLE read_only_handle{}; // of a depth buffer
};

/// The heaps of one scene. Tables are written whole and in place, so no descriptor is ever left uninitialised or
/// copied from a shader-visible heap.
class Descriptors {
public:
    Descriptors(Device& device, UINT view_capacity);

    /// Where the next view goes. A table starts there, and holds the views that are then added.
    [[nodiscard]] D3D12_GPU_DESCRIPTOR_HANDLE next_view() const { return views_.gpu(views_.used()); }
    void add_view(const View& view);
    void add_null_view(const ShaderSlot& slot);
    /// Equal tables are shared, since a heap holds only 2,048 samplers.
    D3D12_GPU_DESCRIPTOR_HANDLE sampler_table(std::span<const D3D12_SAMPLER_DESC> samplers);
    TargetView target_view(Texture& texture, int mip = 0, std::optional<int> layer = {});

    [[nodiscard]] std::array<ID3D12DescriptorHeap*, 2> shader_visible() const {
        return {views_.native(), samplers_.native()};
    }

private:
    D3D12_CPU_DESCRIPTOR_HANDLE allocate_target(D3D12_DESCRIPTOR_HEAP_TYPE type);
    void write(const TextureView& view, D3D12_CPU_DESCRIPTOR_HANDLE handle);
    void write(const BufferView& view, D3D12_CPU_DESCRIPTOR_HANDLE handle);

    Device& device_;
    DescriptorHeap views_;
    DescriptorHeap samplers_;
    std::map<D3D12_DESCRIPTOR_HEAP_TYPE, std::vector<DescriptorHeap>> target_heaps_;
    std::map<std::string, UINT> sampler_tables_;
};

} // namespace frameproof::gpu
