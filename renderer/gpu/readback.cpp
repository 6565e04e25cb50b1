#include "renderer/gpu/readback.h"

#include "renderer/gpu/rules.h"

namespace frameproof::gpu {

Readback::Readback(Device& device, Buffer& source)
    : device_(device), source_(source), copy_(device, "a readback buffer", source.size(), Buffer::Use::readback) {}

Readback::Readback(Device& device, Texture& source, int mip)
    : device_(device), source_(source), texture_(&source), mip_(mip),
      footprint_(source.footprint(source.subresource(mip, 0))),
      copy_(device, "a readback buffer", layer_pitch() * source.array_size(), Buffer::Use::readback) {}

uint64_t Readback::layer_pitch() const {
    return align_up(footprint_.total_bytes, D3D12_TEXTURE_DATA_PLACEMENT_ALIGNMENT);
}

void Readback::record(CommandList& list) {
    mapping_.reset();
    if (!texture_) return list.copy(source_, copy_);
    for (int layer = 0; layer < texture_->array_size(); ++layer)
        list.read_back(*texture_, copy_, texture_->subresource(mip_, layer), layer * layer_pitch());
}

const std::byte* Readback::map(FenceValue written) {
    return (mapping_ ? *mapping_ : mapping_.emplace(copy_, device_, written)).data();
}

std::string Readback::packed(FenceValue written) {
    const auto* data = reinterpret_cast<const char*>(map(written));
    if (!texture_) return {data, copy_.size()};
    const uint64_t rows = uint64_t{footprint_.rows} * footprint_.placed.Footprint.Depth;
    std::string bytes;
    bytes.reserve(texture_->array_size() * rows * footprint_.row_bytes);
    for (int layer = 0; layer < texture_->array_size(); ++layer)
        for (uint64_t row = 0; row < rows; ++row)
            bytes.append(data + layer * layer_pitch() + row * row_pitch(), footprint_.row_bytes);
    return bytes;
}

} // namespace frameproof::gpu
