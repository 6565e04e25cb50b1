#pragma once

#include "renderer/gpu/command_list.h"

#include <array>

namespace frameproof::gpu {

/// Keeps a few finished command lists for the next scene. A GPU's driver takes longer to make and free one, with its
/// upload memory, than to draw a small scene. Safe on any thread; it must outlive its lists.
class CommandListPool {
public:
    struct Recycle {
        void operator()(CommandList* list) const noexcept;
        CommandListPool* pool;
    };
    using List = std::unique_ptr<CommandList, Recycle>;

    explicit CommandListPool(Device& device) : device_(device) {}

    /// It is open for recording.
    List take();

private:
    Device& device_;
    std::mutex mutex_;
    std::array<std::unique_ptr<CommandList>, 2> idle_;
};

} // namespace frameproof::gpu
