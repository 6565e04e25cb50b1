#include "renderer/gpu/upload_arena.h"

#include "renderer/gpu/rules.h"

#include <algorithm>
#include <cstring>

namespace frameproof::gpu {

UploadArena::Page::Page(Device& device, uint64_t size)
    : buffer(device, "an upload buffer", size, Buffer::Use::upload), mapping(buffer, device) {}

UploadArena::Allocation UploadArena::allocate(uint64_t size) {
    constexpr uint64_t smallest_page = 256 << 10;
    constexpr uint64_t usual_page = 4 << 20;
    size = align_up(std::max<uint64_t>(size, 1), D3D12_TEXTURE_DATA_PLACEMENT_ALIGNMENT);
    for (; page_ < pages_.size() && offset_ + size > pages_[page_].buffer.size(); ++page_) offset_ = 0;
    // A driver takes a millisecond to make and free even a small page, so they grow with the demand, at first quickly.
    if (page_ == pages_.size()) {
        const uint64_t ahead = std::max(std::min(4 * used_, usual_page), used_ / 2);
        capacity_ += pages_.emplace_back(device_, std::max({size, smallest_page, ahead})).buffer.size();
    }
    Page& page = pages_[page_];
    const Allocation allocation{&page.buffer, offset_, page.buffer.address() + offset_, page.mapping.data() + offset_};
    offset_ += size;
    used_ += size;
    return allocation;
}

D3D12_GPU_VIRTUAL_ADDRESS UploadArena::push(const void* bytes, uint64_t size) {
    const Allocation allocation = allocate(size);
    if (size > 0) std::memcpy(allocation.data, bytes, size);
    return allocation.address;
}

void UploadArena::rewind() {
    page_ = 0;
    offset_ = used_ = 0;
}

} // namespace frameproof::gpu
