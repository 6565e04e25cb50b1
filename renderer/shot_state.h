#pragma once

#include "renderer/passes/frame_plan.h"
#include "renderer/renderer.h"

namespace frameproof {

/// What one frame in flight needs of its own. It serves again once its frame is gone.
struct FrameSlot {
    FrameSlot(gpu::Device& device, UINT most_passes) : list(device), queries(device, most_passes) {}

    gpu::CommandList list;
    gpu::FrameQueries queries;
    std::optional<gpu::Buffer> readback;
};

struct Shot::State {
    State(std::shared_ptr<Workshop> shared, const Input& input) : workshop(std::move(shared)), plan(*workshop, input) {}

    std::shared_ptr<Workshop> workshop;
    FramePlan plan;
    std::mutex mutex;
    std::vector<std::unique_ptr<FrameSlot>> idle_slots;
};

} // namespace frameproof
