#pragma once

#include "renderer/passes/frame/pass.h"
#include "renderer/scene/framing.h"
#include "renderer/scene/input.h"

namespace frameproof {

/// An input with its passes. Its constructor assembles and uploads; record() makes one frame.
class FramePlan {
public:
    /// It shares meshes and textures with `earlier`, which is null or a plan of the same scene.
    FramePlan(RenderContext& context, Input input, const FramePlan* earlier = nullptr);

    /// Brings the draw list to a frame's time. This is what can fail on bad input, so it comes before any recording.
    void pose(int index);
    /// Records the posed frame, with each pass in a scope of `queries`. Returns whether any geometry is in view.
    bool record(gpu::CommandList& list, gpu::FrameQueries& queries, int index, std::deque<gpu::Readback>* readbacks,
                const std::function<void(const FrameContext&, const Pass&)>& after_pass = {});

    [[nodiscard]] const Input& input() const { return input_; }
    [[nodiscard]] const SceneResources& resources() const { return resources_; }
    SceneResources& resources() { return resources_; }
    [[nodiscard]] const Passes& passes() const { return passes_; }
    [[nodiscard]] double pipeline_seconds() const { return pipeline_seconds_; }

private:
    Input input_;
    DrawList draws_;
    Framing framing_;
    SceneResources resources_;
    Passes passes_;
    double pipeline_seconds_ = 0;
};

} // namespace frameproof
