#pragma once

#include "renderer/passes/scene_pass.h"
#include "renderer/passes/user_pass.h"
#include "renderer/scene/framing.h"
#include "renderer/scene/input.h"

namespace frameproof {

/// Every pass of an input's frames, in order. Its constructor assembles and uploads; record() makes one frame.
class FramePlan {
public:
    FramePlan(Workshop& workshop, Input input);

    /// Brings the draw list to a frame's time. This is what can fail on bad input, so it comes before any recording.
    void pose(int index);
    /// Records the posed frame, up to the finished picture(). Returns whether any geometry is in view.
    bool record(gpu::CommandList& list, gpu::FrameQueries& queries, int index);

    [[nodiscard]] const Input& input() const { return input_; }
    [[nodiscard]] gpu::Texture& picture() const { return *picture_; }
    [[nodiscard]] PixelView::Alpha alpha() const { return alpha_; }
    [[nodiscard]] bool has_geometry() const { return !draws_.batches().empty(); }
    [[nodiscard]] UINT most_passes() const;
    [[nodiscard]] double pipeline_seconds() const { return pipeline_seconds_; }

private:
    void assemble_passes();
    void assemble_shrinking();
    void record_user_passes(const FrameContext& frame, gpu::FrameQueries& queries, UserPass::Stage stage) const;

    Input input_;
    DrawList draws_;
    Framing framing_;
    SceneResources resources_;

    std::deque<UserPassRunner> user_passes_;
    std::optional<ScenePass> scene_pass_;
    std::optional<RenderTarget> shrunk_;
    std::optional<FilterStep> shrink_;
    gpu::Texture* picture_ = nullptr;
    PixelView::Alpha alpha_ = PixelView::Alpha::straight;

    double pipeline_seconds_ = 0;
};

} // namespace frameproof
