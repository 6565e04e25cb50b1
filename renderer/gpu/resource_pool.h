#pragma once

#include "renderer/d3d/direct3d.h"

#include <array>
#include <list>
#include <mutex>
#include <vector>

namespace frameproof::gpu {

/// Keeps the resources that were released last, for the next scene. A driver takes longer to make and free one than to
/// draw a small model. Safe on any thread.
class ResourcePool {
public:
    /// The heap, the description and the clear value.
    using Key = std::array<uint64_t, 12>;
    struct Entry {
        Key key{};
        d3d::ComPtr<ID3D12Resource> resource;
        std::vector<D3D12_RESOURCE_STATES> states;
        uint64_t bytes = 0;
        uint64_t generation = 0;
    };

    /// It keeps that many bytes.
    explicit ResourcePool(uint64_t capacity) : capacity_(capacity) {}

    /// An entry with this key. It has no resource if none was idle; otherwise the contents are stale.
    Entry take(const Key& key);
    /// The GPU must have finished with it.
    void give_back(Entry entry);
    /// Nothing that exists now is used again. Commands that were recorded and never run leave tracked states wrong.
    void invalidate();

private:
    uint64_t capacity_;
    std::mutex mutex_;
    std::list<Entry> idle_; // the latest first
    uint64_t idle_bytes_ = 0;
    uint64_t generation_ = 0;
};

} // namespace frameproof::gpu
