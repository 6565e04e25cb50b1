#pragma once

#include "renderer/gpu/upload_batch.h"
#include "renderer/passes/frame_targets.h"

namespace frameproof {

/// The targets and buffers that a scene file declares. Each frame starts them afresh, so that no frame depends on
/// the one before it.
class UserStorage {
public:
    UserStorage(gpu::Device& device, gpu::Descriptors& descriptors, gpu::UploadBatch& uploads, const Scene& scene,
                Size frame_size);

    RenderTarget& target(Id<Target> id) { return targets_.at(id.index); }
    gpu::Buffer& buffer(Id<Buffer> id) { return working_.at(id.index); }

    [[nodiscard]] bool empty() const { return targets_.empty() && working_.empty(); }
    void reset(gpu::CommandList& list);

private:
    std::deque<RenderTarget> targets_;
    std::deque<gpu::Buffer> initial_;
    std::deque<gpu::Buffer> working_;
};

} // namespace frameproof
