#pragma once

#include "renderer/gpu/queries.h"
#include "renderer/gpu/readback.h"
#include "renderer/passes/frame/scene_resources.h"

namespace frameproof {

/// What the passes of one frame record with.
struct FrameContext {
    /// Sets what every pass expects a list to have.
    void prepare_list() const;
    /// The same frame, with another list made ready for its draws.
    [[nodiscard]] FrameContext on(gpu::CommandList& other) const;
    /// Points the passes at a viewpoint, such as a light's, and finds the batches that it sees.
    void look_from(const Viewpoint& from);
    /// Sets a built-in program's constant buffers. Any but View and Lights gets `own_constants`.
    void set_constants(const gpu::Program& program, D3D12_GPU_VIRTUAL_ADDRESS own_constants = 0) const;
    /// Runs what is recorded and waits for it, so that long work stays within the timeout. Upload memory stays valid,
    /// but the pass binds its pipeline again.
    void flush() const;

    gpu::CommandList& list;
    gpu::FrameQueries& queries;
    const SceneResources& resources;
    std::deque<gpu::Readback>* readbacks = nullptr; // none when the frame stays on the GPU
    int index = 0;                                  // 0 starts what lasts for a sequence afresh
    double time = 0;
    Lights::Placed lights;
    D3D12_GPU_VIRTUAL_ADDRESS light_constants = 0;

    Viewpoint viewpoint;
    D3D12_GPU_VIRTUAL_ADDRESS view_constants = 0;
    std::vector<const Batch*> batches; // in the order of drawing
};

} // namespace frameproof
