#include "renderer/gpu/upload_batch.h"

#include <algorithm>
#include <cstring>
#include <tuple>

namespace frameproof::gpu {

CommandList& UploadBatch::open_list() {
    constexpr uint64_t staging_limit = 64 << 20;
    if (list_ && list_->upload().used() > staging_limit) finish();
    if (!list_) list_ = std::make_unique<CommandList>(device_);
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

void UploadBatch::write(Texture& texture, std::string_view texels) {
    for (int index = 0; index < texture.shape().mips * texture.array_size(); ++index)
        texels.remove_prefix(write(texture, static_cast<UINT>(index), texels.data()));
}

void UploadBatch::finish() {
    if (!list_) return;
    for (Texture* texture : textures_) list_->use(TextureView{texture});
    textures_.clear();
    // Copies cannot loop for ever, so a timeout meant for shaders should not cut them short.
    constexpr double shortest_timeout = 60;
    if (!device_.drain(list_->submit(), std::max(timeout_, shortest_timeout))) {
        std::ignore = list_.release();
        device_.check(E_FAIL, "upload the scene");
    }
    list_.reset();
}

} // namespace frameproof::gpu
