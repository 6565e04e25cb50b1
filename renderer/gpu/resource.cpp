#include "renderer/gpu/resource.h"

#include "renderer/gpu/rules.h"

#include <algorithm>
#include <bit>

namespace frameproof::gpu {
namespace {

D3D12_RESOURCE_DESC buffer_desc(uint64_t size, Buffer::Use use) {
    return {.Dimension = D3D12_RESOURCE_DIMENSION_BUFFER,
            .Width = size,
            .Height = 1,
            .DepthOrArraySize = 1,
            .MipLevels = 1,
            .SampleDesc = {1, 0},
            .Layout = D3D12_TEXTURE_LAYOUT_ROW_MAJOR,
            .Flags =
                use == Buffer::Use::gpu_write ? D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS : D3D12_RESOURCE_FLAG_NONE};
}

D3D12_HEAP_TYPE buffer_heap(Buffer::Use use) {
    if (use == Buffer::Use::upload) return D3D12_HEAP_TYPE_UPLOAD;
    return use == Buffer::Use::readback ? D3D12_HEAP_TYPE_READBACK : D3D12_HEAP_TYPE_DEFAULT;
}

D3D12_RESOURCE_STATES buffer_state(Buffer::Use use) {
    if (use == Buffer::Use::upload) return D3D12_RESOURCE_STATE_GENERIC_READ;
    return use == Buffer::Use::readback ? D3D12_RESOURCE_STATE_COPY_DEST : D3D12_RESOURCE_STATE_COMMON;
}

D3D12_RESOURCE_DESC texture_desc(const TextureDesc& texture) {
    require(!texture.unordered_access || info_of(texture.format).kind != NumberKind::srgb, "texture",
            "an sRGB format cannot have a UAV");
    D3D12_RESOURCE_DESC desc{.Dimension = texture.shape == TextureShape::volume ? D3D12_RESOURCE_DIMENSION_TEXTURE3D
                                          : texture.shape == TextureShape::line ? D3D12_RESOURCE_DIMENSION_TEXTURE1D
                                                                                : D3D12_RESOURCE_DIMENSION_TEXTURE2D,
                             .Width = static_cast<UINT64>(texture.size.width),
                             .Height = static_cast<UINT>(texture.size.height),
                             .DepthOrArraySize = static_cast<UINT16>(texture.layers),
                             .MipLevels = static_cast<UINT16>(texture.mips),
                             .Format = texture.format,
                             .SampleDesc = {static_cast<UINT>(texture.samples), 0}};
    if (texture.render_target) desc.Flags |= D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET;
    if (texture.unordered_access) desc.Flags |= D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS;
    if (!info_of(texture.format).is_depth()) return desc;

    desc.Flags |= D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL;
    // Depth that a shader reads needs two views of different formats, so the resource itself is typeless.
    if (texture.sampled)
        desc.Format = static_cast<DXGI_FORMAT>(info_of(texture.format).typeless);
    else
        desc.Flags |= D3D12_RESOURCE_FLAG_DENY_SHADER_RESOURCE;
    return desc;
}

D3D12_RESOURCE_STATES texture_state(const TextureDesc& texture) {
    if (info_of(texture.format).is_depth()) return D3D12_RESOURCE_STATE_DEPTH_WRITE;
    return texture.render_target ? D3D12_RESOURCE_STATE_RENDER_TARGET : D3D12_RESOURCE_STATE_COPY_DEST;
}

/// The value that a target will be cleared to; clearing to any other is slower, and the debug layer warns of it.
struct OptimisedClear {
    explicit OptimisedClear(const TextureDesc& texture)
        : wanted(texture.render_target || info_of(texture.format).is_depth()) {
        value.Format = texture.format;
        if (info_of(texture.format).is_depth())
            value.DepthStencil = {texture.clear_depth, 0};
        else
            std::copy(texture.clear_color.begin(), texture.clear_color.end(), value.Color);
    }
    [[nodiscard]] const D3D12_CLEAR_VALUE* get() const { return wanted ? &value : nullptr; }

