#include "renderer/gpu/command_list_pool.h"

#include <utility>

namespace frameproof::gpu {

CommandListPool::List CommandListPool::take() {
    std::unique_lock lock(mutex_);
    for (std::unique_ptr<CommandList>& idle : idle_) {
        if (!idle) continue;
        List list(idle.release(), {this});
        lock.unlock(); // reset() throws on a lost device, and Recycle then takes the lock
        list->reset();
        return list;
    }
    return {new CommandList(device_), {this}};
}

void CommandListPool::Recycle::operator()(CommandList* list) const noexcept {
    constexpr uint64_t most_kept_bytes = 16 << 20;
    std::unique_ptr<CommandList> owned(list);
    if (list->is_open() || list->upload().capacity() > most_kept_bytes) return;
    const std::scoped_lock lock(pool->mutex_);
    for (std::unique_ptr<CommandList>& idle : pool->idle_)
        if (!idle) idle = std::exchange(owned, nullptr);
}

} // namespace frameproof::gpu
