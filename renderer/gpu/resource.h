#pragma once

#include "renderer/gpu/device.h"
#include "renderer/gpu/state_tracker.h"
#include "renderer/image/texture_data.h"

#include <array>

namespace frameproof::gpu {

inline const FormatInfo& info_of(DXGI_FORMAT format) {
    return format_info(static_cast<PixelFormat>(format));
}

inline DXGI_FORMAT dxgi_format(PixelFormat format) {
    return static_cast<DXGI_FORMAT>(format);
}

/// A committed resource and its tracked state. Command lists hold no references, so its owner keeps it until the
/// fence has passed. It may be a used one from the device's pool, so it starts with any contents.
class Resource {
public:
    Resource(const Resource&) = delete;
    Resource& operator=(const Resource&) = delete;

    [[nodiscard]] ID3D12Resource* native() const { return pooled_.resource.Get(); }
    [[nodiscard]] const D3D12_RESOURCE_DESC& desc() const { return desc_; }
    [[nodiscard]] const std::string& name() const { return tracked_.name; }
    TrackedState& tracked() { return tracked_; }

protected:
    Resource(Device& device, std::string name, const D3D12_RESOURCE_DESC& desc, D3D12_HEAP_TYPE heap,
             D3D12_RESOURCE_STATES state, const D3D12_CLEAR_VALUE* clear);
    ~Resource();

    Device& device_;

private:
    D3D12_RESOURCE_DESC desc_;
    ResourcePool::Entry pooled_;
    TrackedState tracked_;
    uint64_t allocated_bytes_;
};

class Buffer : public Resource {
public:
    enum class Use : uint8_t { gpu_read, gpu_write, upload, readback };

    Buffer(Device& device, std::string name, uint64_t size, Use use);

    [[nodiscard]] uint64_t size() const { return desc().Width; }
    [[nodiscard]] D3D12_GPU_VIRTUAL_ADDRESS address() const { return native()->GetGPUVirtualAddress(); }
};

/// A buffer in an upload or readback heap, mapped while this lives. A readback is mapped only after its fence.
class Mapping {
public:
    /// For writing.
    explicit Mapping(Buffer& upload, const Device& device);
    /// For reading what the submission that ends at `written` put there.
    Mapping(Buffer& readback, const Device& device, FenceValue written);
    Mapping(const Mapping&) = delete;
    Mapping& operator=(const Mapping&) = delete;
    ~Mapping();

    [[nodiscard]] std::byte* data() const { return static_cast<std::byte*>(data_); }

private:
    Buffer& buffer_;
    bool writes_;
    void* data_ = nullptr;
};

struct TextureDesc {
    Size size;
    DXGI_FORMAT format = DXGI_FORMAT_R8G8B8A8_UNORM; // a depth format makes a depth buffer
    TextureShape shape = TextureShape::flat;
    int layers = 1; // six for each cube; the depth of a volume
    int mips = 1;
    int samples = 1;
    bool render_target = false;
    bool unordered_access = false;
    bool sampled = true;
    std::array<float, 4> clear_color{};
    float clear_depth = 1;
};

class Texture : public Resource {
public:
    Texture(Device& device, std::string name, const TextureDesc& desc);

    [[nodiscard]] const TextureDesc& shape() const { return shape_; }
    [[nodiscard]] const FormatInfo& format() const { return format_; }
    [[nodiscard]] Size mip_size(int mip) const { return frameproof::mip_size(shape_.size, mip); }
    /// The layers of an array, or the depth of a volume at that level.
    [[nodiscard]] int slices(int mip) const { return is_volume() ? std::max(1, shape_.layers >> mip) : shape_.layers; }
    [[nodiscard]] bool is_volume() const { return shape_.shape == TextureShape::volume; }
    /// A volume has one subresource for each mip, not for each slice.
    [[nodiscard]] int array_size() const { return is_volume() ? 1 : shape_.layers; }
    [[nodiscard]] UINT subresource(int mip, int layer) const { return static_cast<UINT>(layer * shape_.mips + mip); }

    struct Footprint {
        D3D12_PLACED_SUBRESOURCE_FOOTPRINT placed;
        UINT rows; // in each slice; a row of blocks counts as one
        uint64_t row_bytes;
        uint64_t total_bytes;
    };
    /// How a subresource lies in a buffer.
    [[nodiscard]] Footprint footprint(UINT subresource) const;

private:
    TextureDesc shape_;
    const FormatInfo& format_;
};

} // namespace frameproof::gpu