    bool wanted;
    D3D12_CLEAR_VALUE value{};
};

/// Small buffers come in few sizes, so that one is often idle.
D3D12_RESOURCE_DESC with_common_size(D3D12_RESOURCE_DESC desc) {
    constexpr uint64_t largest_rounded = 16 << 20;
    if (desc.Dimension == D3D12_RESOURCE_DIMENSION_BUFFER && desc.Width <= largest_rounded)
        desc.Width = std::bit_ceil(std::max<uint64_t>(desc.Width, D3D12_DEFAULT_RESOURCE_PLACEMENT_ALIGNMENT));
    return desc;
}

ResourcePool::Key pool_key(const D3D12_RESOURCE_DESC& desc, D3D12_HEAP_TYPE heap, const D3D12_CLEAR_VALUE* clear) {
    const auto color = clear ? std::bit_cast<std::array<uint64_t, 2>>(clear->Color) : std::array<uint64_t, 2>{};
    const auto words = [](auto... values) { return ResourcePool::Key{static_cast<uint64_t>(values)...}; };
    return words(heap, desc.Dimension, desc.Width, desc.Height, desc.DepthOrArraySize, desc.MipLevels, desc.Format,
                 desc.SampleDesc.Count, desc.Flags, clear ? clear->Format : DXGI_FORMAT_UNKNOWN, color[0], color[1]);
}

} // namespace

Resource::Resource(Device& device, std::string name, const D3D12_RESOURCE_DESC& desc, D3D12_HEAP_TYPE heap,
                   D3D12_RESOURCE_STATES state, const D3D12_CLEAR_VALUE* clear)
    : device_(device), desc_(desc) {
    const D3D12_RESOURCE_DESC made = with_common_size(desc);
    const bool is_buffer = desc.Dimension == D3D12_RESOURCE_DIMENSION_BUFFER;
    allocated_bytes_ = heap == D3D12_HEAP_TYPE_DEFAULT ? d3d::allocation_size(device.native(), desc) : 0;
    pooled_ = device.resource_pool().take(pool_key(made, heap, clear));
    if (!pooled_.resource) {
        const D3D12_HEAP_PROPERTIES properties{.Type = heap};
        device.check(device->CreateCommittedResource(&properties, D3D12_HEAP_FLAG_NONE, &made, state, clear,
                                                     IID_PPV_ARGS(&pooled_.resource)),
                     "create " + name);
        const size_t layers = desc.Dimension == D3D12_RESOURCE_DIMENSION_TEXTURE3D ? 1 : desc.DepthOrArraySize;
        pooled_.states.assign(layers * desc.MipLevels, state);
        pooled_.bytes = is_buffer ? made.Width : allocated_bytes_;
    }
    native()->SetName(std::wstring(name.begin(), name.end()).c_str()); // for the debug layer's messages
    const auto kind = heap != D3D12_HEAP_TYPE_DEFAULT ? TrackedState::Kind::fixed
                      : is_buffer                     ? TrackedState::Kind::buffer
                                                      : TrackedState::Kind::texture;
    tracked_ = {native(), std::move(name), kind, std::move(pooled_.states)};
    device.memory_bytes += allocated_bytes_;
}

Resource::~Resource() {
    device_.memory_bytes -= allocated_bytes_;
    pooled_.states = std::move(tracked_.states);
    device_.resource_pool().give_back(std::move(pooled_));
}

Buffer::Buffer(Device& device, std::string name, uint64_t size, Use use)
    : Resource(device, std::move(name), buffer_desc(size, use), buffer_heap(use), buffer_state(use), nullptr) {}

Mapping::Mapping(Buffer& upload, const Device& device) : buffer_(upload), writes_(true) {
    const D3D12_RANGE nothing{};
    device.check(upload.native()->Map(0, &nothing, &data_), "map " + upload.name());
}

Mapping::Mapping(Buffer& readback, const Device& device, FenceValue written) : buffer_(readback), writes_(false) {
    require(device.has_reached(written), readback.name(), "a readback buffer is mapped only after its fence");
    const D3D12_RANGE everything{0, static_cast<SIZE_T>(readback.size())};
    device.check(readback.native()->Map(0, &everything, &data_), "map " + readback.name());
}

Mapping::~Mapping() {
    const D3D12_RANGE nothing{};
    buffer_.native()->Unmap(0, writes_ ? nullptr : &nothing);
}

Texture::Texture(Device& device, std::string name, const TextureDesc& desc)
    : Resource(device, std::move(name), texture_desc(desc), D3D12_HEAP_TYPE_DEFAULT, texture_state(desc),
               OptimisedClear(desc).get()),
      shape_(desc), format_(info_of(desc.format)) {}

Texture::Footprint Texture::footprint(UINT subresource) const {
    Footprint result{};
    device_->GetCopyableFootprints(&desc(), subresource, 1, 0, &result.placed, &result.rows, &result.row_bytes,
                                   &result.total_bytes);
    return result;
}

} // namespace frameproof::gpu
