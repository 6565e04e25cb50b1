#pragma once

#include "renderer/gpu/resource.h"

#include <deque>

namespace frameproof::gpu {

/// Memory in an upload heap that lasts until its command list is reset.
class UploadArena {
public:
    struct Allocation {
        Buffer* buffer;
        uint64_t offset;
        D3D12_GPU_VIRTUAL_ADDRESS address;
        std::byte* data; // write-combined: write it, and never read it
    };

    explicit UploadArena(Device& device) : device_(device) {}

    /// Aligned for any use: constants, vertices or texture data.
    Allocation allocate(uint64_t size);
    /// Copies bytes in, and returns their address.
    D3D12_GPU_VIRTUAL_ADDRESS push(const void* bytes, uint64_t size);
    /// Makes all of its memory available again.
    void rewind();
    [[nodiscard]] uint64_t used() const { return used_; }
    [[nodiscard]] uint64_t capacity() const { return capacity_; }

private:
    struct Page {
        Page(Device& device, uint64_t size);
        Buffer buffer;
        Mapping mapping;
    };

    Device& device_;
    std::deque<Page> pages_;
    size_t page_ = 0;
    uint64_t offset_ = 0;
    uint64_t used_ = 0;
    uint64_t capacity_ = 0;
};

} // namespace frameproof::gpu
