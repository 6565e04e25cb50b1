#pragma once

#include "renderer/passes/frame/frame_capture.h"
#include "renderer/passes/frame/frame_plan.h"
#include "renderer/renderer.h"

namespace frameproof {

/// What one frame in flight needs of its own. It serves again once its frame is gone.
struct FrameSlot {
    FrameSlot(RenderContext& context, UINT most_passes)
        : list(context.lists.take()), queries(context.device, most_passes) {}

    gpu::CommandListPool::List list;
    gpu::FrameQueries queries;
    std::deque<gpu::Readback> readbacks; // the picture, then the outputs
};

struct Shot::State {
    State(std::shared_ptr<RenderContext> shared, const Input& input, const State* earlier)
        : context(std::move(shared)), plan(*context, input, earlier ? &earlier->plan : nullptr) {}

    std::shared_ptr<RenderContext> context;
    FramePlan plan;
    std::unique_ptr<FrameCapture> capture; // made on first use
    int next_index = 0;                    // the frame that what persists is ready for
    std::mutex mutex;
    std::vector<std::unique_ptr<FrameSlot>> idle_slots;
};

} // namespace frameproof
