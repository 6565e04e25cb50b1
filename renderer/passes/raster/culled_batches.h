#pragma once

#include "renderer/passes/frame/pass.h"

namespace frameproof {

/// For each mesh, whether its triangles are worth culling on the CPU. The software device
/// shades vertices and sets up triangles on one thread, and most of a fine mesh's triangles cover no sample.
std::vector<bool> meshes_to_cull(const SceneResources& resources);

/// What is left of some batches for one view, in the frame's upload memory.
class CulledBatches {
public:
    struct Request {
        const Batch* batch;
        const gpu::GraphicsState* state; // but for its winding
        bool front_is_counter_clockwise;
    };

    CulledBatches() = default;
    /// Culls on all cores.
    CulledBatches(const FrameContext& frame, std::span<const Request> requests, const gpu::Texture& target);

    /// Returns whether it has that batch. It counts as one draw, and leaves other streams bound than it found.
    bool draw(gpu::CommandList& list, const Batch& batch) const;

private:
    struct Subset {
        Request request;
        uint32_t instance;
        size_t first_triangle;
        Geometry::Streams streams{}; // only those that the vertex shader reads
        D3D12_INDEX_BUFFER_VIEW indices{};
    };

    std::vector<Subset> subsets_;
    std::map<const Batch*, std::pair<size_t, size_t>> ranges_; // of subsets_
};

} // namespace frameproof
