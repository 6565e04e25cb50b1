#include "renderer/gpu/transfer.h"

#include "renderer/gpu/rules.h"

#include <algorithm>
#include <cstring>
#include <tuple>

namespace frameproof::gpu {

CommandList& UploadBatch::open_list() {
    // Waiting for the copies and using their memory again is quicker than getting more from the driver.
    constexpr uint64_t submission_bytes = 4 << 20;
    constexpr uint64_t most_kept_bytes = 64 << 20;
    if (list_ && list_->upload().capacity() > most_kept_bytes) finish();
    if (list_ && list_->upload().used() > submission_bytes) {
        submit_and_wait();
        list_->reset();
    }
    if (!list_) list_ = lists_.take();
    return *list_;
}

void UploadBatch::write(Buffer& buffer, uint64_t offset, uint64_t size, const std::function<void(std::byte*)>& fill) {
    if (size == 0) return;
    CommandList& list = open_list();
    const UploadArena::Allocation staging = list.upload().allocate(size);
    fill(staging.data);
    list.copy(staging, buffer, offset, size);
}

void UploadBatch::write(Buffer& buffer, uint64_t offset, std::span<const std::byte> bytes) {
    write(buffer, offset, bytes.size(), [&](std::byte* staging) { std::memcpy(staging, bytes.data(), bytes.size()); });
}

size_t UploadBatch::write(Texture& texture, UINT subresource, const void* texels) {
    const size_t bytes = open_list().write(texture, subresource, texels);
    if (textures_.empty() || textures_.back() != &texture) textures_.push_back(&texture);
    return bytes;
}

void UploadBatch::write(Texture& texture, int mip, int left, int top, const PixelView& texels) {
    open_list().write(texture, mip, left, top, texels);
    if (textures_.empty() || textures_.back() != &texture) textures_.push_back(&texture);
}

void UploadBatch::write(Texture& texture, std::string_view texels) {
    for (int index = 0; index < texture.shape().mips * texture.array_size(); ++index)
        texels.remove_prefix(write(texture, static_cast<UINT>(index), texels.data()));
}

void UploadBatch::finish() {
    if (list_) submit_and_wait();
    list_.reset();
}

void UploadBatch::submit_and_wait() {
    for (Texture* texture : textures_) list_->use(TextureView{texture});
    textures_.clear();
    // Copies cannot loop for ever, so a timeout meant for shaders should not cut them short.
    constexpr double shortest_timeout = 60;
    if (!device_.drain(list_->submit(), std::max(timeout_, shortest_timeout))) {
        std::ignore = list_.release();
        device_.check(E_FAIL, "upload the scene");
    }
}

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
