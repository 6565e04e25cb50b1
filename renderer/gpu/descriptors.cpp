#include "renderer/gpu/descriptors.h"

#include "renderer/core/error.h"
#include "renderer/gpu/rules.h"

#include <algorithm>

namespace frameproof::gpu {
namespace {

/// Both enumerations number their dimensions alike, and each view's members begin as an array's do.
D3D12_UNORDERED_ACCESS_VIEW_DESC writable_view(DXGI_FORMAT format, D3D_SRV_DIMENSION dimension, UINT mip, UINT slices) {
    D3D12_UNORDERED_ACCESS_VIEW_DESC desc{format, static_cast<D3D12_UAV_DIMENSION>(dimension)};
    desc.Texture2DArray = {mip, 0, slices, 0};
    return desc;
}

/// A view begins with its range of mips, if it has one, and one of an array goes on with its layers or cubes.
D3D12_SHADER_RESOURCE_VIEW_DESC readable_view(DXGI_FORMAT format, D3D_SRV_DIMENSION dimension, UINT first_mip,
                                              UINT mips, UINT slices) {
    D3D12_SHADER_RESOURCE_VIEW_DESC desc{format, static_cast<D3D12_SRV_DIMENSION>(dimension),
                                         D3D12_DEFAULT_SHADER_4_COMPONENT_MAPPING};
    desc.Texture2DArray = {first_mip, mips, 0, 0, 0, 0};
    if (dimension == D3D_SRV_DIMENSION_TEXTURE1DARRAY) desc.Texture1DArray.ArraySize = slices;
    if (dimension == D3D_SRV_DIMENSION_TEXTURE2DARRAY) desc.Texture2DArray.ArraySize = slices;
    if (dimension == D3D_SRV_DIMENSION_TEXTURECUBEARRAY) desc.TextureCubeArray.NumCubes = slices / 6;
    return desc;
}

} // namespace

DescriptorHeap::DescriptorHeap(Device& device, D3D12_DESCRIPTOR_HEAP_TYPE type, UINT capacity)
    : stride_(device->GetDescriptorHandleIncrementSize(type)), capacity_(capacity) {
    const bool is_sampler = type == D3D12_DESCRIPTOR_HEAP_TYPE_SAMPLER;
    const bool visible = is_sampler || type == D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV;
    require(capacity <= (is_sampler ? D3D12_MAX_SHADER_VISIBLE_SAMPLER_HEAP_SIZE
                                    : D3D12_MAX_SHADER_VISIBLE_DESCRIPTOR_HEAP_SIZE_TIER_1),
            "descriptor heap", "it holds at most 2,048 samplers or 1,000,000 views");
    // Windows refuses an empty heap.
    const D3D12_DESCRIPTOR_HEAP_DESC desc{
        type, std::max(capacity, 1U),
        visible ? D3D12_DESCRIPTOR_HEAP_FLAG_SHADER_VISIBLE : D3D12_DESCRIPTOR_HEAP_FLAG_NONE, 0};
    device.check(device->CreateDescriptorHeap(&desc, IID_PPV_ARGS(&heap_)), "create a descriptor heap");
    cpu_start_ = d3d::cpu_start(heap_.Get());
    if (visible) gpu_start_ = d3d::gpu_start(heap_.Get());
}

UINT DescriptorHeap::allocate(UINT count) {
    if (count > room()) throw InputError("the scene needs more descriptors than a Direct3D 12 heap holds");
    used_ += count;
    return used_ - count;
}

D3D_SRV_DIMENSION natural_dimension(const TextureDesc& texture) {
    switch (texture.shape) {
    case TextureShape::line: return D3D_SRV_DIMENSION_TEXTURE1D;
    case TextureShape::volume: return D3D_SRV_DIMENSION_TEXTURE3D;
    case TextureShape::array: return D3D_SRV_DIMENSION_TEXTURE2DARRAY;
    case TextureShape::cube:
        return texture.layers > 6 ? D3D_SRV_DIMENSION_TEXTURECUBEARRAY : D3D_SRV_DIMENSION_TEXTURECUBE;
    default: return texture.samples > 1 ? D3D_SRV_DIMENSION_TEXTURE2DMS : D3D_SRV_DIMENSION_TEXTURE2D;
    }
}

Descriptors::Descriptors(Device& device, UINT view_capacity)
    : device_(device), views_(device, D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, view_capacity),
      samplers_(device, D3D12_DESCRIPTOR_HEAP_TYPE_SAMPLER, D3D12_MAX_SHADER_VISIBLE_SAMPLER_HEAP_SIZE) {}

void Descriptors::add_view(const View& view) {
    std::visit([&](const auto& one) { write(one, views_.cpu(views_.allocate(1))); }, view);
}

// It must be of the kind that the shader declares, with numbers that a resource could have.
void Descriptors::add_null_view(const ShaderSlot& slot) {
    const DXGI_FORMAT format = slot.return_type == D3D_RETURN_TYPE_UINT   ? DXGI_FORMAT_R32G32B32A32_UINT
                               : slot.return_type == D3D_RETURN_TYPE_SINT ? DXGI_FORMAT_R32G32B32A32_SINT
                                                                          : DXGI_FORMAT_R32G32B32A32_FLOAT;
    const bool typed = slot.type == D3D_SIT_TEXTURE || slot.type == D3D_SIT_UAV_RWTYPED;
    if (!typed || slot.dimension == D3D_SRV_DIMENSION_BUFFER)
        return add_view(BufferView{nullptr, slot.stride, slot.is_structured(), typed ? format : DXGI_FORMAT_UNKNOWN,
                                   slot.is_writable()});
    const D3D12_CPU_DESCRIPTOR_HANDLE handle = views_.cpu(views_.allocate(1));
    if (slot.is_writable()) {
        const auto desc = writable_view(format, slot.dimension, 0, 1);
        return device_->CreateUnorderedAccessView(nullptr, nullptr, &desc, handle);
    }
    const auto desc = readable_view(format, slot.dimension, 0, 1, 6);
    device_->CreateShaderResourceView(nullptr, &desc, handle);
}

D3D12_GPU_DESCRIPTOR_HANDLE Descriptors::sampler_table(std::span<const D3D12_SAMPLER_DESC> samplers) {
    const std::string key(reinterpret_cast<const char*>(samplers.data()), samplers.size_bytes());
    for (const D3D12_SAMPLER_DESC& sampler : samplers) check_sampler(sampler);
    auto table = sampler_tables_.find(key);
    if (table == sampler_tables_.end()) {
        table = sampler_tables_.emplace(key, samplers_.allocate(static_cast<UINT>(samplers.size()))).first;
        for (UINT index = 0; index < samplers.size(); ++index)
            device_->CreateSampler(&samplers[index], samplers_.cpu(table->second + index));
    }
    return samplers_.gpu(table->second);
}

D3D12_CPU_DESCRIPTOR_HANDLE Descriptors::allocate_target(D3D12_DESCRIPTOR_HEAP_TYPE type) {
    std::vector<DescriptorHeap>& heaps = target_heaps_[type];
    if (heaps.empty() || heaps.back().room() == 0) heaps.emplace_back(device_, type, 64);
    return heaps.back().cpu(heaps.back().allocate(1));
}

TargetView Descriptors::target_view(Texture& texture, int mip, std::optional<int> layer) {
    const TextureDesc& shape = texture.shape();
    const auto level = static_cast<UINT>(mip);
    const auto first = static_cast<UINT>(layer.value_or(0));
    const auto count = static_cast<UINT>(layer ? 1 : texture.slices(mip));
    const bool layered = shape.shape == TextureShape::array || shape.shape == TextureShape::cube;
    TargetView view{&texture, mip, layer};
    if (texture.format().is_depth()) {
        D3D12_DEPTH_STENCIL_VIEW_DESC desc{shape.format, layered             ? D3D12_DSV_DIMENSION_TEXTURE2DARRAY
                                                         : shape.samples > 1 ? D3D12_DSV_DIMENSION_TEXTURE2DMS
                                                                             : D3D12_DSV_DIMENSION_TEXTURE2D};
        desc.Texture2DArray = {level, first, count}; // a flat view reads only the first member
        view.handle = allocate_target(D3D12_DESCRIPTOR_HEAP_TYPE_DSV);
        device_->CreateDepthStencilView(texture.native(), &desc, view.handle);
        desc.Flags = D3D12_DSV_FLAG_READ_ONLY_DEPTH;
        if (shape.format == DXGI_FORMAT_D32_FLOAT_S8X24_UINT) desc.Flags |= D3D12_DSV_FLAG_READ_ONLY_STENCIL;
        view.read_only_handle = allocate_target(D3D12_DESCRIPTOR_HEAP_TYPE_DSV);
        device_->CreateDepthStencilView(texture.native(), &desc, view.read_only_handle);
        return view;
    }
    // Both enumerations number their dimensions alike, and each view's members begin as an array's do.
    const auto dimension = layered ? D3D_SRV_DIMENSION_TEXTURE2DARRAY : natural_dimension(shape);
    D3D12_RENDER_TARGET_VIEW_DESC desc{shape.format, static_cast<D3D12_RTV_DIMENSION>(dimension)};
    desc.Texture2DArray = {level, first, count, 0};
    view.handle = allocate_target(D3D12_DESCRIPTOR_HEAP_TYPE_RTV);
    device_->CreateRenderTargetView(texture.native(), &desc, view.handle);
    return view;
}

void Descriptors::write(const TextureView& view, D3D12_CPU_DESCRIPTOR_HANDLE handle) {
    const Texture& texture = *view.texture;
    const TextureDesc& shape = texture.shape();
    const auto dimension = view.dimension == D3D_SRV_DIMENSION_UNKNOWN ? natural_dimension(shape) : view.dimension;
    const auto first_mip = static_cast<UINT>(view.mip.value_or(0));
    const auto slices = static_cast<UINT>(texture.slices(view.mip.value_or(0)));
    if (view.writable) {
        require(shape.unordered_access, texture.name(), "it was not created for unordered access");
        const auto desc = writable_view(shape.format, dimension, first_mip, slices);
        return device_->CreateUnorderedAccessView(texture.native(), nullptr, &desc, handle);
    }
    require(shape.sampled, texture.name(), "it was not created for sampling");
    const FormatInfo& format = texture.format();
    const auto desc = readable_view(format.is_depth() ? static_cast<DXGI_FORMAT>(format.sampled_as) : shape.format,
                                    dimension, first_mip, static_cast<UINT>(view.mip ? 1 : shape.mips), slices);
    device_->CreateShaderResourceView(texture.native(), &desc, handle);
}

void Descriptors::write(const BufferView& view, D3D12_CPU_DESCRIPTOR_HANDLE handle) {
    const bool raw = !view.structured && view.format == DXGI_FORMAT_UNKNOWN;
    const DXGI_FORMAT format = raw ? DXGI_FORMAT_R32_TYPELESS : view.format;
    ID3D12Resource* const buffer = view.buffer ? view.buffer->native() : nullptr;
    const auto elements = static_cast<UINT>(buffer ? view.buffer->size() / view.element_bytes : 1);
    const UINT stride = view.structured ? view.element_bytes : 0;
    if (view.writable) {
        D3D12_UNORDERED_ACCESS_VIEW_DESC desc{format, D3D12_UAV_DIMENSION_BUFFER};
        desc.Buffer = {0, elements, stride, 0, raw ? D3D12_BUFFER_UAV_FLAG_RAW : D3D12_BUFFER_UAV_FLAG_NONE};
        device_->CreateUnorderedAccessView(buffer, view.counter ? view.counter->native() : nullptr, &desc, handle);
    } else {
        D3D12_SHADER_RESOURCE_VIEW_DESC desc{format, D3D12_SRV_DIMENSION_BUFFER,
                                             D3D12_DEFAULT_SHADER_4_COMPONENT_MAPPING};
        desc.Buffer = {0, elements, stride, raw ? D3D12_BUFFER_SRV_FLAG_RAW : D3D12_BUFFER_SRV_FLAG_NONE};
        device_->CreateShaderResourceView(buffer, &desc, handle);
    }
}

} // namespace frameproof::gpu
