#include "renderer/gpu/descriptors.h"

#include "renderer/core/error.h"
#include "renderer/gpu/rules.h"

#include <algorithm>

namespace frameproof::gpu {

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
    cpu_start_ = platform::cpu_start(heap_.Get());
    if (visible) gpu_start_ = platform::gpu_start(heap_.Get());
}

UINT DescriptorHeap::allocate(UINT count) {
    if (count > room()) throw InputError("the scene needs more descriptors than a Direct3D 12 heap holds");
    used_ += count;
    return used_ - count;
}

Descriptors::Descriptors(Device& device, UINT view_capacity, UINT target_capacity)
    : device_(device), views_(device, D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, view_capacity),
      samplers_(device, D3D12_DESCRIPTOR_HEAP_TYPE_SAMPLER, D3D12_MAX_SHADER_VISIBLE_SAMPLER_HEAP_SIZE),
      color_targets_(device, D3D12_DESCRIPTOR_HEAP_TYPE_RTV, target_capacity),
      depth_targets_(device, D3D12_DESCRIPTOR_HEAP_TYPE_DSV, target_capacity) {}

D3D12_GPU_DESCRIPTOR_HANDLE Descriptors::view_table(std::span<const View> views) {
    const UINT first = views_.allocate(static_cast<UINT>(views.size()));
    for (UINT index = 0; index < views.size(); ++index)
        std::visit([&](const auto& view) { write(view, views_.cpu(first + index)); }, views[index]);
    return views_.gpu(first);
}

D3D12_GPU_DESCRIPTOR_HANDLE Descriptors::sampler_table(std::span<const D3D12_SAMPLER_DESC> samplers) {
    const std::string key(reinterpret_cast<const char*>(samplers.data()), samplers.size_bytes());
    auto table = sampler_tables_.find(key);
    if (table == sampler_tables_.end()) {
        table = sampler_tables_.emplace(key, samplers_.allocate(static_cast<UINT>(samplers.size()))).first;
        for (UINT index = 0; index < samplers.size(); ++index)
            device_->CreateSampler(&samplers[index], samplers_.cpu(table->second + index));
    }
    return samplers_.gpu(table->second);
}

TargetView Descriptors::target_view(Texture& texture, int mip, int layer) {
    const TextureDesc& shape = texture.shape();
    if (!texture.is_depth()) {
        D3D12_RENDER_TARGET_VIEW_DESC desc{shape.format, shape.samples > 1 ? D3D12_RTV_DIMENSION_TEXTURE2DMS
                                                                           : D3D12_RTV_DIMENSION_TEXTURE2D};
        desc.Texture2D = {static_cast<UINT>(mip), 0};
        const D3D12_CPU_DESCRIPTOR_HANDLE handle = color_targets_.cpu(color_targets_.allocate(1));
        device_->CreateRenderTargetView(texture.native(), &desc, handle);
        return {&texture, mip, handle};
    }
    D3D12_DEPTH_STENCIL_VIEW_DESC desc{shape.format, shape.samples > 1 ? D3D12_DSV_DIMENSION_TEXTURE2DMS
                                                                       : D3D12_DSV_DIMENSION_TEXTURE2D};
    if (shape.shape == TextureDesc::Shape::array) {
        desc.ViewDimension = D3D12_DSV_DIMENSION_TEXTURE2DARRAY;
        desc.Texture2DArray = {0, static_cast<UINT>(layer), 1};
    }
    const UINT first = depth_targets_.allocate(2);
    device_->CreateDepthStencilView(texture.native(), &desc, depth_targets_.cpu(first));
    desc.Flags = D3D12_DSV_FLAG_READ_ONLY_DEPTH;
    if (shape.format == DXGI_FORMAT_D32_FLOAT_S8X24_UINT) desc.Flags |= D3D12_DSV_FLAG_READ_ONLY_STENCIL;
    device_->CreateDepthStencilView(texture.native(), &desc, depth_targets_.cpu(first + 1));
    return {&texture, 0, depth_targets_.cpu(first), depth_targets_.cpu(first + 1)};
}

void Descriptors::write(const TextureView& view, D3D12_CPU_DESCRIPTOR_HANDLE handle) {
    const TextureDesc& shape = view.texture->shape();
    if (view.writable) {
        require(shape.unordered_access, view.texture->name(), "it was not created for unordered access");
        device_->CreateUnorderedAccessView(view.texture->native(), nullptr, nullptr, handle);
        return;
    }
    require(shape.sampled, view.texture->name(), "it was not created for sampling");
    const auto first_mip = static_cast<UINT>(view.mip.value_or(0));
    const auto mips = static_cast<UINT>(view.mip ? 1 : shape.mips);
    D3D12_SHADER_RESOURCE_VIEW_DESC desc{view.texture->sampled_format(), D3D12_SRV_DIMENSION_TEXTURE2D,
                                         D3D12_DEFAULT_SHADER_4_COMPONENT_MAPPING};
    if (shape.samples > 1) {
        desc.ViewDimension = D3D12_SRV_DIMENSION_TEXTURE2DMS;
    } else if (shape.shape == TextureDesc::Shape::cube) {
        desc.ViewDimension = D3D12_SRV_DIMENSION_TEXTURECUBE;
        desc.TextureCube = {first_mip, mips, 0};
    } else if (shape.shape == TextureDesc::Shape::array) {
        desc.ViewDimension = D3D12_SRV_DIMENSION_TEXTURE2DARRAY;
        desc.Texture2DArray = {first_mip, mips, 0, static_cast<UINT>(shape.layers), 0, 0};
    } else {
        desc.Texture2D = {first_mip, mips, 0, 0};
    }
    device_->CreateShaderResourceView(view.texture->native(), &desc, handle);
}

void Descriptors::write(const BufferView& view, D3D12_CPU_DESCRIPTOR_HANDLE handle) {
    const bool raw = !view.structured && view.format == DXGI_FORMAT_UNKNOWN;
    const DXGI_FORMAT format = raw ? DXGI_FORMAT_R32_TYPELESS : view.format;
    const auto elements = static_cast<UINT>(view.buffer->size() / view.element_bytes);
    const UINT stride = view.structured ? view.element_bytes : 0;
    if (view.writable) {
        D3D12_UNORDERED_ACCESS_VIEW_DESC desc{format, D3D12_UAV_DIMENSION_BUFFER};
        desc.Buffer = {0, elements, stride, 0, raw ? D3D12_BUFFER_UAV_FLAG_RAW : D3D12_BUFFER_UAV_FLAG_NONE};
        device_->CreateUnorderedAccessView(view.buffer->native(), nullptr, &desc, handle);
    } else {
        D3D12_SHADER_RESOURCE_VIEW_DESC desc{format, D3D12_SRV_DIMENSION_BUFFER,
                                             D3D12_DEFAULT_SHADER_4_COMPONENT_MAPPING};
        desc.Buffer = {0, elements, stride, raw ? D3D12_BUFFER_SRV_FLAG_RAW : D3D12_BUFFER_SRV_FLAG_NONE};
        device_->CreateShaderResourceView(view.buffer->native(), &desc, handle);
    }
}

} // namespace frameproof::gpu
