#include "renderer/gpu/resource_pool.h"

#include <algorithm>

namespace frameproof::gpu {

ResourcePool::Entry ResourcePool::take(const Key& key) {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find(idle_, key, &Entry::key);
    if (found == idle_.end()) return {.key = key, .generation = generation_};
    Entry entry = std::move(*found);
    idle_.erase(found);
    idle_bytes_ -= entry.bytes;
    return entry;
}

void ResourcePool::give_back(Entry entry) {
    std::list<Entry> oldest; // released after the lock
    const std::scoped_lock lock(mutex_);
    if (entry.generation != generation_ || entry.bytes > capacity_ / 2) return;
    idle_bytes_ += entry.bytes;
    idle_.push_front(std::move(entry));
    constexpr size_t most_entries = 1024; // a driver may allow only 4,096 allocations
    while (idle_bytes_ > capacity_ || idle_.size() > most_entries) {
        idle_bytes_ -= idle_.back().bytes;
        oldest.splice(oldest.end(), idle_, std::prev(idle_.end()));
    }
}

void ResourcePool::invalidate() {
    const std::scoped_lock lock(mutex_);
    idle_.clear();
    idle_bytes_ = 0;
    ++generation_;
}

} // namespace frameproof::gpu
