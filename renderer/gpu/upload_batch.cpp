#include "renderer/gpu/upload_batch.h"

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

} // namespace frameproof::gpu
